import pytest

from rules.errors import RuleError
from tests.rules.table import JUN, MEI, refused


@pytest.mark.parametrize(("paid_for", "cost", "track"), [(0, 0, "15P 5A"), (2, 400, "17P 3A")])
def test_b_and_l_are_free_and_each_a_is_paid_for(film, paid_for, cost, track):
    hero = film.person("3B 4L 5A", sheet={"points": 500})
    assert film.game.sheet.page(film[hero], film.ruleset).affordable == 2
    assert (film.do("repair", hero, A=paid_for)["cost"], film.track(hero)) == (cost, track)
    assert film[hero].sheet.points == 500 - cost


def test_someone_else_may_pay_from_their_own_points(film):
    payer, patient = film.person(by=MEI, sheet={"points": 500}), film.person("1A", by=JUN)
    with refused("not_yours"):
        film.do("repair", payer, by=JUN, patient=patient)
    film.do("repair", payer, by=MEI, patient=patient, A=9)
    assert (film[payer].sheet.points, film.track(patient)) == (300, "20P")


def test_a_bill_does_not_give_a_closed_sheet_away(film):
    payer, patient = film.person(by=MEI), film.person("1A", npc=True)
    film.do("expose", patient, exposure="seen")
    with refused("not_yours"):
        film.preview("repair", payer, by=MEI, patient=patient)


def test_attribute_damage_and_conditions_cost_as_much_as_an_a(film):
    sheet = {"points": 2000, "attribute_damage": {"strength": 2, "stamina": 1}}
    hero = film.person(health=None, sheet=sheet, strength=3, stamina=3)
    for condition in ("fear", "bleeding"):
        film.do("afflict", hero, condition=condition, points=2)
    assert film.do("repair", hero, attribute_damage=2, conditions=3)["cost"] == 1000
    assert (film[hero].sheet.attribute_damage, film.track(hero)) == ({"strength": 1}, "8P")
    assert [(row.kind, row.points) for row in film[hero].sheet.conditions] == [("fear", 1)]


def test_there_is_no_repair_in_a_fight_unless_the_gm_forces_it(film):
    hero = film.person("3B")
    film.start(hero)
    with refused("busy_fighting"):
        film.do("repair", hero)
    film.do("repair", hero, force=True)
    assert film.track(hero) == "20P"


@pytest.mark.parametrize(
    ("command", "fields"), [("recover", {"minutes": 1440}), ("repair", {}), ("regrow", {"limb": "x"})]
)
def test_forcing_a_recovery_raises_nobody_from_the_dead(film, command, fields):
    hero = film.person("20A", sheet={"points": 9000})
    with pytest.raises(RuleError) as caught:
        film.do(command, hero, force=True, **fields)
    assert (caught.value.code, caught.value.values.get("forceable")) == ("is_dead", None)


def test_a_player_cannot_edit_their_death_away(film):
    hero = film.person("20A", by=MEI)
    with refused("gm_only"):
        film.do("edit", hero, by=MEI, sheet={"dead": False})
