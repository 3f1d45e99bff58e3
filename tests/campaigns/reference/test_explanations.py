"""The rules follow the campaign's house rules, and tell no secret."""

import pytest
from django.test import Client

from tests.cast import Cast, at

HOUSE_MARK = 'class="tag house"'
UNKNOWN = "No explanation yet"


def explained(cast, term, character="", by=None):
    return (by or cast.mei).page(f"{cast.campaign}explain/?term={term}&character={character}")


def look_up(cast, text=""):
    return cast.mei.get(f"{cast.campaign}rules/?q={text}")["results"]


def test_numbers_follow_the_house_rules_everywhere(cast):
    assert HOUSE_MARK not in explained(cast, "black_blood")
    cast.gm.patch(f"{cast.campaign}ruleset/", survival={"dose": "2d8+1"}, stances={"assault": {"attack": 7}})
    assert "2d8+1" in explained(cast, "black_blood")
    assert HOUSE_MARK in explained(cast, "black_blood")
    assert "2d8+1" in cast.mei.page(f"{cast.campaign}reference/?topic=survive-the-day")
    assert "Attack +7" in explained(cast, "assault")
    assert "Attack +7" in look_up(cast, "assault")[0]["summary"]
    assert '<td data-label="Description">Attack +7' in cast.mei.page(f"{cast.campaign}reference/?topic=attack")


def test_an_entry_that_the_gm_adds_is_explained_and_its_text_is_not_markup(cast):
    name = "<b>Mad</b> | {{dice.PHY}} [x](term:HP)"
    cast.gm.patch(f"{cast.campaign}ruleset/", archetypes={"mad": {"name": name, "concept": "Howls at the moon."}})
    explanation = explained(cast, "archetypes.mad")
    assert "Howls at the moon." in explanation
    assert HOUSE_MARK in explanation
    page = cast.mei.page(f"{cast.campaign}reference/?topic=choose-an-archetype")
    assert ">&lt;b&gt;Mad&lt;/b&gt; | {{dice.PHY}} [x](term:HP)</td>" in page


def test_a_chapter_that_is_off_says_so(db):
    cast = Cast("infinity")
    assert "leaves this rule to the GM" not in explained(cast, "gene_lock")
    cast.gm.patch(f"{cast.campaign}ruleset/", chapters={"genes": False})
    assert "leaves this rule to the GM" in explained(cast, "gene_lock")
    assert "leaves this rule to the GM" in cast.mei.page(f"{cast.campaign}reference/?topic=open-the-gene-lock")


def test_the_working_says_why(cast):
    hero = cast.hero(cast.mei, INS=21, RSN=14)
    why = "Foresight is Instinct 21, as Reason 14 is no higher."
    assert why in explained(cast, "FRS", hero)
    assert "declares a stance first" in explained(cast, "FRS", hero)


@pytest.mark.parametrize(
    ("system", "sheet", "term", "told"),
    [
        ("infinity", {"skills": {"brawl": 3}}, "brawl", "Dice that it adds to a pool: 3."),
        ("arcana", {"skills": {"law": 2}}, "skills.law", "Each card counts as its rank +2."),
        ("arcana", {"skills": {"law": 2}}, "law", "Each card counts as its rank +2."),
    ],
)
def test_a_skill_has_its_working(db, system, sheet, term, told):
    cast = Cast(system)
    assert told in explained(cast, term, cast.make(sheet, cast.mei))


def test_a_sheet_that_a_player_may_not_read_is_answered_as_no_sheet(cast):
    foe = cast.foe("Lurker")
    stranger = Cast().foe("Stranger")
    assert "Lurker" in explained(cast, "HP", foe, by=cast.gm)
    assert "Stranger" not in explained(cast, "HP", stranger, by=cast.gm)
    for exposure in ("hidden", "seen"):
        cast.gm.do(at(foe), "expose", exposure=exposure)
        assert explained(cast, "HP", foe) == explained(cast, "HP", "nobody") == explained(cast, "HP", "%00")


def test_foes_and_the_true_history_are_nowhere_in_the_rules(cast):
    for term in ("foes.hound", "hound", "foes.nothing"):
        assert UNKNOWN in explained(cast, term)
    told = str(look_up(cast)) + cast.mei.page(f"{cast.campaign}reference/")
    assert "Fleshwork hound" not in told
    assert "lost a war" not in told
    assert "grown flesh" not in told
    for secret in ("Fleshwork", "demons war"):
        assert "do not mention" in cast.mei.page(f"{cast.campaign}reference/?q={secret}")


@pytest.mark.parametrize("term", ["", "nonsense", ".", "%00", "__class__.x", "x" * 3000])
def test_an_unknown_term_gets_a_kind_message(cast, term):
    assert UNKNOWN in explained(cast, term)


def test_something_that_is_in_no_library_is_explained_as_one_of_its_kind(cast):
    assert explained(cast, "weapons.home_made") == explained(cast, "weapons")


def test_a_visitor_gets_the_rules_of_a_new_campaign_and_no_link(db):
    answer = Client().get("/explain/?game=alpha&term=stances.assault").text
    assert "Attack +2" in answer
    assert "<a " not in answer
    assert UNKNOWN in Client().get("/explain/?game=chess&term=FRS").text


@pytest.mark.parametrize(
    ("text", "term"), [("black blood", "black_blood"), ("黑血", "black_blood"), ("预见", "FRS"), ("全速", "MOV")]
)
def test_searches_find_a_term_in_any_language(cast, text, term):
    hit = cast.mei.get(f"{cast.campaign}search/?q={text}")["results"][0]
    assert (hit["kind"], hit["id"]) == ("term", term)
    assert hit["title"] in cast.mei.page(hit["url"].lstrip("/"))
    assert look_up(cast, text)[0]["id"] == term


def test_a_vault_has_the_rules_too(cast):
    own = cast.mei.post(f"{at(cast.hero(cast.mei))}keep/")["id"]
    vault = f"campaigns/{cast.mei.get(at(own))['campaign']}/"
    assert f"/{vault}reference/" in cast.mei.page(at(own))
    assert "Take the middle die" in cast.mei.page(f"{vault}reference/")
    assert "Foresight is" in cast.mei.page(f"{vault}explain/?term=FRS&character={own}")


def test_a_name_that_looks_like_a_mark_stays_text(cast):
    cast.gm.patch(f"{cast.campaign}ruleset/", stances={"assault": {"name": "Guard [H] [R]"}})
    assert ">Guard [H] [R]</td>" in cast.mei.page(f"{cast.campaign}reference/?topic=attack")
