import pytest

from tests.rules.board.conftest import ROOM, Field
from tests.rules.table import MEI, refused


def shoot(field):
    return field.do("attack", field.me, by=MEI, target=field.foe, weapon=field.gun(field.me))


@pytest.mark.parametrize(("cell", "penalty"), [([10, 0], None), ([10, 1], -2), ([20, 0], -2)])
def test_beyond_a_weapons_range_is_harder(field, cell, penalty):
    field.lay([0, 0], cell)
    assert field.terms().get("Long range") == penalty


def test_beyond_twice_the_range_is_refused_and_no_range_is_no_limit(field):
    field.lay([0, 0], [20, 1])
    with refused("past_twice_the_range"):
        shoot(field)
    field.do("edit_row", field.me, rows="weapons", row=field.gun(field.me), values={"range": None})
    assert "Long range" not in field.terms()
    assert "success" in shoot(field)


@pytest.mark.parametrize(("crate", "penalty"), [([4, 0], -2), ([3, 0], None), ([6, 0], None), ([4, 1], None)])
def test_cover_is_between_the_two_and_beside_the_target(field, crate, penalty):
    field.lay([0, 0], [5, 0])
    field.do("paint", layer="cover", cell=crate)
    assert field.terms().get("Cover") == penalty


def test_a_light_has_a_radius_stops_at_walls_and_can_be_carried(field):
    field.lay([0, 0], [7, 0], dark=True, walls=[[8, 0, 8, 3]])
    for light, penalty in (([8, 0], -2), ([7, 4], -2), ([7, 3], None)):
        field.do("set_light", cell=light, radius=3)
        assert field.terms().get("Darkness") == penalty
        field.do("set_light", cell=light, radius=0)
    field.do("carry_light", field.me, by=MEI)
    assert field.terms()["Darkness"] == -2
    field.move(1, 0)
    assert "Darkness" not in field.terms()
    with refused("gm_only"):
        field.do("carry_light", field.me, by=MEI, radius=99)


def test_the_terms_are_in_the_roll_and_in_the_odds_beside_the_target(field):
    field.lay([0, 0], [12, 0], dark=True)
    field.do("paint", layer="cover", cell=[11, 0])
    shot = {"target": field.foe, "weapon": field.gun(field.me)}
    [target] = field.panel().acting.targets
    assert (target.metres, target.chance) == (12, field.preview("attack", field.me, **shot).chance)
    assert field.panel(MEI).acting.targets[0].chance is None
    assert field.do("attack", field.me, **shot, faces=[10] * 3)["total"] == 4


def test_melee_needs_a_neighbour_with_no_wall_between(field):
    field.lay([4, 0], [5, 0], walls=[[5, 0, 5, 2]])
    blow = {"target": field.foe, "stat": "PHY", "damage": "1"}
    for cell, code in (([4, 0], "no_sight"), ([7, 0], "not_adjacent")):
        field.do("put", field.me, cell=cell)
        assert not field.panel().acting.engaged
        with refused(code):
            field.do("attack", field.me, **blow)
    field.move(6, 1)
    assert field.panel().acting.engaged
    assert "success" in field.do("attack", field.me, **blow)


def test_a_foe_out_of_sight_keeps_its_place_in_the_order_but_is_no_target(field):
    field.lay([4, 4], [9, 4], **ROOM)
    assert [row.out_of_sight for row in field.view(MEI).combatants] == [False, True]
    assert field.panel(MEI).acting.targets == ()
    with refused("no_sight"):
        shoot(field)


def test_without_its_board_an_encounter_plays_as_before(field):
    field.lay([4, 4], [9, 4], **ROOM)
    field.do("remove_board")
    assert "success" in field.do("attack", field.me, target=field.foe, stat="PHY", damage="1")
    with refused("no_board"):
        field.move(3, 4)


class Film(Field):
    """Speed 11, and a pistol with steps of 5 m."""

    def __init__(self):
        super().__init__("infinity")

    def armed(self, by=None, npc=False):
        pistol = {"name": "pistol", "form": "gun", "damage": 2, "range": 5}
        sheet = {"attributes": {"strength": 3, "dexterity": 3}, "skills": {"firearms": 3}, "weapons": [pistol]}
        return self.make(sheet, npc=npc, **({"by": by} if by else {}))


def test_infinity_counts_range_steps_and_takes_dice_for_cover_and_darkness():
    film = Film()
    film.lay([0, 0], [5, 0])
    plain = sum(film.terms().values())
    film.do("put", film.foe, cell=[11, 0])
    assert sum(film.terms().values()) == plain - 4
    assert sum(film.terms(range_steps=2).values()) == plain - 4
    film.do("paint", layer="cover", cell=[10, 0])
    film.do("edit_board", dark=True)
    assert sum(film.terms().values()) == plain - 8
    film.do("edit_board", metres=10)
    with refused("beyond_range"):
        shoot(film)


def test_infinity_trades_the_standard_action_for_a_second_move_only_when_told_to():
    film = Film()
    film.lay([0, 0], [29, 9])
    speed = film.panel().acting.speed
    assert film.move(speed - 1, 0) == speed - 1
    with refused("no_way"):
        film.move(speed + 1, 0)
    assert film.preview("move", film.me, to=[speed + 1, 0]).needs == {"trade": True}
    film.move(speed + 1, 0, trade=True)
    acting = film.panel().acting
    assert (acting.left["standard"], acting.metres_left) == (False, speed - 1)


def test_a_door_is_a_swift_action_in_infinity():
    film = Film()
    film.lay([4, 4], [9, 4], **ROOM)
    film.do("door", film.me, by=MEI, door=0)
    assert film.panel().acting.left == {"standard": True, "move": True, "swift": False}
