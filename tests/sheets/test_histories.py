"""A ledger and a record of growth are kept whole, however long they grow."""

import json

import pytest

from campaigns.upkeep import deletion
from core.models import Campaign, Record
from rules.core import histories
from tests.cast import Cast, at

LINES = [{"name": f"第{number}筆", "gained": "1"} for number in range(400)]


@pytest.fixture
def team(db):
    return Cast("infinity")


@pytest.fixture
def veteran(team):
    """Returns a character whose ledger has 401 lines. The last of them began a new volume."""
    hero = team.make({"ledger": {"lines": LINES}, "points": 5}, team.mei)
    [rope] = team.gm.post(f"{team.campaign}catalogue/", text="繩\n價格：5分")["entries"]
    team.mei.do(at(hero), "buy_entry", entry=rope["id"])
    return hero


def ledger_of(person, character):
    return [line["name"] for line in person.get(at(character))["sheet"]["ledger"]["lines"]]


WHOLE = [*(line["name"] for line in LINES), "繩"]


def test_the_ledger_is_whole_though_the_character_stores_only_its_end(team, veteran):
    assert ledger_of(team.mei, veteran) == WHOLE
    assert "第0筆" not in Record.objects.get(key=veteran).state


def test_undo_and_redo_move_no_line(team, veteran):
    undone = team.undo(team.mei)["revision"]
    assert ledger_of(team.mei, veteran) == WHOLE[:-1]
    team.undo(team.mei, revision=undone)
    assert ledger_of(team.mei, veteran) == WHOLE


def test_the_dialog_pages_back_to_the_first_line(team, veteran):
    pages = [team.mei.page(f"{at(veteran)}history/ledger/?back={back}") for back in range(4)]
    assert [sum(page.count(f">{name}<") for page in pages) for name in WHOLE] == [1] * len(WHOLE)
    assert ["Older lines" in page for page in pages] == [True, True, True, False]
    assert team.mei.browser.get(f"/{at(veteran)}history/ledger/?back=4").status_code == 404


def test_the_ledger_of_a_closed_sheet_is_kept_from_players(team):
    foe = team.make({"ledger": {"lines": LINES}}, npc=True)
    team.gm.do(at(foe), "expose", exposure="seen")
    assert team.jun.browser.get(f"/{at(foe)}history/ledger/?back=1").status_code in (403, 404)
    assert "第0筆" not in str(team.jun.get(at(foe)))


def test_an_edit_of_the_sheet_keeps_the_ledger(team, veteran):
    team.mei.patch(at(veteran), sheet={"points": 7})
    team.mei.patch(at(veteran), sheet=team.mei.get(at(veteran))["sheet"])
    assert ledger_of(team.mei, veteran) == WHOLE


def test_a_copy_has_the_whole_ledger(team, veteran):
    assert ledger_of(team.gm, team.gm.do(at(veteran), "copy")["character"]) == WHOLE


def erase(team, character):
    team.gm.do(at(character), "archive")
    team.gm.post(f"{team.campaign}bin/", kind="character", id=character)
    deletion.erase_character(Campaign.objects.get(id=team.id), character)


def test_old_lines_are_erased_with_the_last_character_that_has_them(team, veteran):
    copy = team.gm.do(at(veteran), "copy")["character"]
    erase(team, veteran)
    assert ledger_of(team.gm, copy) == WHOLE
    erase(team, copy)
    assert "第0筆" not in str(team.state())


def test_the_ledger_goes_whole_from_the_vault_to_a_table(team):
    own = team.mei.post("vault/", system="infinity", name="小蘭", sheet={"ledger": {"lines": LINES}})["id"]
    seated = team.mei.post(f"vault/{own}/bring/", campaign=team.id)["character"]
    assert ledger_of(team.mei, seated) == WHOLE[:-1]


def test_the_characters_file_has_the_whole_ledger(team, veteran):
    file = team.mei.request("get", f"{at(veteran)}export/json/").getvalue()
    assert len(json.loads(file)["character"]["sheet"]["ledger"]["lines"]) == len(WHOLE)


def test_the_campaigns_file_has_the_whole_ledger(team, veteran):
    file = team.gm.request("get", f"{team.campaign}export/").getvalue()
    copy = team.gm.upload("campaigns/import/", file).json()["id"]
    [twin] = team.gm.get(f"campaigns/{copy}/characters/")["results"]
    assert ledger_of(team.gm, twin["id"]) == WHOLE


def test_the_first_record_of_growth_outlasts_many_more(cast, monkeypatch):
    monkeypatch.setattr(histories, "LINES_IN_A_VOLUME", 2)
    monkeypatch.setattr(histories, "MOST_RECENT_LINES", 4)
    hero = cast.hero(cast.mei)
    for number in range(5):
        cast.gm.do(at(hero), "improve", reason=f"第{number}課")
    assert "Older lines" in cast.mei.page(at(hero))
    assert "第0課" in cast.mei.page(f"{at(hero)}history/growth/?back=1")
    file = json.loads(cast.mei.request("get", f"{at(hero)}export/json/").getvalue())
    assert [line["reason"] for line in file["character"]["growth"]] == [f"第{number}課" for number in range(5)]
