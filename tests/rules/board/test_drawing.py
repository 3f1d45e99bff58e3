import pytest
from pydantic import ValidationError

from rules.board import state
from tests.rules.table import MEI, refused


@pytest.fixture
def blank(field):
    field.lay([0, 0], [29, 9])
    return field


def test_a_door_cuts_its_gap_in_a_wall_whichever_is_drawn_first(blank):
    blank.do("draw_wall", line=[5, 0, 5, 10])
    blank.do("draw_door", line=[5, 4, 5, 5])
    blank.do("draw_door", line=[8, 4, 8, 5])
    blank.do("draw_wall", line=[8, 0, 8, 10])
    assert blank.board().walls == ((5, 0, 5, 4), (5, 5, 5, 10), (8, 0, 8, 4), (8, 5, 8, 10))


def test_erasing_takes_the_part_of_a_wall_in_the_box_and_any_door_that_it_cuts(blank):
    blank.do("set_board", width=30, height=10, walls=[[5, 0, 5, 10]], doors=[{"line": [7, 2, 7, 4]}])
    blank.do("erase", box=[4, 3, 8, 6])
    assert (blank.board().walls, blank.board().doors) == (((5, 0, 5, 3), (5, 6, 5, 10)), ())
    with refused("nothing_to_erase"):
        blank.do("erase", box=[4, 3, 8, 6])


def test_a_token_that_a_smaller_board_leaves_out_comes_back_with_a_larger(blank):
    blank.do("edit_board", width=10)
    assert list(blank.board().tokens) == [blank.me]
    with refused("no_sight"):
        blank.do("attack", blank.me, target=blank.foe, weapon=blank.gun(blank.me))
    blank.do("edit_board", width=30)
    assert blank.board().tokens[blank.foe] == (29, 9)


def test_drawing_is_the_gms_and_players_are_told_nothing_of_it(blank):
    with refused("gm_only"):
        blank.do("draw_wall", by=MEI, line=[5, 0, 5, 10])
    blank.do("draw_wall", line=[5, 0, 5, 10])
    assert blank.sentences(MEI) == []


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        ({"walls": [[0, 0, 0, 1]] * (state.MOST_WALLS + 1)}, "too_many_walls"),
        ({"walls": [[0, 0, 250, 0]] * 161}, "walls_too_long"),
        ({"doors": [{"line": [0, 0, 1, n / 100]} for n in range(state.MOST_DOORS + 1)]}, "too_many_doors"),
        ({"lights": [{"cell": [0, 0], "radius": 1}] * (state.MOST_LIGHTS + 1)}, "too_many_lights"),
        ({"lights": [{"cell": [0, 0], "radius": 99}] * 51, "width": 99}, "lights_too_wide"),
    ],
)
def test_a_board_past_a_limit_is_refused_by_name(blank, plan, code):
    with refused(code):
        blank.do("set_board", **{"width": 9, "height": 9} | plan)


@pytest.mark.parametrize(
    "plan",
    [{"width": 251}, {"height": 0}, {"metres": 0}, {"walls": [[1, 1, 1, 1]]}, {"walls": [[-1, 0, 1, 1]]}],
)
def test_a_plan_that_makes_no_sense_is_refused(blank, plan):
    with pytest.raises(ValidationError):
        blank.do("set_board", **{"width": 9, "height": 9} | plan)


def test_several_doors_along_one_wall_each_cut_their_gap_and_a_door_given_twice_is_one(blank):
    doors = [{"line": line} for line in ([5, 7, 5, 6], [5, 2, 5, 3], [5, 3, 5, 2], [5, 9, 5, 10])]
    blank.do("set_board", width=30, height=10, walls=[[5, 8, 5, 0]], doors=doors)
    assert (blank.board().walls, len(blank.board().doors)) == (((5, 8, 5, 7), (5, 6, 5, 3), (5, 2, 5, 0)), 3)


def test_a_door_that_is_drawn_again_is_shut(blank):
    blank.do("draw_door", line=[5, 4, 5, 5])
    blank.do("door", door=0)
    blank.do("erase", box=[4, 3, 8, 6])
    blank.do("draw_door", line=[5, 4, 5, 5])
    assert [door.open for door in blank.board().doors] == [False]
