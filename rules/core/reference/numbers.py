"""Fills a campaign's own numbers into the text of the rules.

A placeholder is a path into the ruleset, such as `{{survival.dose}}`. A plus in front of the path shows the number
with its sign. An option is shown as "on" or "off".
"""

import re
from collections.abc import Iterable
from functools import reduce
from typing import Any

from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Language, inert_markdown, say, signed

PLACEHOLDER = re.compile(r"\{\{([+\w.]+)\}\}")


def _child(parent: Any, name: str) -> Any:
    if isinstance(parent, dict):
        return parent[name]
    return getattr(parent, name)


def setting(ruleset: Ruleset, path: str) -> Any:
    """Returns the value at a dotted path in a ruleset."""
    return reduce(_child, path.split("."), ruleset)


def in_words(ruleset: Ruleset, placeholder: str, language: Language) -> str:
    """Returns what stands in for one placeholder, which is given without its braces."""
    value = setting(ruleset, placeholder.removeprefix("+"))
    if isinstance(value, bool):
        return say(COMMON_WORDS["option_on" if value else "option_off"], language)
    if placeholder.startswith("+"):
        return signed(value)
    if isinstance(value, float):
        return f"{value:g}"
    return say(value, language)


def filled(text: str, ruleset: Ruleset, language: Language) -> str:
    """Returns a plain text with the ruleset's numbers in it."""
    return PLACEHOLDER.sub(lambda match: in_words(ruleset, match[1], language), text)


def markdown_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Returns a table in Markdown. Its cells may hold anything that a GM has typed."""
    heading_cells = list(headings)
    lines = ["| " + " | ".join(heading_cells) + " |", "|---" * len(heading_cells) + "|"]
    for row in rows:
        cells = [inert_markdown(" ".join(cell.split())) for cell in row]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)
