import pytest

from rules.games.arcana.cards import DECK, is_apocrypha
from tests.rules.games.arcana.conftest import CardTable
from tests.rules.table import JUN, MEI, refused

FIVE = "swords-1 swords-2 swords-3 swords-4 swords-5"


@pytest.mark.parametrize("seed", range(8))
def test_eight_full_deals_take_the_whole_deck_and_leave_every_apocrypha_in_a_main_hand(seed):
    cards = CardTable(seed)
    for _ in range(7):
        cards.make({})
    cards.do("deal_party")
    hands = cards.world.others["cards"].hands
    assert [(len(hand.main), len(hand.reserve)) for hand in hands] == [(5, 3)] * 8
    assert sum(is_apocrypha(card) for hand in hands for card in hand.main) == 4
    assert {card for hand in hands for card in hand.cards} == DECK.keys()
    with refused("deck_empty"):
        cards.do("deal_party")


def test_the_main_hand_refills_freely_and_the_reserve_once_a_time_unit(cards):
    cards.deal(cards.a, FIVE, "cups-1")
    with refused("no_room"):
        cards.do("draw", cards.a, MEI)
    cards.do("advance_time")
    cards.do("advance_time")
    cards.stack("cups-2")
    assert cards.do("draw", cards.a, MEI) == {"card": "cups-2"}
    with refused("place_first"):
        cards.do("draw", cards.a, MEI)
    with refused("main_full"):
        cards.do("place", cards.a, MEI, hand="main")
    cards.do("place", cards.a, MEI, hand="reserve")
    with refused("no_room"):
        cards.do("draw", cards.a, MEI)


def test_an_apocrypha_is_shown_and_pushes_a_chosen_card_out_of_a_full_main_hand(cards):
    cards.deal(cards.a, FIVE)
    cards.stack("cups-apocrypha")
    cards.do("draw", cards.a, MEI)
    assert cards.seen_by(JUN).hands[cards.a].drawn == "cups-apocrypha"
    with refused("apocrypha_in_main"):
        cards.do("place", cards.a, MEI, hand="reserve")
    with refused("push_needed"):
        cards.do("place", cards.a, MEI, hand="main")
    cards.do("place", cards.a, MEI, hand="main", push="swords-2")
    assert cards.hand(cards.a).reserve == ("swords-2",)
    assert cards.seen_by(JUN).hands[cards.a].main == ("cups-apocrypha", None, None, None, None)


@pytest.mark.parametrize("reshuffles", [True, False])
def test_an_empty_deck_is_refilled_from_the_discards_unless_the_house_says_no(reshuffles):
    cards = CardTable(reshuffle_when_empty=reshuffles)
    for _ in range(8):
        cards.do("deal", cards.a)
        cards.do("discard", cards.a)
    if not reshuffles:
        with refused("deck_empty"):
            cards.do("draw", cards.a)
        cards.do("reshuffle")
    cards.do("draw", cards.a)
    assert (cards.seen_by(JUN).deck, cards.seen_by(JUN).discard) == (63, ())


@pytest.mark.parametrize(
    ("main", "reserve", "code"),
    [
        ("cups-1", "", "not_in_deck"),
        ("", "cups-apocrypha", "apocrypha_in_main"),
        (FIVE, "", "main_full"),
        ("cups-2", "cups-2", "card_twice"),
    ],
)
def test_a_chosen_deal_keeps_to_the_rules(cards, main, reserve, code):
    cards.deal(cards.a, "cups-1")
    with refused(code):
        cards.deal(cards.a, main, reserve)


def test_a_hidden_npcs_hand_is_not_at_a_players_table(cards):
    npc = cards.make({}, npc=True)
    cards.deal(npc, "cups-apocrypha")
    assert npc not in cards.seen_by(MEI).hands
    assert (cards.seen_by(MEI).faces, cards.seen_by(MEI).deck) == ({}, 64)


def test_the_main_hand_takes_several_cards_in_one_time_unit_each_seen_by_its_holder_alone(cards):
    for card in ("cups-1", "cups-2"):
        cards.stack(card)
        cards.do("draw", cards.a, MEI)
        assert [cards.seen_by(each).hands[cards.a].drawn for each in (MEI, JUN)] == [card, None]
        cards.do("place", cards.a, MEI, hand="main")


def test_a_gospel_cancels_an_apocrypha_outside_a_contest_too(cards):
    cards.deal(cards.a, "swords-apocrypha cups-gospel")
    cards.do("redeem", cards.a, MEI, gospel="cups-gospel", apocrypha="swords-apocrypha")
    assert cards.seen_by(JUN).discard == ("cups-gospel", "swords-apocrypha")
