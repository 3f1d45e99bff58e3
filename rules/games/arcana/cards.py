"""Arcana's 64 cards and their names.

Each of the four suits has the ranks 1 to 14, one Apocrypha and one Gospel. An Apocrypha can make its holder fail
critically, and a Gospel wins critically. Stored state names a card by its id, such as "cups-12" or "wands-gospel".
"""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import StringConstraints

from rules.core.text import COMMON_WORDS, Text, phrase

WORDS = COMMON_WORDS.extended("rules.games.arcana")

Suit = Literal["wands", "swords", "cups", "coins"]
CardKind = Literal["number", "apocrypha", "gospel"]
CardId = Annotated[str, StringConstraints(pattern=r"^(wands|swords|cups|coins)-([1-9]|1[0-4]|apocrypha|gospel)$")]

SUITS: tuple[Suit, ...] = get_args(Suit)
HIGHEST_RANK = 14
COURT_TITLES = {11: "page", 12: "heir", 13: "favourite", 14: "master"}
PLAYING_CARD_SUITS = {"wands": "clubs", "swords": "spades", "cups": "hearts", "coins": "diamonds"}


@dataclass(frozen=True)
class Card:
    """This is one card of the deck. An Apocrypha or a Gospel has the rank 0."""

    suit: Suit
    kind: CardKind
    rank: int = 0

    @property
    def title(self) -> Text | None:
        """Returns a word such as "Page" or "Gospel". The ranks 1 to 10 have none."""
        if self.kind != "number":
            return WORDS[self.kind]
        if self.rank in COURT_TITLES:
            return WORDS[COURT_TITLES[self.rank]]
        return None


def _full_deck() -> dict[str, Card]:
    deck = {}
    for suit in SUITS:
        for rank in range(1, HIGHEST_RANK + 1):
            deck[f"{suit}-{rank}"] = Card(suit, "number", rank)
        deck[f"{suit}-apocrypha"] = Card(suit, "apocrypha")
        deck[f"{suit}-gospel"] = Card(suit, "gospel")
    return deck


DECK = _full_deck()
"""This holds every card of the game, by its id."""


def is_apocrypha(card_id: str) -> bool:
    return DECK[card_id].kind == "apocrypha"


def is_gospel(card_id: str) -> bool:
    return DECK[card_id].kind == "gospel"


def shown_suit(suit: str, playing_card_suits: bool) -> str:
    """Returns the suit as the campaign shows it. A house rule shows "cups" as "hearts", and so on."""
    return PLAYING_CARD_SUITS[suit] if playing_card_suits else suit


def suit_name(suit: str, playing_card_suits: bool) -> Text:
    return WORDS[shown_suit(suit, playing_card_suits)]


def card_name(card_id: str, playing_card_suits: bool) -> Text:
    """Returns a card's name, which is its suit with its rank. A card without a rank goes by its title."""
    card = DECK[card_id]
    return phrase(WORDS["card_name"], rank=card.rank or card.title, suit=suit_name(card.suit, playing_card_suits))
