import pytest

from rules.board import cells
from tests.rules.board.conftest import ROOM, Field
from tests.rules.table import JUN, MEI, refused


def test_a_move_is_made_in_parts_up_to_its_allowance(field):
    field.lay([0, 0], [29, 9])
    assert (field.move(5, 2), field.move(6, 3)) == (6, 1.5)
    with refused("no_way"):
        field.move(14, 3)
    assert field.move(13, 3) == 7
    assert field.panel().acting.metres_left == 0.5


def test_what_is_left_of_a_move_does_not_outlast_the_turn(field):
    field.lay([0, 0], [29, 9])
    field.move(1, 0)
    field.end_turns(field.me, field.foe)
    field.next_round()
    with refused("no_way"):
        field.move(17, 0)
    assert field.move(16, 0) == 15


def test_a_cells_size_and_the_house_rules_set_the_length():
    field = Field(board={"long_diagonals": False, "rough_cost": 3})
    field.lay([0, 0], [29, 9], metres=1.5)
    field.do("paint", layer="rough", cell=[3, 0], to=[3, 9])
    assert (field.move(2, 2), field.move(4, 2)) == (3, 6)


def test_the_reach_that_is_shown_is_just_where_a_move_is_allowed(field):
    field.lay([4, 4], [3, 4], stances=["aim"], **ROOM)
    field.do("paint", layer="rough", cell=[4, 5])
    shown = {(x, y) for y, first, last in field.board(MEI).reach for x in range(first, last + 1)}
    assert (4, 1) in shown
    for cell in cells.listed(cells.block(0, 0, 8, 9)):
        if cell in shown:
            assert field.preview("move", field.me, by=MEI, to=cell).metres <= 3
        else:
            with refused("no_way"):
                field.preview("move", field.me, by=MEI, to=cell)


def test_an_ally_is_passed_and_a_foe_is_not_until_it_falls(field):
    field.lay([0, 0], [1, 0], height=1)
    with refused("no_way"):
        field.move(2, 0)
    field.do("mark_out", field.foe, out=True)
    assert field.move(2, 0) == 2
    ally = field.hero(JUN)
    field.do("join", ally, side="party")
    field.do("put", ally, cell=[3, 0])
    with refused("no_way"):
        field.move(3, 0)
    assert field.move(4, 0) == 2


def test_a_hidden_foe_is_not_routed_round_and_stops_the_move_beside_it(field):
    field.lay([0, 0], [4, 0], hidden=True)
    assert field.preview("move", field.me, by=MEI, to=[8, 0]).metres == 8
    assert field.move(8, 0) == 3
    assert field.sentences(MEI) == ["x moves 3 m", "Something stops x on the way"]
    assert "ran_into" in field.codes


def test_the_gm_can_force_a_move_but_not_through_a_wall(field):
    field.lay([0, 0], [29, 9], walls=[[25, 0, 25, 10]])
    assert field.do("move", field.me, to=[20, 0], force=True)["metres"] == 20
    with refused("no_way_at_all"):
        field.do("move", field.me, to=[26, 0], force=True)
    with refused("off_the_board"):
        field.do("put", field.me, cell=[30, 0])


@pytest.mark.parametrize(("stance", "offers"), [("steady", [("opportunity", (2, 0))]), ("aim", [])])
def test_leaving_a_neighbour_at_full_speed_offers_it_an_attack(field, stance, offers):
    field.lay([1, 0], [1, 1], stances=[stance])
    field.move(2, 0)
    assert field.offers == []
    warnings = field.preview("move", field.me, by=MEI, to=[4, 0]).warnings
    field.move(4, 0)
    assert (field.offers, len(warnings)) == (offers, len(offers))
    if offers:
        blow = {"kind": "opportunity", "target": field.me, "stat": "PHY", "damage": "1", "faces": [20] * 3}
        assert field.do("react", field.foe, **blow)["success"]


def test_overwatch_is_judged_from_the_cell_where_it_was_earned(field):
    field.lay([4, 0], [9, 4], stances=["steady", "overwatch"], walls=[[5, 0, 5, 4], [5, 5, 5, 10]])
    field.move(4, 2)
    assert field.offers == []
    field.move(4, 8)
    assert field.offers == [("overwatch", (4, 4))]
    shot = {"target": field.me, "weapon": field.gun(field.foe), "faces": [20] * 3}
    with refused("no_sight"):
        field.do("attack", field.me, target=field.foe, weapon=field.gun(field.me))
    assert field.do("react", field.foe, kind="overwatch", **shot)["success"]


def test_a_watcher_gets_no_shot_beyond_its_range(field):
    field.lay([0, 0], [14, 0], stances=["steady", "overwatch"])
    field.move(3, 0)
    assert field.offers == []
    field.move(6, 0)
    assert field.offers == [("overwatch", (4, 0))]


def test_a_door_takes_a_minor_action_from_beside_it(field):
    field.lay([3, 4], [29, 9], **ROOM)
    with refused("not_beside_door"):
        field.do("door", field.me, by=MEI, door=0)
    field.move(4, 4)
    with refused("no_way"):
        field.move(5, 4)
    with refused("gm_only"):
        field.do("door", by=MEI, door=0)
    field.do("door", field.me, by=MEI, door=0)
    assert (field.panel().acting.minor, field.move(6, 4)) == (0, 2)
    with refused("door_is_open"):
        field.do("door", door=0)


def test_a_locked_door_is_found_so_only_by_trying_it(field):
    field.lay([4, 4], [29, 9], **ROOM)
    before = field.board(MEI)
    field.do("draw_door", line=[5, 5, 5, 4], locked=True)
    assert field.board(MEI) == before
    with refused("door_locked"):
        field.do("door", field.me, by=MEI, door=0)


def test_a_door_that_was_shut_out_of_sight_stops_the_move_in_front_of_it(field):
    field.lay([4, 4], [29, 9], **ROOM | {"walls": [[5, 0, 5, 10], [3, 2, 3, 10]]})
    field.do("door", door=0)
    field.do("put", field.me, cell=[4, 0])
    field.do("put", field.me, cell=[2, 3])
    field.do("door", door=0, open=False)
    assert field.board(MEI).doors[0].open
    field.move(6, 4)
    board = field.board(MEI)
    assert (board.tokens[field.me], board.doors[0].open) == ((4, 4), False)


def test_a_side_is_placed_round_a_cell_on_its_own_side_of_the_walls(field):
    field.lay([0, 0], [29, 9], walls=[[28, 0, 28, 2], [28, 2, 30, 2]])
    field.do("add_foes", foe="rat", count=4)
    side = field.view().combatants[-1].side
    field.do("put_side", side=side, cell=[28, 0])
    assert set(field.board().tokens.values()) == {(0, 0), (29, 9), (28, 0), (29, 0), (28, 1), (29, 1)}
    field.do("add_foes", foe="rat")
    with refused("no_room_to_stand"):
        field.do("put_side", side=side, cell=[28, 0])
