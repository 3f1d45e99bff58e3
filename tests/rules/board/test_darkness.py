import pytest

from rules import engine
from rules.board import cells
from rules.dice.source import Dice
from tests.rules.board.conftest import Dungeon
from tests.rules.table import JUN, MEI, refused


@pytest.fixture
def cave():
    """One open, unlit hall. Mei's character is at [0, 4], and Jun's at [0, 5]."""
    return Dungeon(walls=[], doors=[], darkness_hides=True)


def as_set(runs):
    return {(x, y) for y, first_x, last_x in runs for x in range(first_x, last_x + 1)}


def seen(table):
    return as_set(table.board(MEI).in_sight)


def known(table):
    return as_set(table.board(MEI).known)


def test_without_light_only_neighbouring_cells_are_seen_and_a_far_lamp_still_is(cave):
    assert known(cave) == set(cells.listed(cells.block(0, 3, 1, 6)))
    cave.do("set_light", cell=[20, 4], radius=1)
    assert (20, 4) in seen(cave)
    assert (10, 4) not in known(cave)
    cave.do("set_light", cell=[20, 4], radius=0)
    assert (20, 4) in known(cave) - seen(cave)


def test_the_setting_brings_dark_and_fog_and_goes_with_either(cave):
    cave.do("set_board", width=30, height=10, dark=True, fog=True)
    assert cave.board().darkness_hides
    cave.do("edit_board", dark=False)
    assert not cave.board().darkness_hides
    cave.do("edit_board", darkness_hides=True, fog=False)
    assert (cave.board().dark, cave.board().fog) == (True, True)


def test_sight_in_the_dark_stops_at_walls_and_goes_to_the_next_map(cave):
    cave.do("set_dark_sight", cave.me, metres=8)
    assert seen(cave) & {(8, 4), (9, 4)} == {(8, 4)}
    cave.map = cave.do("create_map", name="地窖")["map"]
    cave.do("set_board", width=30, height=10, walls=[[0, 3, 30, 3]], darkness_hides=True)
    cave.do("put", cave.me, cell=[10, 4])
    cave.do("show_map", map=cave.map)
    assert seen(cave) & {(18, 4), (19, 4), (10, 2)} == {(18, 4)}


def test_players_are_not_told_how_far_a_foe_sees_in_the_dark(cave):
    foe = cave.npc_at(1, 4)
    cave.do("set_dark_sight", foe, metres=8)
    assert cave.sentences(MEI) == []
    assert (cave.board(MEI).dark_sight, cave.board().dark_sight) == ({}, {foe: 8})


def test_a_lantern_lights_each_cell_of_a_walk_and_a_foe_stops_it_when_lit(cave):
    cave.do("carry_light", cave.me, by=MEI)
    cave.do("paint", layer="fog", cell=[0, 4], to=[29, 4], on=False)
    foe = cave.npc_at(24, 1)
    assert cave.walk(29, 4)["stopped"] == "foe"
    board = cave.board(MEI)
    assert (board.tokens[cave.me], board.tokens[foe]) == ((20, 4), (24, 1))
    assert (10, 9) in known(cave) - seen(cave)


def test_the_others_see_what_a_carried_light_shows_on_the_way():
    """The lamp-bearer is an NPC, so nobody sees through its eyes."""
    cave = Dungeon(walls=[], doors=[], darkness_hides=True)
    bearer, lurker = cave.npc_at(10, 0), cave.npc_at(18, 1)
    cave.do("carry_light", bearer, radius=1)
    assert cave[lurker].exposure == "hidden"
    cave.do("move", bearer, to=[28, 0])
    assert (18, 1) in known(cave) - seen(cave)
    assert cave[lurker].exposure == "seen"
    assert lurker not in cave.board(MEI).tokens


def test_what_a_lantern_showed_is_remembered_and_its_player_cannot_undo_the_sight(cave):
    def teaches(**fields):
        command = cave.command("carry_light", cave.me, fields)
        outcome = engine.apply(cave.game, cave.world, [command], cave.ruleset, Dice(cave.random), MEI)
        cave.world = outcome.world
        return outcome.revealing

    assert teaches()
    assert not teaches(radius=0)
    assert (6, 4) in known(cave) - seen(cave)
    assert not teaches()


def test_a_walk_in_the_dark_changes_only_its_own_trail(cave):
    cave.do("carry_light", cave.ally, by=JUN)
    before = cave.world.others
    cave.do("move", cave.ally, by=JUN, to=[5, 5])
    assert [type(state).__name__ for key, state in cave.world.others.items() if state != before.get(key)] == ["Trail"]


def test_each_attacker_needs_to_see_the_target_for_themselves(field):
    field.lay([0, 0], [5, 0], darkness_hides=True)
    field.do("set_dark_sight", field.me, metres=5)
    field.do("attack", field.me, by=MEI, target=field.foe, weapon=field.gun(field.me))
    field.end_turns(field.me)
    with refused("no_sight"):
        field.do("attack", field.foe, target=field.me, weapon=field.gun(field.foe))
    field.do("carry_light", field.me, radius=1)
    field.do("attack", field.foe, target=field.me, weapon=field.gun(field.foe))


@pytest.mark.parametrize(("light", "offers"), [(0, []), (1, [("overwatch", (1, 0))])])
def test_overwatch_shoots_only_at_a_mover_who_can_be_seen(field, light, offers):
    field.lay([0, 0], [8, 0], stances=["steady", "overwatch"], darkness_hides=True)
    field.do("set_dark_sight", field.me, metres=20)
    field.do("carry_light", field.me, radius=light)
    assert field.preview("move", field.me, by=MEI, to=[4, 0]).warnings
    field.move(4, 0)
    assert field.offers == offers


def test_the_light_of_a_foe_who_hides_is_remembered(field):
    field.lay([0, 0], [9, 0], darkness_hides=True)
    field.do("carry_light", field.foe, radius=2)
    field.do("hide", field.foe)
    assert (11, 0) in known(field) - seen(field)
