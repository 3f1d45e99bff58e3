"""A check that has been asked for, and the words by which a note or a line of chat names one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rules.core.base import Frozen, Key, Line
from rules.core.text import Name, Text
from rules.dice.openings import plain

MARK = r"(?:check(?![a-z])|判定|檢定|检定)"
FILLER = re.compile(rf"(?:[\s+,、:·・]|{MARK}|難度|难度|difficulty|dc(?![a-z]))*", re.IGNORECASE)
NUMBER = re.compile(r"-?[0-9]{1,3}(?![0-9a-z])", re.IGNORECASE)


class Called(Frozen):
    """Each game adds what is to be checked."""

    id: Key = "call"
    """So that two people who answer one call at once do not roll the next as well."""
    why: Line = ""
    private: bool = False


@dataclass(frozen=True)
class Wording:
    """`Instinct 5 a sound outside`, taken apart."""

    keys: tuple[str, ...]
    numbers: tuple[int, ...]
    why: str


def _spellings(names: Mapping[str, Name]) -> dict[str, str]:
    found = {}
    for key, name in names.items():
        for spelling in (key, *((name.en, name.hant, name.hans) if isinstance(name, Text) else (name,))):
            found[plain(spelling).lower()] = key
    return found


def _name_at(text: str, place: int, spellings: Mapping[str, str]) -> str | None:
    """The longest that fits. "INS" is not the start of "inside"."""
    fitting = [each for each in spellings if text.startswith(each, place)]
    whole = [each for each in fitting if not re.match(r"[a-z]{2}", text[place + len(each) - 1 :])]
    return max(whole, key=len, default=None)


def read_wording(typed: str, names: Mapping[str, Name]) -> Wording:
    """Names, in any language, and then numbers. Whatever follows is the reason."""
    text, spellings = "".join(letter.lower()[0] for letter in plain(typed)), _spellings(names)
    keys: list[str] = []
    numbers: list[int] = []
    place = 0
    while filler := FILLER.match(text, place):
        place = filler.end()
        if not numbers and (name := _name_at(text, place, spellings)):
            keys.append(spellings[name])
            place += len(name)
        elif number := NUMBER.match(text, place):
            numbers.append(int(number[0]))
            place = number.end()
        else:
            break
    return Wording(tuple(keys), tuple(numbers), typed[place:].strip())


def names_a_check(text: str) -> bool:
    """In a page, `[[Melee]]` is a link that leads nowhere yet, and `[[Melee check]]` a check."""
    return bool(re.search(MARK, text, re.IGNORECASE))
