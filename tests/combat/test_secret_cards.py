"""Cards that are played in secret stay secret among the discards."""

import pytest

from tests.cast import Cast, at
from tests.swapping import played_both_ways


@pytest.fixture
def cast(db):
    return Cast("arcana")


def answer(cast, character, card, private):
    cast.gm.do(f"{cast.campaign}cards/", "deal", character=character, main=[card])
    cast.gm.do(cast.campaign, "call_check", skill="acting", values=[7], characters=[character], private=private)
    cast.jun.do(at(character), "answer_call", main=[card])


def discards(cast, person):
    return person.get(f"{cast.campaign}cards/")["discard"]


def a_private_check_and_a_hidden_hand(cast, hero, other, secret):
    answer(cast, other, ["cups-2", "coins-9"][secret], private=True)
    ghost = cast.foe("Ghost")
    cast.gm.do(f"{cast.campaign}cards/", "deal", character=ghost, main=[["cups-8", "swords-3"][secret]])
    cast.gm.do(f"{cast.campaign}cards/", "discard", character=ghost)
    return [ghost]


def test_which_card_was_played_in_secret_changes_nothing_for_another_player(db, monkeypatch):
    assert played_both_ways(monkeypatch, "arcana", [a_private_check_and_a_hidden_hand], ["mei"])["mei"] == []


def test_a_private_checks_cards_lie_face_down_for_the_others_until_the_shuffle(cast):
    hero = cast.hero(cast.jun)
    answer(cast, hero, "cups-3", private=False)
    answer(cast, hero, "cups-2", private=True)
    assert discards(cast, cast.mei) == ["cups-3", None]
    assert discards(cast, cast.jun) == discards(cast, cast.gm) == ["cups-3", "cups-2"]
    cast.gm.do(f"{cast.campaign}cards/", "reshuffle")
    answer(cast, hero, "cups-2", private=False)
    assert discards(cast, cast.mei) == ["cups-2"]


def test_the_log_tells_a_count_of_values_from_a_value(cast):
    answer(cast, cast.hero(cast.jun), "cups-3", private=False)
    assert "阿明 (Acting) faces the GM's values (1 in all)" in cast.said(cast.jun)


def test_a_long_skill_and_its_field_are_shown_whole_after_a_contest(cast):
    long_name = dict.fromkeys(("en", "hant", "hans"), "s" * 480)
    cast.gm.patch(f"{cast.campaign}ruleset/", skills={"art": {"name": long_name}})
    hero, cards = cast.hero(cast.jun), f"{cast.campaign}cards/"
    field = cast.gm.do(at(hero), "add_row", rows="fields", values={"name": "f" * 80, "skill": "art"})["row"]
    cast.gm.do(cards, "contest", active={"character": hero, "skill": field}, passive={"values": [7]})
    cast.gm.do(cards, "play", character=hero)
    cast.gm.do(cards, "resolve")
    shown = str(cast.mei.get(cards)["last"]["active"]["skill"])
    assert "s" * 480 in shown
    assert "f" * 80 in shown
