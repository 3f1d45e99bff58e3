"""Writes one of a sheet's lists, such as its weapons, as a line of names, and makes rows from such a line."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rules.core.base import half_width
from rules.core.import_export.labels import LONGEST_LABEL, fold, spellings
from rules.core.text import Language, say

Row = dict[str, Any]
"""A row is one item of a list, as JSON."""

LANGUAGES: tuple[Language, ...] = ("en", "hant", "hans")
MOST_COPIES = 20
BRACKETED = r"[(（\[【][^()（）\[\]【】\n]{0,500}[)）\]】]"
LISTED_NAME = re.compile(rf"(?>(?:{BRACKETED}|[^;；、,，\n])+)")
# "Rope ×2" and "Rope x2 (hemp)"
COUNTED = re.compile(
    rf"(?P<name>.+?)(?: ?[×*＊]| [xX]|(?<![ -~])[xXｘＸ]) ?(?P<count>\d{{1,7}}) ?(?P<remark>{BRACKETED})?"
)
# "夜視2", "耐寒（3）" and "Night vision Lv.2"
LEVELLED = re.compile(r"(?P<name>.*?[^\d\s]) ?[(（]?(?:lv\.? ?)?(?P<level>\d{1,3})[級级點点]?[)）]?", re.IGNORECASE)
# "司爐斧（生鏽）"
REMARKED = re.compile(rf"(?P<name>.+?) ?{BRACKETED}")


def join_names(rows: Iterable[Row], language: Language) -> str:
    """Returns the names of the rows in one line, as in `Rope ×2; Night vision (3)`."""
    separator = "; " if language == "en" else "；"
    return separator.join(_name_with_number(row, language) for row in rows)


def _name_with_number(row: Row, language: Language) -> str:
    """Returns the row's name, with its count or its level unless that is 1."""
    name = say(row["name"], language)
    if row.get("count", 1) != 1:
        return f"{name} ×{row['count']}"
    if row.get("level", 1) != 1:
        return f"{name} ({row['level']})"
    return name


def split_names(text: str) -> list[str]:
    """Returns the names in a line. A comma inside brackets, as in `繩索(10m, 麻)`, does not end a name."""
    return [name.strip() for name in LISTED_NAME.findall(text) if name.strip()]


def is_unchanged(text: str, exported_rows: list[Row]) -> bool:
    """Tells whether a line of names is still as it was when these rows were exported, in any language."""
    # Older exports give no levels.
    without_levels = [row | {"level": 1} for row in exported_rows]
    lines = []
    for language in LANGUAGES:
        lines.append(join_names(exported_rows, language))
        lines.append(join_names(without_levels, language))
    # Folding a huge text is slow, and such a text has clearly changed.
    if len(text) > 2 * max(map(len, lines)):
        return False
    return fold(text) in map(fold, lines)


@dataclass(frozen=True)
class Match:
    """A match holds the rows that one name makes. It has none if the name cannot be used."""

    rows: list[Row]
    known: bool
    """The name was found among the exported rows or in the library."""


class Matcher:
    """A matcher makes rows from names. It looks among the rows that were exported first, and then in the library.

    `row_fields` are the names of the fields that a row of this list has.
    """

    def __init__(self, exported_rows: list[Row], library: Mapping[str, Any], row_fields: Collection[str]) -> None:
        self.row_fields = row_fields
        self.unused_rows = list(exported_rows)
        self.rows_by_spelling: dict[str, Row] = {}
        for key, entry in library.items():
            row = entry.model_dump()
            for spelling in spellings(entry.name, key):
                self.rows_by_spelling[spelling] = row
        self.rows_by_spelling.pop("", None)

    def match(self, text: str) -> Match:
        """Returns the rows for one name, which may have a count, a level or a remark after it."""
        if len(text) > LONGEST_LABEL:
            return Match([], known=False)
        counted = COUNTED.fullmatch(text)
        if counted is None:
            row, known = self._make_row(text)
            return Match([row], known)

        row, known = self._make_row(counted["name"] + (counted["remark"] or ""))
        count = int(half_width(counted["count"]))
        if "count" in self.row_fields:
            return Match([row | {"count": count}], known)
        # A row that has no count, such as a weapon, is listed once for each copy.
        if count > MOST_COPIES:
            return Match([], known)
        return Match([row] * count, known)

    def _make_row(self, name: str) -> tuple[Row, bool]:
        """Returns a row for a name that has no count, and whether the name is a known one."""
        row = self._take_known_row(name)
        if row:
            return row, True

        levelled = LEVELLED.fullmatch(name)
        if levelled and "level" in self.row_fields:
            level = int(levelled["level"])
            row = self._take_known_row(levelled["name"])
            if row:
                return row | {"level": level}, True
            return {"name": levelled["name"], "level": level}, False

        # "司爐斧（生鏽）" is the library's axe, under the name that its owner gave it.
        remarked = REMARKED.fullmatch(name)
        if remarked:
            row = self._take_known_row(remarked["name"])
            if row:
                return row | {"name": name}, True
        return {"name": name}, False

    def _take_known_row(self, name: str) -> Row | None:
        """Returns the row that has this name, or None.

        Exported rows are handed out in order, so that two of one name each keep their own numbers.
        """
        spelling = fold(name)
        for row in self.unused_rows:
            if any(spelling == fold(say(row["name"], language)) for language in LANGUAGES):
                self.unused_rows.remove(row)
                self.rows_by_spelling[spelling] = row
                return row
        return self.rows_by_spelling.get(spelling)
