"""Texts that the program puts together from others. They may be longer than anything a person can type in one field."""

from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from rules.core.base import printable
from rules.core.text import Text

LONGEST_JOINED_TEXT = 200_000

LongProse = Annotated[str, StringConstraints(max_length=LONGEST_JOINED_TEXT), AfterValidator(printable)]


class LongText(Text):
    """A phrase in three languages that can be stored whole, however long the values that were filled into it."""

    en: LongProse
    hant: LongProse
    hans: LongProse


def storable(name: str | Text) -> str | LongText:
    """Returns a name or a phrase in a form that can be stored and read back. A plain `Text` holds one short line."""
    if isinstance(name, str):
        return name
    return LongText(en=name.en, hant=name.hant, hans=name.hans)
