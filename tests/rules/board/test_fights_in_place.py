import pytest

from rules.board import waiting
from rules.board.standing import require_board_state
from rules.tracker.forecast.plan import Plan
from tests.rules.board.conftest import Dungeon
from tests.rules.table import MEI, Table, refused

FOE = {"alpha": "rat", "infinity": "shambler"}
both_games = pytest.mark.parametrize("system", FOE)


class Lair(Dungeon):
    """Two foes wait behind the door. Two more wait in a third room, behind a door between [14, 4] and [15, 4]."""

    def __init__(self, system="alpha", **plan):
        doors = [{"line": [5, 4, 5, 5]}, {"line": [15, 4, 15, 5]}]
        super().__init__(system, walls=[[5, 0, 5, 10], [15, 0, 15, 10]], doors=doors)
        self.near, self.near_foes = self.foes_at(9, 4, name="Nest", **plan)
        self.far, self.far_foes = self.foes_at(20, 4, name="Larder", **plan)

    def foes_at(self, *cell, **plan):
        placed = self.do("place_foes", **{"foe": FOE[self.game.id], "count": 2, "cell": cell, **plan})
        return placed["encounter"], placed["characters"]

    def met(self):
        play = self.play()
        return [encounter.id for encounter in waiting.met_encounters(play, require_board_state(play))]

    def fight(self):
        self.open_the_door()
        self.encounter = self.near
        self.do("start")

    def close(self):
        self.do("finish")
        self.do("close")
        self.encounter = None

    def suffixes(self, characters):
        return [self[character].name.split()[-1] for character in characters]


@both_games
def test_the_gm_is_told_of_the_foes_that_are_met_and_the_party_joins_where_it_stands(system):
    lair = Lair(system)
    assert lair.met() == []
    lair.open_the_door()
    assert lair.met() == [lair.near]
    assert lair.codes.count("foes_met") == 1
    assert "Nest" not in " ".join(lair.sentences(MEI))

    lair.encounter = lair.near
    assert set(Plan.of(lair.play(), {}).sides) == {lair.me, lair.ally, *lair.near_foes}
    lair.do("start")
    assert set(lair.view(MEI).order) == {lair.me, lair.ally, *lair.near_foes}
    assert lair.board(MEI).tokens[lair.me] == (4, 4)

    lair.encounter = lair.far
    with refused("another_fight_here"):
        lair.do("start")


@both_games
def test_foes_seen_during_a_fight_are_drawn_in_and_numbered_on_from_the_first(system):
    lair = Lair(system, together=True)
    lair.fight()
    unseen, seen = lair.far_foes
    lair.do("put", unseen, cell=[16, 0])
    lair.do("put", seen, cell=[20, 4])
    lair.do("put", lair.me, cell=[14, 4])
    lair.do("door", door=1, open=True)
    assert lair.met() == [lair.far]
    assert sorted(lair.suffixes([*lair.near_foes, seen])) == ["1", "2", "3"]

    lair.do("draw_in", other=lair.far)
    assert [event.values["character"]["id"] for event in lair.events if event.code == "rolled_initiative"] == [seen]
    assert set(lair.view().order) - set(lair.view(MEI).order) == {unseen}
    assert lair.world.encounters[lair.far].phase == "closed"
    with refused("not_waiting_here"):
        lair.do("draw_in", other=lair.far)


def test_after_a_fight_the_fallen_lie_there_and_the_rest_stay_as_they_were():
    lair = Lair(count=4)
    fallen, standing, lurking, gone = lair.near_foes
    lair.do("hide_token", lurking)
    lair.fight()
    lair.do("damage", fallen, amount=99)
    lair.do("leave", gone)
    lair.close()
    assert [lair[foe].archived for foe in lair.near_foes] == [True, False, False, True]
    assert set(lair.board(MEI).tokens) == {lair.me, lair.ally, fallen, standing}
    assert lair.walk(3, 4)["metres"] == 1

    lair.walk(4, 4)
    lair.do("hide_token", lurking, hidden=False)
    assert lurking in lair.board(MEI).tokens
    assert lair.suffixes([lurking]) == ["3"]
    lair.do("put", fallen, cell=None)
    with refused("archived"):
        lair.do("put", fallen, cell=[1, 1])


@both_games
def test_the_survivors_in_sight_are_fought_again_in_one_step(system):
    lair = Lair(system, count=4)
    standing, lurking, spared, fled = lair.near_foes
    lair.do("hide_token", lurking)
    lair.fight()
    lair.close()
    lair.do("set_peaceful", spared)
    lair.do("put", fled, cell=[17, 0])

    lair.encounter = lair.do("fight_here")["encounter"]
    assert lair.world.encounters[lair.encounter].running
    assert set(lair.view().order) == set(lair.view(MEI).order) == {lair.me, lair.ally, standing}
    lair.encounter = None
    with refused("nobody_to_fight"):
        lair.do("fight_here")


def test_an_encounter_that_is_called_off_or_taken_off_its_map_leaves_no_tokens():
    lair = Lair()
    lair.encounter = lair.far
    lair.do("remove_board")
    lair.encounter = lair.near
    lair.close()
    assert set(lair.board().tokens) == {lair.me, lair.ally}


def test_a_hidden_token_stays_hidden_into_a_fight_and_out_of_it():
    lair = Lair()
    spy = lair.someone(npc=True)
    lair.do("put", spy, cell=[1, 1], hidden=True)
    assert lair.sentences(MEI) == []
    lair.fight()
    lair.do("join", spy, side="foes")
    assert spy not in lair.view(MEI).order
    lair.do("leave", spy)
    assert spy not in lair.board(MEI).tokens
    lair.do("hide_token", spy, hidden=False)
    assert spy in lair.board(MEI).tokens


def test_a_reused_encounter_waits_on_the_same_map_and_shows_the_players_nothing():
    lair = Lair()
    starts = {lair.board().tokens[foe] for foe in lair.near_foes}
    lair.fight()
    for foe in lair.near_foes:
        lair.do("put", foe, cell=None)
    lair.close()
    before = lair.board().tokens

    lair.encounter = lair.near
    lair.do("reuse")
    assert (lair.board().tokens, lair.sentences(MEI)) == (before, [])
    lair.encounter = None
    lair.do("door", door=0, open=False)
    lair.encounter = lair.near
    copy_id = lair.do("reuse")["encounter"]
    copy = lair.world.encounters[copy_id]
    foes = [combatant.character for combatant in copy.combatants]
    assert (copy.map, copy.secret) == (lair.map, True)
    assert {lair.board().tokens[foe] for foe in foes} == starts
    assert all(suffix.isalpha() for suffix in lair.suffixes(foes))


@both_games
@pytest.mark.parametrize("seed", range(4))
def test_a_group_rolls_once_by_a_member_that_is_seen_and_no_tie_splits_it(system, seed):
    table = Table(system, seed)
    table.prepare()
    group = table.do("add_foes", foe=FOE[system], count=3, together=True)["characters"]
    (loner,) = table.do("add_foes", foe=FOE[system])["characters"]
    table.do("hide", group[0])
    table.do("start")
    rollers = [event.values["character"]["id"] for event in table.events if event.code == "rolled_initiative"]
    assert rollers == [group[1], loner]

    table.do("set_initiative", group[2], total=40)
    table.do("set_initiative", loner, total=40)
    assert list(table.view().order) in ([loner, *group], [*group, loner])
    assert {row.initiative for row in table.view().combatants} == {40}

    late = table.do("add_foes", foe=FOE[system], count=2, together=True)["characters"]
    assert table.codes.count("rolled_initiative") == 1
    assert list(table.view().order[-2:]) == late


@pytest.mark.parametrize(("hidden", "name"), [(False, "Pipe rat"), (True, "水塔")])
def test_an_encounter_is_named_after_its_foes_only_if_the_players_see_one(hidden, name):
    lair = Lair()
    lair.encounter, _ = lair.foes_at(2, 2, hidden=hidden)
    lair.do("start")
    assert lair.view(MEI).name == name
