"""A sheet's lists as a line of names."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rules.core.base import half_width
from rules.core.import_export.labels import LONGEST_LABEL, folded, spellings
from rules.core.text import Language, say

Values = dict[str, Any]

LANGUAGES: tuple[Language, ...] = ("en", "hant", "hans")
MOST_COPIES = 20
BRACKETED = r"[(（\[【][^()（）\[\]【】\n]{0,500}[)）\]】]"
NAMED = re.compile(rf"(?:{BRACKETED}|[^;；、,，\n])++")
COUNTED = re.compile(rf"(.+?)(?: ?[×*＊]| [xX]|(?<![ -~])[xXｘＸ]) ?(\d{{1,7}}) ?({BRACKETED})?")
LEVELLED = re.compile(r"(.*?[^\d\s]) ?[(（]?(?:lv\.? ?)?(\d{1,3})[級级點点]?[)）]?", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One of the names in a list, with the rows that it makes."""

    text: str
    rows: list[Values]
    known: bool


def _written(row: Values, language: Language) -> str:
    name = say(row["name"], language)
    if row.get("count", 1) != 1:
        return f"{name} ×{row['count']}"
    return name if row.get("level", 1) == 1 else f"{name} ({row['level']})"


def written(rows: Iterable[Values], language: Language) -> str:
    return ("; " if language == "en" else "；").join(_written(row, language) for row in rows)


def names_in(text: str) -> list[str]:
    """A comma inside brackets, as in `繩索(10m, 麻)`, does not end a name."""
    return [name.strip() for name in NAMED.findall(text) if name.strip()]


def is_unchanged(text: str, exact: list[Values]) -> bool:
    """Whether the names are as they were exported. Older exports give no levels."""
    unlevelled = [row | {"level": 1} for row in exact]
    exported = [written(rows, language) for rows in (exact, unlevelled) for language in LANGUAGES]
    return len(text) <= 2 * max(map(len, exported)) and folded(text) in map(folded, exported)


class Matcher:
    """Makes rows of names, from the list as it was exported or else from the library."""

    def __init__(self, exact: list[Values], library: Mapping[str, Any], fields: Collection[str]) -> None:
        self.fields = fields
        self.unused = list(exact)
        self.known: dict[str, Values] = {}
        for key, template in library.items():
            self.known |= dict.fromkeys(spellings(template.name, key), template.model_dump())
        self.known.pop("", None)

    def _find(self, name: str) -> Values | None:
        for row in self.unused:
            if any(folded(name) == folded(say(row["name"], language)) for language in LANGUAGES):
                self.unused.remove(row)
                self.known[folded(name)] = row
                return row
        return self.known.get(folded(name))

    def _row(self, name: str) -> tuple[Values, bool]:
        if row := self._find(name):
            return row, True
        levelled = LEVELLED.fullmatch(name) if "level" in self.fields else None
        if levelled:
            row = self._find(levelled[1])
            return (row or {"name": levelled[1]}) | {"level": int(levelled[2])}, row is not None
        # `司爐斧（生鏽）` is the library's axe, under the name that its owner gave it.
        remarked = re.fullmatch(rf"(.+?) ?{BRACKETED}", name)
        row = self._find(remarked[1]) if remarked else None
        return (row or {}) | {"name": name}, row is not None

    def entry(self, text: str) -> Entry:
        if len(text) > LONGEST_LABEL:
            return Entry(text, [], known=False)
        counted = COUNTED.fullmatch(text)
        if counted is None:
            row, known = self._row(text)
            return Entry(text, [row], known)
        (row, known), count = self._row(counted[1] + (counted[3] or "")), int(half_width(counted[2]))
        if "count" in self.fields:
            return Entry(text, [row | {"count": count}], known)
        return Entry(text, [row] * count if count <= MOST_COPIES else [], known)
