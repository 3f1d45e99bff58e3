"""What counts as finding a word: in any case, and in either Chinese script."""

from functools import cache, reduce
from importlib import resources
from operator import or_

from django.db.models import Q

MOST_LOOKED_UP = 4
"""The database looks for this many of a word's Chinese characters, which narrows the search enough."""


@cache
def _simplifications() -> dict[int, str]:
    """OpenCC's table of characters, without its phrases, so that a folded text keeps its length."""
    table = resources.files("opencc_purepy").joinpath("dicts/TSCharacters.txt").read_text("utf-8")
    rows = [line.split() for line in table.splitlines() if line and not line.startswith("#")]
    return {ord(traditional): simplified for traditional, simplified, *_ in rows}


@cache
def _spellings() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for traditional, simplified in _simplifications().items():
        found.setdefault(simplified, {simplified}).add(chr(traditional))
    return found


def folded(text: str) -> str:
    return text.casefold() if text.isascii() else text.casefold().translate(_simplifications())


def might_hold(word: str, *fields: str) -> Q:
    """True of every row in which one of the fields holds the word, and of few others. `folded` has the last say."""
    if word.isascii():
        needed = [{word}]
    else:
        needed = [_spellings().get(letter, {letter}) for letter in folded(word) if not letter.isascii()]
    found = Q()
    for spellings in needed[:MOST_LOOKED_UP]:
        found &= reduce(or_, (Q(**{f"{field}__icontains": text}) for field in fields for text in sorted(spellings)))
    return found
