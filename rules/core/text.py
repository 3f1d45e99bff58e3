"""Names and sentences in three languages, and the `words.toml` files that hold them.

The rules cannot use Django's translations, because they do not import Django. They keep a text in all three languages
at once, and the reader's language is chosen only when the text is shown.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib import resources
from typing import Any, Literal

from rules.core.base import Frozen, Label, Line
from rules.core.scripts import folded

Language = Literal["en", "hant", "hans"]
"""English, Traditional Chinese or Simplified Chinese."""


class Text(Frozen):
    """One line of text in English, Traditional Chinese and Simplified Chinese."""

    en: Line
    hant: Line
    hans: Line


Name = Label | Text
"""Content that ships with a game is named in every language. A name that a user typed stays one plain string."""


def in_every_language(name: Name) -> tuple[str, ...]:
    """Returns the three translations of a name, or the one string that a user typed."""
    if isinstance(name, Text):
        return (name.en, name.hant, name.hans)
    return (name,)


def say(value: Any, language: Language) -> str:
    """Returns any value from a view, an event or an error as words in one language."""
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, Text):
        return str(getattr(value, language))
    if isinstance(value, Mapping):
        # This is either a `Text` that was stored as JSON, or something with a name, such as a character.
        if language in value:
            return say(value[language], language)
        return say(value.get("name", "…"), language)
    if isinstance(value, list | tuple):
        separator = ", " if language == "en" else "、"
        return separator.join(say(item, language) for item in value)
    if value is None:
        return "—"
    return str(value)


def packaged(package: str, *files: str) -> dict[str, Any]:
    """Reads TOML files that ship inside a package, and returns their top-level keys in one dictionary."""
    folder = resources.files(package)
    tables: dict[str, Any] = {}
    for file_name in files:
        source = (folder / file_name).read_text("utf-8")
        tables.update(tomllib.loads(source))
    return tables


class Words(Frozen):
    """A game's vocabulary, and the sentences for its events and errors. `words["money"]` looks up a term."""

    terms: dict[str, Text] = {}
    events: dict[str, Text] = {}
    """The sentence for each event, by its code."""
    details: dict[str, Text] = {}
    """What follows an event's sentence for the readers who may know its numbers."""
    errors: dict[str, Text] = {}
    """The sentence for each error, by its code."""

    def __getitem__(self, term: str) -> Text:
        return self.terms[term]

    def label(self, key: str) -> Text:
        """Returns the label for a field or an option of the ruleset.

        That is the term `rule_KEY` where the editor needs fuller words, and otherwise the ordinary term.
        """
        return self.terms.get(f"rule_{key}") or self.terms[key]

    def extended(self, package: str) -> "Words":
        """Returns these words together with those in a package's `words.toml`. The package's words win a clash."""
        added = Words.model_validate(packaged(package, "words.toml"))
        return Words(
            terms=self.terms | added.terms,
            events=self.events | added.events,
            details=self.details | added.details,
            errors=self.errors | added.errors,
        )


COMMON_WORDS = (
    Words().extended("rules.core").extended("rules.dice").extended("rules.core.import_export").extended("rules.tracker")
)
COMMON_WORDS = COMMON_WORDS.extended("rules.core.commands").extended("rules.core.stage").extended("rules.board")
COMMON_WORDS = COMMON_WORDS.extended("rules.travel").extended("rules.core.growth").extended("rules.core.house")
COMMON_WORDS = COMMON_WORDS.extended("rules.core.groups").extended("rules.core.updates")


def fill(sentence: Text, values: Mapping[str, Any], language: Language) -> str:
    """Returns a sentence in one language, with the values filled into its `{placeholders}`."""
    template = say(sentence, language)
    words = {}
    for key, value in values.items():
        # An event often has more values than its sentence uses, and those need not be put into words.
        if "{" + key + "}" in template:
            words[key] = say(value, language)
    return template.format_map(words)


def phrase(sentence: Text, /, **values: Any) -> Text:
    """Returns a sentence in every language, with the values filled into its `{placeholders}`."""
    # The values become a cache key, so they have to be tuples instead of a dictionary and lists.
    pairs = []
    for key, value in values.items():
        if type(value) is list:
            value = tuple(value)
        pairs.append((key, value))
    try:
        return _cached_fill_every_language(sentence, tuple(pairs))
    except TypeError:
        # One of the values cannot be hashed.
        return _fill_every_language(sentence, tuple(pairs))


def _fill_every_language(sentence: Text, pairs: tuple[tuple[str, Any], ...]) -> Text:
    values = dict(pairs)
    # This skips validation, because a filled sentence may be longer than a line that a user could enter.
    return Text.model_construct(
        en=fill(sentence, values, "en"),
        hant=fill(sentence, values, "hant"),
        hans=fill(sentence, values, "hans"),
    )


_cached_fill_every_language = lru_cache(maxsize=2048)(_fill_every_language)


def signed(number: int) -> str:
    """Returns the number with a plus sign or a true minus sign, such as "+2" or "−1"."""
    return f"{number:+d}".replace("-", "−")


def inert_markdown(text: str) -> str:
    """Returns the text with backslashes added, so that Markdown shows it as it is instead of formatting it."""
    # These marks have a meaning anywhere in a line.
    escaped = re.sub(r"([\\`*_~|<>#&\[\]])", r"\\\1", text)
    # These have one only at the start of a line, where they make a list or underline a heading.
    return re.sub(r"(?m)^( *[0-9]*)([-+=.)])", r"\1\\\2", escaped)


def _folded_spellings(name: Name) -> set[str]:
    """Returns the ways to write a name, in lower case and in Simplified characters."""
    if isinstance(name, Text):
        return {folded(name.en), folded(name.hant)}
    return {folded(name)}


def is_named(name: Name, other: Name) -> bool:
    """Returns whether two names match in English or in Chinese. Case and the Chinese script make no difference."""
    return not _folded_spellings(name).isdisjoint(_folded_spellings(other))
