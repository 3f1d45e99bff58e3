import pytest

from rules.board import maps
from rules.board.standing import board_state_for
from rules.errors import MissingError
from tests.rules.board.conftest import Dungeon
from tests.rules.table import JUN, MEI, refused


class Tower(Dungeon):
    """The dungeon has stairs at [1, 4], beside both characters, down to [3, 3] of a cellar."""

    def __init__(self, system="alpha", **options):
        super().__init__(system)
        self.hall = self.map
        self.cellar = self.do("create_map", name="Cellar")["map"]
        far_end = {"map": self.cellar, "cell": [3, 3]}
        self.stairs = self.do("add_pin", cell=[1, 4], title="Stairs", leads_to=far_end, **options)["pin"]
        self.far_pin = self.world.others[self.cellar].pins[0].id

    def on(self, map_id):
        return board_state_for(self.play(), maps.find_map(self.play(), map_id))

    def descend(self):
        return self.do("take_way_out", self.me, by=MEI, pin=self.stairs)

    @property
    def shown(self):
        return self.world.others["stage"].maps


@pytest.fixture
def tower():
    return Tower()


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_the_stage_follows_once_the_last_of_the_party_has_gone_and_each_map_keeps_what_was_seen(system):
    tower = Tower(system)
    assert tower.cellar not in tower.board(MEI).model_dump_json()
    known = tower.on(tower.hall).known
    tower.do("carry_light", tower.me, radius=4)
    tower.descend()
    assert tower.sentences(JUN) == ["x goes on to Cellar"]
    assert tower.shown == [tower.hall, tower.cellar]
    assert tower.on(tower.cellar).placement.tokens[tower.me].light == 4
    assert list(tower.on(tower.hall).tokens) == [tower.ally]

    tower.do("take_way_out", tower.ally, by=JUN, pin=tower.stairs)
    assert tower.shown == [tower.cellar]
    assert tower.on(tower.cellar).tokens == {tower.me: (3, 3), tower.ally: (3, 2)}
    assert tower.on(tower.hall).known == known

    tower.do("edit_pin", pin=tower.stairs, cell=[2, 8])
    tower.do("send_party", board=tower.cellar, pin=tower.far_pin)
    assert tower.shown == [tower.hall]
    assert tower.on(tower.hall).tokens[tower.me] == (2, 8)


def test_one_who_has_gone_on_stays_there_through_a_scene_until_the_gm_shows_a_map_anew(tower):
    tower.descend()
    tower.do("show")
    assert tower.shown == []
    tower.do("show_map", map=tower.hall)
    assert tower.shown == [tower.hall, tower.cellar]
    tower.do("show_map", map=tower.hall)
    assert tower.shown == [tower.hall]


def test_one_whom_the_gm_puts_back_on_the_stages_map_has_no_longer_gone_on(tower):
    tower.descend()
    tower.do("put", tower.me, cell=[0, 0])
    assert tower.shown == [tower.hall]


def test_arriving_reveals_a_foe_and_springs_a_trap(tower):
    foe = tower.someone(npc=True)
    tower.do("put", foe, board=tower.cellar, cell=[3, 3])
    tower.do("add_pin", board=tower.cellar, cell=[3, 2], title="Pit", trap=True)
    assert tower.descend()["stopped"] == "trap"
    assert tower.codes == ["went_on", "trap_sprung", "revealed"]


def test_a_large_token_arrives_where_it_fits(tower):
    tower.do("put", tower.ally, cell=[0, 8])
    tower.do("set_size", tower.me, cells=2)
    tower.do("set_board", board=tower.cellar, width=9, height=9, walls=[[3, 0, 3, 9], [0, 3, 9, 3]])
    tower.descend()
    assert tower.on(tower.cellar).cells_of(tower.me) == [(3, 3), (4, 3), (3, 4), (4, 4)]


def test_a_way_out_is_refused_from_afar_when_held_in_a_fight_and_if_its_far_end_is_gone(tower):
    tower.walk(4, 4)
    with refused("not_beside_way_out"):
        tower.descend()
    tower.walk(1, 4)
    tower.do("hold")
    with refused("held_still"):
        tower.descend()
    tower.do("hold", held=False)
    tower.do("edit_map", board=tower.cellar, archived=True)
    with refused("leads_nowhere"):
        tower.descend()
    tower.do("edit_map", board=tower.cellar, archived=False)
    tower.do("edit_board", board=tower.cellar, width=2)
    with refused("leads_nowhere"):
        tower.descend()
    tower.start(tower.me)
    with refused("no_leaving_a_fight"):
        tower.descend()


def test_a_secret_way_out_is_refused_as_none_and_one_that_goes_one_way_does_not_lead_back():
    tower = Tower(secret=True, both_ways=False)
    with refused("no_such_pin"):
        tower.descend()
    tower.do("send_party", pin=tower.stairs)
    tower.map = tower.cellar
    assert tower.board(MEI).pins == ()
    with refused("leads_nowhere"):
        tower.do("send_party", pin=tower.far_pin)


def test_a_follower_comes_too_unless_the_leader_goes_alone_or_cannot_be_reached():
    for cell, lead, comes in (([4, 9], True, True), ([4, 9], False, False), ([9, 9], True, False)):
        tower = Tower()
        tower.do("put", tower.ally, cell=cell)
        tower.do("follow", tower.ally, by=JUN)
        tower.do("take_way_out", tower.me, by=MEI, pin=tower.stairs, lead=lead)
        assert (tower.ally in tower.on(tower.cellar).tokens) == comes


def test_a_hidden_character_goes_ahead_for_its_own_player_alone_until_it_stops_hiding(tower):
    tower.do("hide_token", tower.me)
    tower.descend()
    assert (tower.shown, tower.sentences(MEI), tower.sentences(JUN)) == ([tower.hall], ["x goes on to Cellar"], [])
    tower.map = tower.cellar
    assert tower.walk(5, 3)["metres"] == 2
    with pytest.raises(MissingError):
        tower.do("move", tower.ally, by=JUN, to=[5, 4])
    tower.do("hide_token", tower.me, hidden=False)
    assert tower.shown == [tower.hall, tower.cellar]


def test_a_hidden_character_who_stays_behind_keeps_the_old_map_and_can_catch_up(tower):
    tower.do("hide_token", tower.me)
    tower.do("take_way_out", tower.ally, by=JUN, pin=tower.stairs)
    assert tower.shown == [tower.cellar]
    tower.walk(2, 4)
    tower.descend()
    assert tower.world.others["stage"].all_maps == [tower.cellar]
