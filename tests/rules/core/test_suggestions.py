"""The characters that "Make one for me" gives, and what each choice says of itself."""

import pytest

from rules.games.alpha.effects import STATS
from rules.registry import GAMES
from tests.rules.table import Table, refused


def suggested(table, language="en", **choices):
    draft = table.game.draft_type().edited(choices, table.ruleset)
    return draft.suggested(table.play(), language)


def without(system, *libraries, but=()):
    ruleset = GAMES[system].ruleset({})
    return {name: {key: None for key in getattr(ruleset, name) if key not in but} for name in libraries}


ONE_ODD_ARCHETYPE = without("alpha", "archetypes", but=["serpent"])
ONE_ODD_ARCHETYPE["archetypes"]["serpent"] = {
    "choice": {"among": ["PHY"], "dice": "1d2"},
    "shifts": {"among": ["PHY", "PHY", "AGI", "VIT", "MND"], "amounts": [-9, 9, 0, 1]},
}
HOUSE_RULES = [
    ("alpha", {}),
    ("alpha", without("alpha", "weapons", "armour")),
    ("alpha", ONE_ODD_ARCHETYPE),
    ("alpha", {"dice": dict.fromkeys(STATS, "1")}),
    ("infinity", {}),
    ("infinity", without("infinity", "weapons", "armour")),
    ("infinity", without("infinity", "weapons", "armour", but=["bow", "shield"])),
    ("arcana", {}),
    ("arcana", without("arcana", "races", "categories", "tendencies")),
    ("arcana", without("arcana", "skills", but=["academics"])),
    ("arcana", without("arcana", "skills", but=["law"]) | {"least_trait": 5}),
]


@pytest.mark.parametrize(("system", "house_rules"), HOUSE_RULES)
def test_a_suggestion_is_always_a_legal_character(system, house_rules):
    table = Table(system, **house_rules)
    for _ in range(30):
        draft = suggested(table)
        stored = table.game.draft_type.model_validate_json(draft.model_dump_json())
        assert stored.page(table.ruleset).missing is None
        assert table.make(stored.finished(table.ruleset).model_dump(), name=stored.name)


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_the_seed_decides_a_suggestion_and_every_step_is_done(system):
    table = Table(system, seed=7)
    draft = suggested(table)
    assert draft == suggested(Table(system, seed=7)) != suggested(Table(system, seed=8))
    assert all(step.done for step in draft.steps(table.ruleset))
    assert draft.suggested(table.play(), "en") == draft
    assert draft.name.isascii()
    assert not suggested(table, "hant").name.isascii()


@pytest.mark.parametrize(
    "choices",
    [{}, {"attributes": {"presence": 5}, "skills": {"crafts": 3, "politics": 3}, "feats": {"2": {"name": "x"}}}],
)
def test_a_suggestion_spends_every_point_and_no_more(choices):
    table = Table("infinity")
    for _ in range(60):
        draft = suggested(table, **choices)
        page = draft.page(table.ruleset)
        assert (page.warnings, page.unspent) == ((), ())
        assert draft.attributes.presence >= choices.get("attributes", {}).get("presence", 1)


def test_a_suggestion_keeps_the_players_choices_and_puts_a_loss_where_it_hurts_least():
    table = Table("alpha")
    for _ in range(20):
        draft = suggested(table, name="伊", archetype="hunter", picked="DEX", armour="plate")
        assert (draft.name, draft.archetype, draft.picked, draft.armour) == ("伊", "hunter", "DEX", "plate")
        assert draft.rolls[draft.shifted["0"]].total >= draft.rolls[draft.shifted["1"]].total
        scores = draft.scores(table.ruleset)
        assert scores[table.ruleset.weapons[draft.weapon].stat] == max(scores["PHY"], scores["DEX"])


def test_dice_that_fit_no_sheet_are_refused():
    with refused("scores_out_of_range"):
        suggested(Table("alpha", dice={"BLESS": "1d6+1000"}))


def page_of(system, **choices):
    return GAMES[system].draft_type(**choices).page(GAMES[system].ruleset({}))


def told(options, key):
    option = next(option for option in options if option.id == key)
    return [fact.en for fact in option.facts], {change.name.en: change.by for change in option.changes}


def test_an_archetype_and_a_weapon_show_their_numbers():
    page = page_of("alpha", method="paper", typed=dict.fromkeys(STATS, 12))
    dice, changes = told(page.archetype_options, "labourer")
    assert ("Vitality 2D6+18" in dice, changes["HP"]) == (True, 11)
    assert told(page.weapons, "rifle")[0] == ["Damage 2D6+1", "Dexterity +4 to hit", "range 30 m", "Shots: 3"]
    assert told(page.armours, "plate")[1] == {"Armour": 3}


def test_a_dot_says_what_it_would_add():
    dexterity = page_of("infinity", attributes={"perception": 2}).attributes[0].dots[1]
    assert {change.name.en for change in dexterity.next_dot} >= {"Defence", "Initiative", "Speed"}
    dexterity = page_of("infinity").attributes[0].dots[1]
    assert "Defence" not in {change.name.en for change in dexterity.next_dot}


def test_an_origin_shows_the_traits_that_it_would_give_beside_the_others():
    detective = page_of("arcana", race="changeling", category="medium").origins["category"][0]
    assert [(change.name.en, change.by, change.to) for change in detective.changes] == [
        ("Reason", 2, 3),
        ("Sense", 1, 4),
    ]
