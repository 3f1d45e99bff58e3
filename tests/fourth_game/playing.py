"""Plays Duel through the API and the pages. These tests need `tests.fourth_game.settings`."""

import html
import re

import pytest

from tests.cast import Cast, at


@pytest.fixture
def duel(db):
    """A fight in which it is the turn of Mei's fencer, against the GM's bandit."""
    cast = Cast("duel")
    cast.fencer = cast.hero(cast.mei, "Fencer")
    cast.bandit = cast.foe("Bandit")
    cast.start(cast.fencer, cast.bandit)
    return cast


def hit_points(cast, character_id):
    return cast.gm.get(at(character_id))["sheet"]["hp"]


def test_a_character_is_created_from_a_name_alone(db):
    cast = Cast("duel")
    assert "New character" in cast.mei.page(f"{cast.campaign}characters/new/")
    reply = cast.mei.submit(f"{cast.campaign}characters/new/", {"name": "Fencer", "_step": "finish"})
    sheet_page = cast.mei.page(reply["HX-Redirect"].lstrip("/"))
    assert "Hit points" in sheet_page
    assert "6/6" in sheet_page


def test_a_blow_is_struck_logged_and_undone(duel):
    duel.mei.do(duel.fight, "lunge", character=duel.fencer, target=duel.bandit, faces=[4])
    assert hit_points(duel, duel.bandit) == 2
    assert "lunges at" in duel.gm.page(f"{duel.campaign}table/")
    duel.undo()
    assert hit_points(duel, duel.bandit) == 6


def test_turns_and_rounds_pass_and_the_fallen_are_skipped(duel):
    duel.step("end_turn", character=duel.fencer)
    assert duel.gm.get(duel.fight)["active"] == duel.bandit
    duel.step("end_turn", character=duel.bandit)
    duel.step("next_round")
    duel.step("lunge", character=duel.fencer, target=duel.bandit, faces=[6])
    duel.step("end_turn", character=duel.fencer)
    fight = duel.gm.get(duel.fight)
    assert (fight["round"], fight["phase"]) == (2, "round_end")
    duel.step("finish")
    duel.step("close")


def test_initiative_is_rolled_by_the_games_rule(db):
    cast = Cast("duel")
    fencer = cast.hero(cast.mei)
    cast.prepare(fencer)
    cast.step("initiative", character=fencer, faces=[17])
    assert cast.gm.get(cast.fight)["combatants"][0]["initiative"] == 17


def test_the_table_offers_the_games_action_to_the_active_player_alone(duel):
    table = f"{duel.campaign}table/"
    assert "Lunge at Bandit" in duel.mei.page(table)
    assert "End the turn" in duel.mei.page(table)
    assert "Lunge at" not in duel.jun.page(table)
    assert "Waiting for the others." in duel.jun.page(table)


def test_a_hidden_foe_is_not_offered_as_a_target(duel):
    duel.step("join", character=duel.foe("Lurker"), side="foes", hidden=True)
    assert "Lunge at Lurker" in duel.gm.page(f"{duel.campaign}table/")
    assert "Lurker" not in duel.mei.page(f"{duel.campaign}table/")


def test_a_fight_is_shown_on_a_board(duel):
    duel.step("set_board", width=8, height=8)
    duel.step("put", character=duel.fencer, cell=[1, 1])
    assert "Lunge at Bandit" in duel.mei.page(f"{duel.campaign}table/")


def test_every_page_and_dialog_that_is_linked_opens(duel):
    duel.mei.do(at(duel.fencer), "add_row", rows="items", values={"name": "Rope"})
    waiting = [f"/{duel.campaign}"]
    opened = set()
    while waiting:
        path = waiting.pop()
        if path in opened:
            continue
        opened.add(path)
        reply = duel.gm.browser.get(path)
        assert reply.status_code < 400, path
        if reply.get("Content-Type", "").startswith("text/html"):
            links = re.findall(r'(?:href|hx-get)="(/(?:campaigns|characters|encounters)/[^"#]*)', reply.text)
            waiting += [html.unescape(link) for link in links]
    assert {f"/{at(duel.fencer)}", f"/{duel.campaign}table/"} <= opened


def test_the_game_is_offered_on_the_home_page_without_a_demo(duel):
    assert "/backdrops/wilds" in duel.gm.page("")
    home = duel.gm.page("new-campaign/")
    assert 'value="duel"' in home
    assert home.count("Play the demo") == 3
    assert duel.gm.refused("campaigns/", system="duel", demo=True)[1] == "no_demo"


def test_the_schema_lists_its_sheet_and_its_command(duel):
    schemas = duel.gm.get("schema/?format=json")["components"]["schemas"]
    assert "hp" in schemas["DuelSheet"]["properties"]
    assert "target" in schemas["Lunge"]["properties"]
