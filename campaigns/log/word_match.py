"""Lets the database narrow a search that ignores case and finds a word in either Chinese script.

The database cannot compare texts in that way, so it only rules rows out. The caller checks the rows that are left,
by comparing texts that `folded` has put in lower case and in simplified characters.
"""

from functools import cache

from django.db.models import Q

from rules.core.scripts import folded, simplifications

MOST_WORDS_LOOKED_UP = 10
MOST_CHARACTERS_LOOKED_UP = 4
"""The database looks for this many of a word's Chinese characters, which narrows the search enough."""


def searchable_words(query: str) -> list[str]:
    """Returns some of the words of a query, by which the database can safely narrow a search."""
    words = []
    for word in query.split():
        # SQLite ignores case in ASCII alone, so it would miss "É" when it looked for "é".
        has_no_case = word.lower() == word.upper()
        if word.isascii() or has_no_case:
            words.append(word)
    return words[:MOST_WORDS_LOOKED_UP]


@cache
def _spellings() -> dict[str, set[str]]:
    """Returns all the ways to write each simplified character: as itself, and as its traditional forms."""
    spellings: dict[str, set[str]] = {}
    for traditional_code_point, simplified in simplifications().items():
        if simplified not in spellings:
            spellings[simplified] = {simplified}
        spellings[simplified].add(chr(traditional_code_point))
    return spellings


def _holds_any(texts: set[str], fields: tuple[str, ...]) -> Q:
    """Returns the condition that one of the fields holds one of the texts."""
    condition = Q()
    for field in fields:
        for text in sorted(texts):
            condition |= Q(**{f"{field}__icontains": text})
    return condition


def might_hold(word: str, *fields: str) -> Q:
    """Returns a condition that is true of every row in which one of the fields holds the word, and of few others."""
    if word.isascii():
        return _holds_any({word}, fields)

    # Each character may be in either script, so each is looked for by itself.
    characters = [character for character in folded(word) if not character.isascii()]
    condition = Q()
    for character in characters[:MOST_CHARACTERS_LOOKED_UP]:
        spellings = _spellings().get(character, {character})
        condition &= _holds_any(spellings, fields)
    return condition
