"""Players know a foe as they last saw it, and are not told what happens to it out of their sight."""

import pytest

from rules.characters import GM
from rules.views.characters import summarize
from rules.views.visible_encounter import VisibleEncounter
from rules.views.visible_map import map_of_encounter
from tests.rules.board.conftest import ROOM, Dungeon
from tests.rules.table import MEI, refused

OPEN_ROOM = ROOM | {"doors": [{"line": [5, 4, 5, 5], "open": True}]}


def health(table, character, by=MEI):
    return summarize(table.game, table[character], table.ruleset, by, {}).health.id


@pytest.fixture
def lost(field):
    """It is Mei's turn, and the foe that she saw has gone round the corner."""
    field.lay([4, 0], [3, 3], **OPEN_ROOM)
    field.do("put", field.foe, cell=[9, 4])
    return field


@pytest.mark.parametrize(
    "command",
    [
        {"type": "damage", "amount": 2},
        {"type": "damage", "amount": 99},
        {"type": "add_effect", "name": "burning", "public": True},
        {"type": "mark_out"},
    ],
)
def test_what_befalls_a_foe_out_of_sight_is_learnt_when_it_is_seen_again(lost, command):
    last_seen = lost.view(MEI)
    lost.do(character=lost.foe, **command)
    assert (lost.view(MEI), lost.sentences(MEI)) == (last_seen, [])
    lost.move(4, 4)
    mine, true = lost.view(MEI).combatants[1], lost.view().combatants[1]
    assert (mine.out, mine.character.health) == (true.out, true.character.health)
    assert len(mine.character.effects) == len(true.character.effects)


def test_the_turn_and_the_stance_of_a_foe_out_of_sight_are_not_told(lost):
    lost.end_turns(lost.me)
    assert (lost.view().active, lost.view(MEI).active, lost.sentences(MEI)) == (lost.foe, None, ["x ends the turn"])
    row = lost.view(MEI).combatants[1]
    assert (row.active, row.tags) == (False, ())


def test_a_glimpse_in_passing_is_enough(lost):
    lost.do("damage", lost.foe, amount=2)
    lost.move(4, 8)
    assert (lost.foe in lost.board(MEI).tokens, health(lost, lost.foe)) == (False, "hurt")


def test_a_foe_that_runs_past_the_door_is_glimpsed_too(lost):
    lost.do("put", lost.me, cell=[1, 4])
    lost.do("put", lost.foe, cell=[7, 0])
    lost.do("damage", lost.foe, amount=2)
    lost.end_turns(lost.me)
    assert health(lost, lost.foe) == "unhurt"
    lost.do("move", lost.foe, to=[7, 7])
    assert (lost.sentences(MEI), health(lost, lost.foe)) == (["x moves"], "hurt")


def test_a_voice_is_heard_from_out_of_sight_and_so_is_a_blow_that_lands_on_the_party(lost):
    lost.do("say", lost.foe, text="Boo")
    assert lost.sentences(MEI) != []
    lost.do("attack", lost.foe, target=lost.me, weapon=lost.gun(lost.foe), force=True)
    assert any(event.code == "attacked" and event.readers is None for event in lost.events)


def test_on_an_explored_map_too():
    dungeon = Dungeon()
    foe = dungeon.npc_at(9, 4)
    dungeon.open_the_door()
    dungeon.do("door", door=0, open=False)
    dungeon.do("damage", foe, amount=2)
    assert (health(dungeon, foe), health(dungeon, foe, GM), dungeon.sentences(MEI)) == ("unhurt", "hurt", [])
    dungeon.do("door", door=0)
    assert health(dungeon, foe) == "hurt"


def test_a_mark_that_nobody_saw_outlasts_the_fight(lost):
    lost.do("mark_out", lost.foe)
    lost.do("finish")
    lost.do("close")
    assert (lost.view().combatants[1].out, lost.view(MEI).combatants[1].out) == (True, False)


def test_the_players_eyes_do_not_wait_for_a_foe_out_of_sight(lost):
    lost.end_turns(lost.me)
    visible_map = map_of_encounter(VisibleEncounter(lost.play()))
    assert (visible_map.awaited(whole=True), visible_map.awaited(whole=False)) == (lost.foe, None)


def test_adding_a_foe_to_a_secret_encounter_on_the_shown_map_does_not_show_it(lost):
    lost.do("damage", lost.foe, amount=2)
    lost.do("finish")
    lost.do("close")
    lost.encounter = None
    lost.map = lost.do("create_map", name="水塔")["map"]
    lost.do("edit_board", fog=False)
    lost.do("show_map", map=lost.map)
    lost.encounter = lost.do("create_encounter", name="夜襲", secret=True, map=lost.map)["encounter"]
    lost.do("join", lost.foe, side="foes")
    assert health(lost, lost.foe) == "unhurt"


def test_no_power_reaches_a_foe_out_of_sight_between_fights():
    dungeon = Dungeon("infinity")
    foe = dungeon.npc_at(2, 2)
    dungeon.do("edit", dungeon.me, sheet={"powers": [{"id": "p", "name": "咒", "against": "will_save"}]})
    dungeon.do("use_power", dungeon.me, by=MEI, power="p", targets=[foe])
    dungeon.do("put", foe, cell=[9, 4])
    with refused("no_sight"):
        dungeon.do("use_power", dungeon.me, by=MEI, power="p", targets=[foe])


def test_a_hidden_token_is_not_named_for_the_door_that_it_opens(dungeon):
    dungeon.walk(4, 4)
    dungeon.do("hide_token", dungeon.me)
    dungeon.do("door", dungeon.me, by=MEI, door=0)
    assert [event.code for event in dungeon.events if event.readers is None] == ["door_opened"]


@pytest.mark.parametrize("command", [{"type": "damage", "amount": 99}, {"type": "mark_out"}])
def test_a_foe_that_fell_out_of_sight_is_not_archived_for_all_to_see(dungeon, command):
    placed = dungeon.do("place_foes", foe="rat", cell=[2, 2])
    [rat], dungeon.encounter = placed["characters"], placed["encounter"]
    dungeon.do("start")
    dungeon.do("put", rat, cell=[9, 4])
    dungeon.do(character=rat, **command)
    dungeon.do("finish")
    dungeon.do("close")
    assert (dungeon[rat].archived, health(dungeon, rat)) == (False, "unhurt")

    dungeon.encounter = None
    dungeon.do("put", dungeon.me, cell=[8, 4])
    assert dungeon.walk(10, 4)["metres"] == 2
