"""The base class, field types and checks that the commands of the card table share."""

import re
from collections.abc import Collection, Iterable
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import PydanticCustomError

from rules.core.base import Score, half_width
from rules.core.commands.base import Command
from rules.core.groups.knowledge import COMMON
from rules.core.play import AnyPlay
from rules.errors import RuleError
from rules.games.arcana.cards import DECK, CardId
from rules.games.arcana.state import ArcanaPlay, Contest, card_names, table_of

MOST_GM_VALUES = 10


def _refuse_repeats(card_ids: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(card_ids)) < len(card_ids):
        raise PydanticCustomError("card_twice", "a card is named twice")
    return card_ids


def _split_typed_values(value: object) -> object:
    """Splits a text such as "10, 7" at its spaces and punctuation. A list is left as it is."""
    if isinstance(value, str):
        return re.findall(r"[^\s,、;]+", half_width(value))
    return value


CardIds = Annotated[tuple[CardId, ...], Field(max_length=len(DECK)), AfterValidator(_refuse_repeats)]
GmValues = Annotated[tuple[Score, ...], Field(max_length=MOST_GM_VALUES), BeforeValidator(_split_typed_values)]
"""The GM gives these numbers for a character to play against, as a list or as one line of text."""


class CardCommand(Command):
    """A command of this kind is addressed to the card table."""

    address = "cards"
    is_about_the_contest: ClassVar[bool] = False

    def groups_at_hand(self, play: AnyPlay) -> list[str]:
        """Returns the groups of the characters that it names. A GM who has chosen none means the only contest."""
        group_ids = play.groups_of(play[character_id] for character_id in play.mentioned)
        if self.actor():
            group_ids = play.groups_of([play[str(self.actor())]])
        table = table_of(play)
        if group_ids or play.group or not self.is_about_the_contest or len(table.contests) != 1:
            return group_ids
        keys = [key for key, memory in table.apart.items() if memory.contest]
        return [] if COMMON in keys else keys


def require_contest(play: ArcanaPlay) -> Contest:
    """Returns the open contest. Raises RuleError if there is none."""
    contest = table_of(play).contest
    if contest is None:
        raise RuleError("no_contest")
    return contest


def check_cards_in(play: ArcanaPlay, card_ids: Iterable[str], pile: Collection[str], error_code: str) -> None:
    """Raises a RuleError with this code for the first of the cards that is not in the pile."""
    for card_id in card_ids:
        if card_id not in pile:
            raise RuleError(error_code, card=card_names(play, card_id))
