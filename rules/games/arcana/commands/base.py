"""What the commands of the card table share."""

from collections.abc import Collection, Iterable
from typing import Annotated

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from rules.core.commands.base import Command
from rules.errors import RuleError
from rules.games.arcana.cards import DECK, CardId
from rules.games.arcana.state import ArcanaPlay, Contest, named, table


def _distinct(cards: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(cards)) < len(cards):
        raise PydanticCustomError("card_twice", "a card is named twice")
    return cards


CardIds = Annotated[tuple[CardId, ...], Field(max_length=len(DECK)), AfterValidator(_distinct)]


class CardCommand(Command):
    address = "cards"


def open_contest(play: ArcanaPlay) -> Contest:
    contest = table(play).contest
    if contest is None:
        raise RuleError("no_contest")
    return contest


def check_among(play: ArcanaPlay, cards: Iterable[str], pile: Collection[str], code: str) -> None:
    for card in cards:
        if card not in pile:
            raise RuleError(code, card=named(play, card))
