"""House rules that could not be used are refused, and those that are accepted can be shown."""

import json

import pytest
from pydantic import ValidationError

from core.models import Campaign
from rules.registry import GAMES
from tests.campaigns.house.test_house_rules import Filled
from tests.cast import STATS, Cast, at
from tests.sheets.test_pages import crawl


def ability(rolls):
    return {"abilities": {"new": {"name": "吼", "rolls": rolls}}}


def gauge(name, **numbers):
    return {"own_values": {"new": {"name": name, **numbers}}}


def refusal(person, method, path, body):
    reply = person.request(method, path, body)
    return reply.status_code, reply.json().get("field")


@pytest.mark.parametrize(
    ("system", "change", "field"),
    [
        ("alpha", ability("hello there"), "abilities.new.rolls"),
        ("alpha", ability("1d20+{nothing}"), "abilities.new.rolls"),
        ("alpha", ability("/check 4"), "abilities.new.rolls"),
        ("alpha", ability("2000d6"), "abilities.new.rolls"),
        ("arcana", ability("/check Investigation"), "abilities.new.rolls"),
        (
            "alpha",
            {"foes": {"rat": {"sheet": {"abilities": [{"name": "咬", "rolls": "bite"}]}}}},
            "foes.rat.sheet.abilities.0.rolls",
        ),
        ("alpha", gauge("HP"), "own_values.new.name"),
        ("alpha", gauge("ｈｐ"), "own_values.new.name"),
        ("alpha", gauge("压力"), "own_values.new.name"),
        ("alpha", gauge("敏捷", shown_as="own_number"), "own_values.new.name"),
        ("infinity", gauge("HP"), "own_values.new.name"),
        ("infinity", gauge("魔力"), "own_values.new.name"),
        ("arcana", gauge("Investigation"), "own_values.new.name"),
        ("arcana", {"skills": {"new": {"name": "debate", "trait": "will"}}}, "skills.new.name"),
        ("alpha", {"own_values": {"a": {"name": "飽食"}, "b": {"name": "饱食"}}}, "own_values.b.name"),
        ("alpha", gauge("飽食", starts_at=11), "own_values.new.starts_at"),
        ("alpha", gauge("飽食", starts_at=-1), "own_values.new.starts_at"),
        ("alpha", gauge("飽食", up_to=0), "own_values.new.up_to"),
    ],
)
def test_what_would_be_unusable_or_ambiguous_is_refused_by_its_field(db, system, change, field):
    cast = Cast(system)
    path = f"{cast.campaign}ruleset/"
    before = cast.gm.get(path)
    assert refusal(cast.gm, "patch", path, change) == (400, field)
    assert cast.gm.get(path) == before


def test_rolls_and_numbers_that_can_be_used_are_accepted(cast):
    rolls = ["2d6+1 火焰", "/check 敏捷 4", "1d20/{飽食}", "S1d100<={luck}", "choice[北,南]"]
    abilities = {f"a{number}": {"name": "吼", "rolls": text} for number, text in enumerate(rolls)}
    own_values = {"food": {"name": "飽食"}, "debt": {"name": "債", "shown_as": "own_number", "starts_at": -50}}
    saved = cast.gm.patch(f"{cast.campaign}ruleset/", abilities=abilities, own_values=own_values)
    assert [saved["abilities"][key]["rolls"] for key in abilities] == rolls


@pytest.mark.parametrize("system", ["alpha", "arcana"])
def test_a_roll_that_is_written_on_a_sheet_is_checked_too(db, system):
    cast = Cast(system)
    hero = at(cast.hero(cast.mei))
    command = {"type": "add_row", "rows": "abilities", "values": {"name": "吼", "rolls": "hello there"}}
    assert refusal(cast.mei, "post", f"{hero}commands/", command) == (400, "sheet.abilities.0.rolls")
    cast.mei.do(hero, "add_row", rows="abilities", values={"name": "吼", "rolls": "2d6"})


def test_faulty_rules_that_are_already_stored_open_and_block_no_other_edit(cast):
    faulty = ability("hello there") | {"own_values": {"a": {"name": "HP", "starts_at": 99}, "b": {"name": "HP"}}}
    Campaign.objects.filter(id=cast.id).update(house_rules=json.dumps(faulty))
    cast.mei.do(at(cast.hero(cast.mei)), "add_row", rows="abilities", template="new")
    cast.gm.patch(f"{cast.campaign}ruleset/", abilities={"new": {"uses": 2}}, own_values={"b": {"up_to": 5}})
    assert "hello there" in cast.mei.page(f"{cast.campaign}library/abilities/")
    other = Cast()
    other.gm.post(f"{other.campaign}house-rules/", format=2, system="alpha", rules=faulty)
    assert other.gm.get(f"{other.campaign}ruleset/")["abilities"]["new"]["rolls"] == "hello there"


def test_an_archetype_keeps_a_removed_ability_until_that_is_reset(cast):
    cast.gm.patch(f"{cast.campaign}ruleset/", abilities={"flight": None})
    assert "Starts with Climbing, Uncanny" in cast.mei.page(f"{cast.campaign}library/archetypes/")
    form = f"{cast.campaign}library/archetypes/sparrow/"
    assert cast.gm.submit(form, Filled(cast.gm.page(form)).fields).content == b"Nothing has changed."


def every_other_entry(ruleset, first):
    """A patch that takes half of each library out, so that the other half is left to refer to it."""
    patch = {section: dict.fromkeys(list(ruleset.library(section))[first::2]) for section in ruleset.libraries()}
    if "trait" in ruleset.references():
        # Arcana needs four traits, and one for each skill.
        trait = list(ruleset.traits)[first]
        patch["traits"] = {trait: None}
        patch["skills"] |= {key: None for key, skill in ruleset.skills.items() if skill.trait == trait}
    return patch


def demo_of(cast, system):
    key = cast.gm.post("campaigns/", system=system, demo=True)["id"]
    cast.mei.post(f"invites/{cast.gm.post(f'campaigns/{key}/invites/', role='player')['code']}/accept/")
    cast.mei.do(at(cast.gm.get(f"campaigns/{key}/characters/")["results"][0]["id"]), "claim")
    return key


def open_everything(cast, key, ruleset):
    for person in (cast.gm, cast.mei):
        opened = crawl(person, key)
        assert f"/campaigns/{key}/library/effects/" in opened
    entries = cast.gm.get(f"campaigns/{key}/ruleset/")
    for section in ruleset.libraries():
        for entry in list(entries[section])[-2:]:
            cast.gm.page(f"campaigns/{key}/library/{section}/{entry}/")


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("system", GAMES)
def test_every_page_opens_when_entries_that_others_refer_to_are_removed(cast, system, first):
    key, starter = demo_of(cast, system), GAMES[system].starter_ruleset
    cast.gm.patch(f"campaigns/{key}/ruleset/", **every_other_entry(starter, first))
    open_everything(cast, key, starter)


EXTREMES = {
    "largest": {int: [1_000_000, 999, 99, 20, 9], str: ["長" * 2000, "長" * 500, "長" * 80, "100d1000"]},
    "smallest": {int: [-1_000_000, -99, 0, 1], str: ["", "0", "unknown"]},
}


def leaves(value):
    """Each number and text within a dumped model, as the dict or list that holds it and its key there."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(child, dict | list) and "hant" not in child:
            yield from leaves(child)
        elif not isinstance(child, bool) and key not in ("id", "rolls", "trait"):
            yield value, key


def stretched(model, extremes):
    """The model's dump, with each value in turn replaced by the first extreme that the model accepts."""
    dump = model.model_dump(mode="json")
    for holder, key in list(leaves(dump)):
        original = holder[key]
        for extreme in [*extremes[int if isinstance(original, int | None) else str], original]:
            holder[key] = extreme
            try:
                model.model_validate(dump)
            except ValidationError:
                continue
            break
    return dump


@pytest.mark.parametrize("extreme", EXTREMES)
@pytest.mark.parametrize("system", GAMES)
def test_every_page_opens_when_the_library_holds_the_most_extreme_values(cast, system, extreme):
    key, starter = demo_of(cast, system), GAMES[system].starter_ruleset
    patch = {}
    for section, value in starter:
        if section in starter.libraries():
            patch[section] = {name: stretched(entry, EXTREMES[extreme]) for name, entry in value.items()}
        elif hasattr(value, "model_dump"):
            patch[section] = stretched(value, EXTREMES[extreme])
    named = [entry for section in starter.named_in_chat for entry in patch[section].values()]
    for number, entry in enumerate(named):
        entry["name"] = f"{number:02}{entry['name']}"[:80]
    cast.gm.patch(f"campaigns/{key}/ruleset/", **patch)
    open_everything(cast, key, starter)


def test_dice_that_roll_past_a_score_leave_the_draft_open():
    ruleset = GAMES["alpha"].ruleset({"dice": {"PHY": "1d6+1000"}})
    rolls = {stat: {"total": score, "success": None, "dice": []} for stat, score in (STATS | {"PHY": 1003}).items()}
    draft = GAMES["alpha"].draft_type(archetype="scholar", rolls=rolls)
    assert "999" in draft.page(ruleset).missing.en


def test_a_draft_whose_archetype_is_removed_asks_for_another():
    rolls = {stat: {"total": score, "success": None, "dice": []} for stat, score in STATS.items()}
    draft = GAMES["alpha"].draft_type(archetype="scholar", rolls=rolls)
    assert draft.missing(GAMES["alpha"].ruleset({"archetypes": {"scholar": None}})) == "choose_archetype"


@pytest.mark.parametrize(
    ("section", "summary", "form_label"),
    [
        ("archetypes", "One of Physique, Dexterity rolls 2d6+15 · Then assigns -6, -3 among Reason", "between commas"),
        ("abilities", "Rolls /check SOC 4", "as typed in chat"),
        ("locations", "On a median of 16 or more · Arm wound · Dexterity −3", "Name Arm wound"),
        ("effects", "Attack −2 · Attacks on them +2 · Visible to players", "even on a foe"),
    ],
)
def test_a_library_summary_says_what_an_entry_does_without_the_forms_labels(cast, section, summary, form_label):
    page = cast.mei.page(f"{cast.campaign}library/{section}/")
    assert summary in page
    assert form_label not in page


@pytest.mark.parametrize(
    ("system", "section", "summary"),
    [
        ("alpha", "weapons", "Holds 1 · Reloads with a main action"),
        ("infinity", "weapons", "9-again · Gun"),
        ("infinity", "energies", "Maximum from Intelligence · Adds Perception"),
        ("infinity", "conditions", "Resisted with Resolve, Composure · Lowers Attack, Skills · Despairing when severe"),
        ("arcana", "skills", "Goes with Craft"),
    ],
)
def test_each_games_summaries_read_as_phrases(db, system, section, summary):
    cast = Cast(system)
    assert summary in cast.mei.page(f"{cast.campaign}library/{section}/")


def test_a_player_can_read_the_whole_of_a_long_entry(cast):
    cast.gm.patch(f"{cast.campaign}ruleset/", abilities={"flight": {"text": "飛" * 1999 + "完"}})
    assert "飛完" in cast.mei.page(f"{cast.campaign}library/abilities/")
