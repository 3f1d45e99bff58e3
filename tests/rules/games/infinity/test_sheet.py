import pytest

from rules.games.infinity.creation import InfinityDraft
from tests.rules.table import refused


def test_derived_values_past_five_dots(film):
    scores = {"strength": 3, "dexterity": 6, "stamina": 11, "perception": 7, "resolve": 6, "composure": 11}
    derived = film.derived(film.person(health=None, skills={"athletics": 2, "survival": 1}, **scores))
    assert (derived.health.max, derived.will, derived.willpower.max) == (19, 17, 20)
    assert (derived.initiative, derived.speed, derived.defence, derived.senses) == (19, 15, 8, 90)
    assert (derived.will_save, derived.reflex, derived.fortitude) == (18, 8, 12)


def test_every_breakdown_adds_up_to_its_value(film):
    hero = film.person("18B", dexterity=6, perception=6, sheet={"overrides": {"speed": 3}})
    film.do("add_effect", hero, name="x", adjust={"dexterity": 5, "speed": 1})
    for value in film.game.sheet.page(film[hero], film.ruleset).values:
        breakdown = film.game.sheet.explain(film[hero], film.ruleset, value.id)
        assert sum(term.value for term in breakdown.terms) == breakdown.total == value.value


@pytest.mark.parametrize(
    ("purchase", "fields", "price"),
    [
        ("buy_attribute", {"attribute": "strength"}, "600"),
        ("buy_attribute", {"attribute": "strength", "pay": "xp"}, "12XP"),
        ("buy_skill", {"skill": "science"}, "3XP"),
        ("buy_skill", {"skill": "drive"}, "1XP"),
        ("buy_skill", {"skill": "brawl"}, "6XP"),
        ("buy_specialty", {"name": "bikes", "skill": "drive"}, "3XP"),
        ("buy_feat", {"name": "tough"}, "9XP"),
        ("buy", {"name": "sword", "price": "D+500"}, "D+500"),
        ("trade_plots", {"rank": "D"}, "DDD"),
    ],
)
def test_a_purchase_costs_its_price_and_is_not_given_on_credit(film, purchase, fields, price):
    hero = film.person(strength=3, skills={"drive": 1, "brawl": 4}, sheet={"feats": [{"name": "tough", "level": 2}]})
    with refused("cannot_afford"):
        film.do(purchase, hero, **fields)
    film.do("award", hero, amount=price)
    assert film.do(purchase, hero, **fields) == {"price": price, "balance": "C" if price == "DDD" else "0"}


def test_point_buy_shows_its_budgets_and_warns_without_blocking(film):
    draft = InfinityDraft(attributes={"strength": 5, "intelligence": 3, "presence": 2}, skills={"brawl": 4})
    page = draft.page(film.ruleset)
    assert [(each.budget.spent, each.budget.allowed) for each in page.attributes] == [(5, 3), (2, 2), (1, 1)]
    assert (page.budgets["attributes"].spent, page.budgets["languages"].allowed) == (2, 6)
    assert len(page.warnings) == 1
    assert [each.en for each in page.unspent][:2] == ["Attributes: 1", "Skills: 16"]
    assert draft.finished(film.ruleset).skills == {"brawl": 4}
