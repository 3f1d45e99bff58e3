"""The 64 cards."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import StringConstraints

from rules.core.text import COMMON_WORDS, Text, phrase

WORDS = COMMON_WORDS.extended("rules.games.arcana")

Suit = Literal["wands", "swords", "cups", "coins"]
Kind = Literal["number", "apocrypha", "gospel"]
SUITS: tuple[Suit, ...] = get_args(Suit)
COURT = {11: "page", 12: "heir", 13: "favourite", 14: "master"}
PLAYING_CARD_SUITS = {"wands": "clubs", "swords": "spades", "cups": "hearts", "coins": "diamonds"}

CardId = Annotated[str, StringConstraints(pattern=r"^(wands|swords|cups|coins)-([1-9]|1[0-4]|apocrypha|gospel)$")]


@dataclass(frozen=True)
class Card:
    suit: Suit
    kind: Kind
    rank: int = 0

    @property
    def title(self) -> Text | None:
        term = COURT.get(self.rank) if self.kind == "number" else self.kind
        return WORDS[term] if term else None


DECK = {
    f"{suit}-{card.rank or card.kind}": card
    for suit in SUITS
    for card in (*(Card(suit, "number", rank) for rank in range(1, 15)), Card(suit, "apocrypha"), Card(suit, "gospel"))
}


def is_apocrypha(card: str) -> bool:
    return DECK[card].kind == "apocrypha"


def is_gospel(card: str) -> bool:
    return DECK[card].kind == "gospel"


def shown_suit(suit: str, playing_cards: bool) -> str:
    return PLAYING_CARD_SUITS[suit] if playing_cards else suit


def card_name(card: str, playing_cards: bool) -> Text:
    face = DECK[card]
    return phrase(WORDS["card_name"], rank=face.rank or face.title, suit=WORDS[shown_suit(face.suit, playing_cards)])
