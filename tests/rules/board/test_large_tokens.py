from itertools import combinations
from random import Random

import pytest

from rules.board import cells, footprints, paths, segments
from rules.board.alignment import Regridding
from rules.board.placement import Token
from rules.board.standing import require_board_state
from rules.board.state import Picture
from tests.cast import STATS
from tests.rules.board.conftest import ROOM, Dungeon, Field
from tests.rules.table import JUN, MEI, refused

WIDE_DOOR = [{"line": [5, 4, 5, 6], "open": True}]


def grown(dungeon, size, *cell):
    dungeon.do("put", dungeon.me, cell=cell)
    dungeon.do("set_size", dungeon.me, cells=size)
    return dungeon.board().tokens[dungeon.me]


def test_a_large_token_needs_a_doorway_as_wide_as_itself():
    narrow = Dungeon(doors=[{"line": [5, 4, 5, 5], "open": True}], fog=False)
    grown(narrow, 2, 1, 1)
    for cell in ((8, 4), (4, 4)):
        with refused("no_known_way"):
            narrow.walk(*cell)

    wide = Dungeon(doors=WIDE_DOOR, fog=False)
    grown(wide, 2, 1, 1)
    assert (4, 4) in wide.preview("move", wide.me, by=MEI, to=[8, 1]).cells
    assert wide.walk(28, 8)["cell"] == (28, 8)
    with refused("no_known_way"):
        wide.walk(29, 8)
    assert wide.board(JUN).sizes == {wide.me: 2}


@pytest.mark.parametrize("size", [2, 3, 10])
def test_a_token_has_room_just_where_no_wall_runs_between_its_cells(size):
    random = Random(size)
    starts = [(random.randint(1, 27), random.randint(1, 7)) for _ in range(12 // size)]
    # None of these runs through a centre, so the plain test of touching holds for them.
    walls = [[x, y, x + random.choice([0, 0.4, 2.1]), y + random.choice([0.3, 1, 2])] for x, y in starts]
    state = require_board_state(Dungeon(walls=walls, doors=[]).play())
    expected = set()
    for x, y in cells.listed(cells.block(0, 0, 30 - size, 10 - size)):
        pairs = combinations(cells.listed(footprints.area((x, y), size)), 2)
        steps = [segments.between(*pair) for pair in pairs if paths.distance(*pair, 2) == 2]
        if not any(segments.touch(step, segments.from_line(wall)) for step in steps for wall in walls):
            expected.add((x, y))
    assert set(cells.listed(footprints.places_with_room(state.everywhere, state.blocked, size))) == expected


def test_a_token_grows_away_from_an_edge_a_wall_or_a_neighbour(dungeon):
    assert grown(dungeon, 3, 29, 9) == (27, 7)
    dungeon.do("set_size", dungeon.me, cells=1)
    assert grown(dungeon, 2, 4, 1) == (3, 1)
    assert max(last_x for _, _, last_x in dungeon.board(MEI).in_sight) == 4
    dungeon.do("set_size", dungeon.me, cells=1)
    assert grown(dungeon, 2, 0, 4) == (0, 3)
    with refused("no_room_for_size"):
        dungeon.do("set_size", dungeon.me, cells=6)
    dungeon.do("set_size", dungeon.me, cells=6, force=True)
    assert dungeon.sentences(MEI) == []
    dungeon.do("put", dungeon.me, cell=[29, 9])
    assert dungeon.board().tokens[dungeon.me] == (24, 4)


def test_a_large_token_sees_and_works_doors_from_all_its_cells(dungeon):
    grown(dungeon, 2, 3, 3)
    dungeon.do("door", dungeon.me, by=MEI, door=0)
    assert (4, 0, 29) in dungeon.board(MEI).in_sight


def test_a_door_is_not_shut_through_a_large_token_unless_it_is_hidden():
    field = Field()
    field.lay([4, 4], [4, 5], walls=ROOM["walls"], doors=[{"line": [5, 3, 5, 8], "open": True}])
    field.do("set_size", field.foe, cells=2)
    with refused("doorway_taken"):
        field.do("door", field.me, by=MEI, door=0, open=False)
    field.do("hide", field.foe)
    field.do("door", field.me, by=MEI, door=0, open=False)


def test_a_large_foe_is_seen_by_any_cell_and_stops_a_move():
    dungeon = Dungeon(doors=[{"line": [5, 4, 5, 5], "open": True}])
    dungeon.do("put", dungeon.ally, cell=None)
    dungeon.do("put", dungeon.me, cell=[4, 0])
    foe = dungeon.npc_at(20, 2)
    dungeon.do("set_size", foe, cells=3)
    assert dungeon.board(MEI).sizes == {}
    assert dungeon.walk(4, 6)["stopped"] == "foe"
    assert dungeon.board(MEI).sizes == {foe: 3}


def test_every_cell_of_a_large_foe_is_taken_and_bars_the_way(field):
    field.lay([0, 1], [3, 0], height=3)
    field.do("set_size", field.foe, cells=3)
    for cell in ((5, 2), (7, 1)):
        with refused("no_way"):
            field.move(*cell)


def test_a_hidden_large_foe_changes_no_path_and_stops_the_move_beside_it(field):
    field.lay([0, 2], [4, 0], hidden=True)
    before = field.preview("move", field.me, by=MEI, to=[9, 2]), field.board(MEI)
    field.do("set_size", field.foe, cells=3)
    assert (field.preview("move", field.me, by=MEI, to=[9, 2]), field.board(MEI)) == before
    assert field.move(9, 2) == 3
    assert "ran_into" in field.codes


def test_rough_ground_under_any_cell_slows_a_large_token(field):
    field.lay([0, 0], [29, 0], height=2)
    field.do("set_size", field.me, cells=2)
    field.do("paint", layer="rough", cell=[3, 1])
    assert field.move(4, 0) == 6


def test_range_cover_and_light_go_by_the_nearest_cell(field):
    field.lay([14, 2], [2, 0], dark=True)
    assert field.terms().keys() >= {"Long range", "Darkness"}
    field.do("set_size", field.foe, cells=3)
    field.do("set_light", cell=[5, 1], radius=1)
    field.do("paint", layer="cover", cell=[3, 0], to=[4, 2])
    assert not field.terms().keys() & {"Long range", "Darkness", "Cover"}
    field.do("paint", layer="cover", cell=[5, 2])
    assert "Cover" in field.terms()


def test_leaving_any_cell_of_a_large_foe_offers_its_opportunity_attack(field):
    field.lay([5, 0], [2, 0], stances=["assault", "assault"])
    field.do("set_size", field.foe, cells=3)
    field.move(5, 3)
    assert field.offers == []
    field.move(8, 3)
    assert field.offers == [("opportunity", (5, 3))]


def test_a_light_on_the_fogged_part_of_a_large_foe_does_not_show_in_the_odds(field):
    field.lay([9, 0], [2, 0], dark=True)
    field.do("set_size", field.foe, cells=3)
    field.do("paint", layer="fog", cell=[0, 0], to=[3, 9])
    field.do("set_light", cell=[2, 2], radius=0.5)
    assert "Darkness" in field.terms()


def test_a_library_foe_brings_its_size_and_a_side_is_spread_with_room_for_all():
    field = Field(foes={"ogre": {"name": "ogre", "sheet": {"stats": STATS}, "token_size": 2, "dark_sight": 9}})
    field.prepare()
    field.do("set_board", width=30, height=10, **ROOM)
    ogres = field.do("add_foes", foe="ogre", count=5)["characters"]
    field.do("put_side", side="foes", cell=[4, 9])
    state = require_board_state(field.play())
    covered = [cell for ogre in ogres for cell in state.cells_of(ogre)]
    assert len(set(covered)) == 20
    assert max(x for x, _ in covered) == 4
    copy = field[field.do("copy", ogres[0])["character"]]
    assert (copy.token_size, copy.dark_sight) == (2, 9)


def test_a_new_grid_keeps_large_tokens_on_the_board_and_apart():
    picture = Picture(tiles=("a",), width=500, height=500, grid=25)
    tokens = {"a": Token(cell=(18, 18)), "b": Token(cell=(16, 18))}
    moved = Regridding(picture, picture.but(grid=50), edition="second").tokens(tokens, lambda character: 2)
    assert [token.cell for token in moved.values()] == [(8, 8), (8, 6)]


def test_the_party_is_put_on_a_new_map_with_room_for_a_large_member(dungeon):
    dungeon.do("set_size", dungeon.me, cells=3)
    dungeon.map = dungeon.do("create_map", name="地窖")["map"]
    dungeon.do("put_party", cell=[29, 19])
    state = require_board_state(dungeon.play())
    assert len({*state.cells_of(dungeon.me), *state.cells_of(dungeon.ally)}) == 10


def test_a_large_follower_stops_beside_its_leader_and_is_left_at_a_narrow_door():
    dungeon = Dungeon(doors=[{"line": [5, 4, 5, 5], "open": True}], fog=False)
    dungeon.do("set_size", dungeon.ally, cells=2)
    dungeon.do("move", dungeon.me, to=[4, 0], lead=True)
    state = require_board_state(dungeon.play())
    assert state.are_adjacent(dungeon.me, dungeon.ally)
    assert not state.is_in(dungeon.me, state.area_of(dungeon.ally))
    dungeon.do("move", dungeon.me, to=[9, 4], lead=True)
    assert "left_behind" in dungeon.codes
