"""A check that the GM has called for, and the parser for the words that name a check in a note or in chat."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rules.core.base import Frozen, Key, Line
from rules.core.text import Name, in_every_language
from rules.dice.openings import plain

# This matches the word "check" in each language.
CHECK_WORD = r"(?:check(?![a-z])|判定|檢定|检定)"
# This matches what may stand between names and numbers: separators, and the words for "check" and "difficulty".
FILLER = re.compile(rf"(?:[\s+,、:·・]|{CHECK_WORD}|難度|难度|difficulty|dc(?![a-z]))+", re.IGNORECASE)
NUMBER = re.compile(r"-?[0-9]{1,3}(?![0-9a-z])", re.IGNORECASE)
TWO_LETTERS = re.compile(r"[a-z]{2}")


class Called(Frozen):
    """A check that a player has been asked to make. Each game adds the fields that say what is checked."""

    id: Key = "call"
    """An answer names this id. So if two people answer one call at once, the second does not roll the next call."""
    why: Line = ""
    private: bool = False
    """Whether the call and its answer are between the player and the GM."""


@dataclass(frozen=True)
class Wording:
    """The parts of a typed check, such as `Instinct 5 a sound outside`."""

    keys: tuple[str, ...]
    """The keys of the attributes or skills that it names. In the example, that is the key of Instinct."""
    numbers: tuple[int, ...]
    """The numbers after the names. Each game decides what they mean."""
    why: str
    """The rest of the text, which is the reason for the check."""


def _keys_by_spelling(names: Mapping[str, Name]) -> dict[str, str]:
    """Maps each way to write a name, in lower case, to its key. The key itself is one of the ways."""
    keys = {}
    for key, name in names.items():
        for spelling in (key, *in_every_language(name)):
            keys[plain(spelling).lower()] = key
    return keys


def _longest_spelling_at(text: str, position: int, spellings: Mapping[str, str]) -> str:
    """Returns the longest of the spellings that starts at this position, or "" if none does."""
    longest = ""
    for spelling in spellings:
        if len(spelling) <= len(longest) or not text.startswith(spelling, position):
            continue
        # A name must not end in the middle of an English word: "INS" is not the start of "inside".
        last_letter = position + len(spelling) - 1
        if not TWO_LETTERS.match(text, last_letter):
            longest = spelling
    return longest


def _lower_keeping_length(text: str) -> str:
    """Returns the text in lower case. Unlike `str.lower`, it never turns one letter, such as "İ", into two."""
    return "".join(letter.lower()[0] for letter in text)


def read_wording(typed: str, names: Mapping[str, Name]) -> Wording:
    """Parses a typed check: first any of the `names` in any language, then numbers, and then the reason."""
    # The text keeps its length, so a position in it is also a position in `typed`.
    text = _lower_keeping_length(plain(typed))
    keys_by_spelling = _keys_by_spelling(names)
    keys: list[str] = []
    numbers: list[int] = []
    position = 0
    while True:
        filler = FILLER.match(text, position)
        if filler:
            position = filler.end()

        # A name that comes after a number is part of the reason.
        if not numbers:
            spelling = _longest_spelling_at(text, position, keys_by_spelling)
            if spelling:
                keys.append(keys_by_spelling[spelling])
                position += len(spelling)
                continue

        number = NUMBER.match(text, position)
        if number is None:
            break
        numbers.append(int(number.group()))
        position = number.end()
    return Wording(keys=tuple(keys), numbers=tuple(numbers), why=typed[position:].strip())


def names_a_check(text: str) -> bool:
    """Returns whether the text has the word "check" in it, in any language.

    In a journal page, `[[Melee check]]` is a check, while `[[Melee]]` is a link to a page that may not exist yet.
    """
    return bool(re.search(CHECK_WORD, text, re.IGNORECASE))
