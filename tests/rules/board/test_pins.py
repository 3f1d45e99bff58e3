import pytest

from rules.board.state import MOST_PINS
from tests.rules.board.conftest import Dungeon, Field
from tests.rules.board.test_aiming import Film
from tests.rules.table import JUN, MEI, refused


def titles(table, by=MEI):
    return [pin.title for pin in table.board(by).pins]


def test_players_get_a_pin_once_they_have_seen_its_cell_unless_it_is_secret(dungeon):
    dungeon.do("add_pin", cell=[9, 4], title="Altar")
    cache = dungeon.do("add_pin", cell=[1, 1], title="Cache", secret=True)["pin"]
    assert titles(dungeon) == []
    dungeon.open_the_door()
    dungeon.do("door", dungeon.me, by=MEI, door=0, open=False)
    assert titles(dungeon) == ["Altar"]
    dungeon.do("edit_pin", pin=cache, secret=False, title="Gold", cell=[2, 2])
    assert [(pin.title, pin.cell) for pin in dungeon.board(MEI).pins] == [("Gold", (2, 2)), ("Altar", (9, 4))]
    dungeon.do("remove_pin", pin=cache)
    dungeon.do("set_board", width=30, height=10)
    assert titles(dungeon) == ["Altar"]


def test_showing_or_hiding_a_pin_holds_at_once_in_a_room_that_is_only_remembered(dungeon):
    dungeon.open_the_door()
    dungeon.do("door", dungeon.me, by=MEI, door=0, open=False)
    cache = dungeon.do("add_pin", cell=[9, 4], title="Cache", secret=True)["pin"]
    dungeon.do("edit_pin", pin=cache, secret=False)
    assert titles(dungeon) == ["Cache"]
    dungeon.do("edit_pin", pin=cache, secret=True)
    assert titles(dungeon) == []


@pytest.mark.parametrize(
    ("title", "shown"),
    [("12", ("12", "")), ("3. Hall", ("3", "Hall")), ("Ｂ２地窖", ("B2", "地窖")), ("1984 diary", ("", "1984 diary"))],
)
def test_a_title_that_begins_with_a_number_is_a_rooms(dungeon, title, shown):
    dungeon.do("add_pin", cell=[1, 1], title=title)
    (pin,) = dungeon.board().pins
    assert (pin.number, pin.caption) == shown


def test_a_pin_is_refused_off_the_board_past_the_limit_and_from_a_player(dungeon):
    with refused("off_the_board"):
        dungeon.do("add_pin", cell=[30, 0], title="x")
    with refused("gm_only"):
        dungeon.do("add_pin", by=MEI, cell=[0, 0], title="x")
    for _ in range(MOST_PINS):
        dungeon.do("add_pin", cell=[0, 0], title="x")
    with refused("too_many_pins"):
        dungeon.do("add_pin", cell=[0, 0], title="x")


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_a_trap_stops_one_move_and_is_secret_until_then_and_once_it_is_set_again(system):
    dungeon = Dungeon(system)
    before = dungeon.board(MEI), dungeon.preview("move", dungeon.me, by=MEI, to=[4, 4])
    pit = dungeon.do("add_pin", cell=[2, 4], title="Pit", trap=True, secret=False)["pin"]
    assert (dungeon.board(MEI), dungeon.preview("move", dungeon.me, by=MEI, to=[4, 4])) == before

    earlier = dungeon.world.others
    result = dungeon.walk(4, 4)
    assert (result["cell"], result["metres"], result["stopped"]) == ((2, 4), 2, "trap")
    assert dungeon.sentences(JUN) == ["x moves 2 m", "x springs a trap: Pit"]
    assert titles(dungeon) == ["Pit"]
    changed = [state for key, state in dungeon.world.others.items() if state != earlier.get(key)]
    assert [type(state).__name__ for state in changed] == ["Trail"]

    dungeon.walk(0, 4)
    assert dungeon.walk(4, 4)["stopped"] is None
    dungeon.do("rearm_trap", pin=pit)
    assert titles(dungeon) == []
    assert dungeon.walk(2, 4)["stopped"] == "trap"


def test_a_trap_under_a_friend_springs_and_leaves_the_mover_on_the_last_free_cell():
    dungeon = Dungeon(walls=[[0, 4, 9, 4], [0, 5, 9, 5]], doors=[])
    dungeon.do("put", dungeon.ally, cell=[2, 4])
    dungeon.do("add_pin", cell=[2, 4], title="Pit", trap=True)
    result = dungeon.walk(4, 4)
    assert (result["cell"], result["stopped"]) == ((1, 4), "trap")


def test_a_foe_walks_over_a_trap(dungeon):
    dungeon.do("add_pin", cell=[9, 4], title="Pit", trap=True)
    assert dungeon.do("move", dungeon.npc_at(8, 4), to=[9, 4])["stopped"] is None


@pytest.mark.parametrize("game", [Field, Film])
def test_in_a_fight_one_who_springs_a_trap_pays_only_for_what_they_walked(game):
    trapped, free = game(), game()
    for field in (trapped, free):
        field.lay((0, 4), (20, 4))
    before = trapped.board(MEI)
    trapped.do("add_pin", cell=[2, 4], title="Pit", trap=True)
    assert trapped.board(MEI) == before
    assert trapped.do("move", trapped.me, by=MEI, to=[9, 4])["stopped"] == "trap"
    free.move(2, 4)
    assert trapped.world.encounters == free.world.encounters
