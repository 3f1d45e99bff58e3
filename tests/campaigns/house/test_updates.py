"""The edit of a weapon, armour or ability in the library is offered to those who hold it."""

import json

import pytest

from core.models import Campaign
from tests.cast import Cast, at


def edit(cast, library="weapons", key="revolver", **values):
    cast.gm.patch(f"{cast.campaign}ruleset/", **{library: {key: values}})


def offered(person, character):
    return person.get(f"{at(character)}updates/")["results"]


def held(cast, character, library="weapons"):
    return cast.gm.get(at(character))["sheet"][library][-1]


def give(cast, character, library="weapons", key="revolver", **values):
    """Adds a copy that notes nothing of its entry, as creation and every earlier release do."""
    entry = cast.gm.get(f"{cast.campaign}ruleset/")[library][key]
    return cast.gm.do(at(character), "add_row", rows=library, values=entry | values)["row"]


def answer(person, character, **fields):
    (update,) = offered(person, character)
    person.do(at(character), "take_update", row=update["row"], entry=update["entry"], **fields)


def test_an_update_keeps_what_the_holder_changed_and_can_be_undone(cast):
    hero = cast.hero(cast.mei)
    row = give(cast, hero)
    cast.mei.do(at(hero), "edit_row", rows="weapons", row=row, values={"name": "Betsy", "range": 77, "fired": 2})
    before = held(cast, hero)
    change = {"name": "Pistol", "damage": "1d2", "range": 3}
    (holder,) = cast.gm.post(f"{cast.campaign}ruleset/preview/", weapons={"revolver": change})["offered"]
    edit(cast, **change)

    assert holder["updates"] == offered(cast.mei, hero)
    assert [line["en"] for line in holder["updates"][0]["changes"]] == [f"Damage {before['damage']} → 1d2"]
    assert ("Betsy" in str(cast.log(cast.mei)[-1]), "Betsy" in str(cast.log(cast.jun)[-1])) == (True, False)
    assert (offered(cast.jun, hero), held(cast, hero)) == ([], before)
    answer(cast.mei, hero)
    after = held(cast, hero)
    assert [after[field] for field in ("name", "damage", "range", "fired")] == ["Betsy", "1d2", 77, 2]
    assert offered(cast.mei, hero) == []
    cast.undo(cast.mei)
    assert (held(cast, hero), len(offered(cast.mei, hero))) == (before, 1)


def test_a_declined_edit_returns_with_the_next_and_a_stale_answer_is_refused(cast):
    hero = cast.hero(cast.mei)
    row = give(cast, hero)
    edit(cast, damage="1d2")
    (seen,) = offered(cast.mei, hero)
    answer(cast.mei, hero, accept=False)
    assert offered(cast.mei, hero) == []
    edit(cast, range=3)
    assert len(offered(cast.mei, hero)[0]["changes"]) == 2
    stale = {"type": "take_update", "row": row, "entry": "revolver", "edition": seen["edition"]}
    assert cast.mei.request("post", f"{at(hero)}commands/", stale).json()["code"] == "ware_changed"


def test_undoing_an_edit_takes_its_offer_away_and_a_pack_has_no_old_editions(cast):
    hero = cast.hero(cast.mei)
    give(cast, hero)
    pack = cast.gm.get(f"{cast.campaign}house-rules/")
    edit(cast, damage="1d2")
    cast.undo()
    assert "former" not in cast.mei.get(f"{cast.campaign}ruleset/")
    assert (offered(cast.mei, hero), cast.gm.get(f"{cast.campaign}house-rules/")) == ([], pack)


def test_the_gm_updates_the_npcs_and_then_everyone_but_those_who_declined(cast):
    hero, stubborn, foe = cast.hero(cast.mei), cast.hero(cast.jun, name="Jun"), cast.foe("Lurker")
    for character in (hero, stubborn, foe):
        give(cast, character)
    usual = held(cast, hero)["damage"]
    edit(cast, damage="1d2")
    answer(cast.jun, stubborn, accept=False)
    library = f"{cast.campaign}library/weapons/"
    assert ("Lurker" in cast.gm.page(library), "Lurker" in cast.mei.page(library)) == (True, False)

    command = {"library": "weapons", "entry": "revolver"}
    assert (
        cast.mei.request("post", f"{cast.campaign}commands/", {"type": "update_holders", **command}).status_code == 403
    )
    assert cast.gm.do(cast.campaign, "update_holders", **command, npcs_only=True)["characters"] == [foe]
    assert cast.gm.do(cast.campaign, "update_holders", **command)["characters"] == [hero]
    assert [held(cast, each)["damage"] for each in (hero, stubborn, foe)] == ["1d2", usual, "1d2"]
    assert "update_applied" in str(cast.log(cast.mei)[-1])
    assert "Lurker" not in str(cast.log(cast.mei))
    cast.undo()
    assert held(cast, hero)["damage"] == usual


def test_what_an_earlier_release_stored_is_matched_by_name_or_by_values(cast):
    named, renamed, unrelated = (cast.hero(cast.mei, name=name) for name in "ABC")
    give(cast, named, name="蒸氣轉輪銃", range=77)
    give(cast, renamed, name="Betsy")
    cast.gm.do(at(unrelated), "add_row", rows="weapons", values={"name": "Bite", "damage": "1d6"})
    # An earlier release saved an edit without remembering what the entry was before.
    rules = {"weapons": {"revolver": {"damage": "1d2", "range": 3}}}
    Campaign.objects.update(house_rules=json.dumps(rules))
    counts = [[len(update["changes"]) for update in offered(cast.mei, each)] for each in (named, renamed, unrelated)]
    assert counts == [[1], [2], []]


@pytest.mark.parametrize(
    ("system", "library", "own", "change"),
    [
        ("alpha", "armour", {"worn": False}, {"protection": 9}),
        ("infinity", "armour", {"worn": False}, {"defence": 9}),
        ("infinity", "weapons", {"fired": 2}, {"damage": 9}),
        ("arcana", "abilities", {"times_used": 1}, {"uses": 9}),
    ],
)
def test_every_game_offers_the_edits_of_an_added_entry(db, system, library, own, change):
    cast = Cast(system)
    hero = cast.hero(cast.mei) if system == "alpha" else cast.make({}, cast.mei)
    edit(cast, library, "odd", name="Odd")
    cast.mei.do(at(hero), "add_row", rows=library, template="odd", values=own | {"name": "Mine"})
    edit(cast, library, "odd", **change)
    assert "take_update" in cast.mei.page(at(hero))
    answer(cast.mei, hero)
    assert held(cast, hero, library).items() >= (own | change | {"name": "Mine"}).items()


@pytest.mark.parametrize("place", ["party", "archive", "stash", "library"])
def test_of_many_editions_only_the_latest_and_those_that_somebody_holds_are_kept(cast, place):
    hero = cast.hero(cast.mei)
    edit(cast, range=41)
    if place == "library":
        revolver = cast.gm.get(f"{cast.campaign}ruleset/")["weapons"]["revolver"]
        edit(cast, "foes", "rat", sheet={"weapons": [revolver]})
    else:
        row = give(cast, hero)
    if place == "archive":
        cast.gm.do(at(hero), "archive")
    if place == "stash":
        cast.gm.do(f"{cast.campaign}stash/", "deposit", character=hero, row=row)
    for metres in range(42, 50):
        edit(cast, range=metres)
    editions = json.loads(Campaign.objects.get().house_rules_now)["former"]["weapons"]["revolver"]
    # The game's own edition is left aside, since one of its foes holds it.
    assert [edition["range"] for edition in editions if edition["range"] > 40] == [41, 46, 47, 48]
