"""A sheet's lists as a line of names."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from rules.exchange.labels import folded, spellings
from rules.text import Language, say

Values = dict[str, Any]


def written(rows: Iterable[Values], language: Language) -> str:
    counted = (say(row["name"], language) + (f" ×{row['count']}" if row.get("count", 1) != 1 else "") for row in rows)
    return ("; " if language == "en" else "；").join(counted)


def read(text: str, exact: list[Values], library: Mapping[str, Any]) -> list[Values]:
    """`exact` is the list as it was exported. It stands if the names were left alone, or else lends its rows."""
    if any(folded(text) == folded(written(exact, language)) for language in ("en", "hant", "hans")):
        return exact
    known = {spelling: row.model_dump() for key, row in library.items() for spelling in spellings(row.name, key)}
    known |= {folded(say(row["name"], language)): row for row in exact for language in ("en", "hant", "hans")}
    rows = []
    for part in filter(None, map(str.strip, re.split(r"[;；、,，\n]", text))):
        counted = re.fullmatch(r"(.+?)(?: ?[×*]| x) ?(\d{1,7})", part)
        name = counted[1] if counted else part
        rows.append(known.get(folded(name), {"name": name}) | ({"count": int(counted[2])} if counted else {}))
    return rows
