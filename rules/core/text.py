"""Names in three languages, and the data files that hold them."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib import resources
from typing import Any, Literal

from rules.core.base import Frozen, Label, Line
from rules.core.scripts import folded

Language = Literal["en", "hant", "hans"]


class Text(Frozen):
    en: Line
    hant: Line
    hans: Line


Name = Label | Text
"""Shipped content is named in every language; what a user typed stays as typed."""


def say(value: Any, language: Language) -> str:
    """Any value of a view, an event or an error, in words."""
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, Text):
        return str(getattr(value, language))
    if isinstance(value, Mapping):
        return say(value.get(language, value.get("name", "…")), language)
    if isinstance(value, list | tuple):
        return (", " if language == "en" else "、").join(say(item, language) for item in value)
    return "—" if value is None else str(value)


def packaged(package: str, *files: str) -> dict[str, Any]:
    """The tables of some TOML files that ship inside a package."""
    folder = resources.files(package)
    return {key: table for name in files for key, table in tomllib.loads((folder / name).read_text("utf-8")).items()}


class Words(Frozen):
    """A game's vocabulary, and the sentences for its events and errors."""

    terms: dict[str, Text] = {}
    events: dict[str, Text] = {}
    details: dict[str, Text] = {}
    """What follows an event's sentence for those who may know the numbers."""
    errors: dict[str, Text] = {}

    def __getitem__(self, term: str) -> Text:
        return self.terms[term]

    def label(self, key: str) -> Text:
        """A field or an option of the ruleset, which may need fuller words than its term."""
        return self.terms.get(f"rule_{key}") or self.terms[key]

    def extended(self, package: str) -> "Words":
        own = Words.model_validate(packaged(package, "words.toml"))
        return Words(**{part: {**getattr(self, part), **getattr(own, part)} for part in Words.model_fields})


COMMON_WORDS = (
    Words().extended("rules.core").extended("rules.dice").extended("rules.core.import_export").extended("rules.tracker")
)
COMMON_WORDS = COMMON_WORDS.extended("rules.core.commands").extended("rules.core.stage").extended("rules.board")
COMMON_WORDS = COMMON_WORDS.extended("rules.travel").extended("rules.core.growth").extended("rules.core.house")


def fill(sentence: Text, values: Mapping[str, Any], language: Language) -> str:
    template = say(sentence, language)
    return template.format_map({key: say(value, language) for key, value in values.items() if f"{{{key}}}" in template})


def phrase(sentence: Text, /, **values: Any) -> Text:
    """A sentence filled in, in every language."""
    fixed = tuple((key, tuple(value) if type(value) is list else value) for key, value in values.items())
    try:
        return _remembered_phrase(sentence, fixed)
    except TypeError:  # one of the values cannot be hashed
        return _phrase(sentence, fixed)


def _phrase(sentence: Text, fixed: tuple[tuple[str, Any], ...]) -> Text:
    values = dict(fixed)
    return Text.model_construct(
        en=fill(sentence, values, "en"), hant=fill(sentence, values, "hant"), hans=fill(sentence, values, "hans")
    )


_remembered_phrase = lru_cache(maxsize=2048)(_phrase)


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def inert_markdown(text: str) -> str:
    """Text that stays text where Markdown is read."""
    marks = re.sub(r"([\\`*_~|<>#&\[\]])", r"\\\1", text)
    return re.sub(r"(?m)^( *[0-9]*)([-+=.)])", r"\1\\\2", marks)


def is_named(name: Name, other: Name) -> bool:
    """Whether two names are one, in any of their languages and either script."""

    def spellings(each: Name) -> set[str]:
        return {folded(words) for words in ((each.en, each.hant) if isinstance(each, Text) else (each,))}

    return not spellings(name).isdisjoint(spellings(other))
