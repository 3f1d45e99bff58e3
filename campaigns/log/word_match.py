"""What counts as finding a word: in any case, and in either Chinese script."""

from functools import cache, reduce
from operator import or_

from django.db.models import Q

from rules.core.scripts import folded as folded
from rules.core.scripts import simplifications

MOST_LOOKED_UP = 4
"""The database looks for this many of a word's Chinese characters, which narrows the search enough."""


@cache
def _spellings() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for traditional, simplified in simplifications().items():
        found.setdefault(simplified, {simplified}).add(chr(traditional))
    return found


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
