"""Reads the TOML files in which the rules are written. A file is read when someone first asks for it, and then kept.

Every text may hold `{{placeholders}}`, which `rules.core.reference.numbers` fills in.
"""

from functools import cache
from typing import Any, NamedTuple

from rules.core.text import Text, packaged


class WrittenTerm(NamedTuple):
    """A sentence or two that explain one word of a game."""

    id: str
    text: Text
    name: Text | None
    """It is None if the game's `words.toml` has the name."""
    also: tuple[str, ...]
    """These other ids open the same explanation."""
    kind: str | None
    """The text of the term with this id follows, as that of `virtue` follows each of the virtues."""
    house: bool
    """Whether the rule is ours, and not the author's."""


class Topic(NamedTuple):
    """One heading of a chapter, with its Markdown and the terms that it is about."""

    id: str
    title: Text
    body: Text
    minor: bool
    """Whether it belongs under the last topic before it that is not minor."""
    switch: str | None
    """This is the path of the option that turns its rules on, if they are optional."""
    terms: tuple[WrittenTerm, ...]


class Chapter(NamedTuple):
    """A run of topics. It is also one page of `docs/rules`, which is named after its id."""

    id: str
    title: Text
    topics: tuple[Topic, ...]
    """The first one introduces the chapter."""


class PrimerStep(NamedTuple):
    """One thing that a newcomer needs to know."""

    title: Text
    text: Text


class Primer(NamedTuple):
    """A game's setting and how it is played, to be read in a minute."""

    setting: Text
    steps: tuple[PrimerStep, ...]


def _text(table: dict[str, Any]) -> Text:
    # This skips validation, because a passage is longer than a line that a user could enter.
    return Text.model_construct(en=table["en"], hant=table["hant"], hans=table["hans"])


def _term(term_id: str, table: dict[str, Any]) -> WrittenTerm:
    return WrittenTerm(
        id=term_id,
        text=_text(table),
        name=_text(table["name"]) if "name" in table else None,
        also=tuple(table.get("also", ())),
        kind=table.get("kind"),
        house=table.get("house", False),
    )


def _topic(table: dict[str, Any]) -> Topic:
    terms = [_term(term_id, term) for term_id, term in table.get("terms", {}).items()]
    return Topic(
        id=table["id"],
        title=_text(table["title"]),
        body=_text(table),
        minor=table.get("minor", False),
        switch=table.get("switch"),
        terms=tuple(terms),
    )


@cache
def read_chapter(package: str, file_name: str) -> Chapter:
    """Returns the chapter in one of a package's files."""
    table = packaged(package, file_name)
    topics = [_topic(topic) for topic in table["topics"]]
    return Chapter(id=table["id"], title=_text(table["title"]), topics=tuple(topics))


@cache
def read_primer(package: str) -> Primer:
    """Returns the primer of the game in this package."""
    table = packaged(package, "reference/primer.toml")
    steps = [PrimerStep(title=_text(step["title"]), text=_text(step["text"])) for step in table["steps"]]
    return Primer(setting=_text(table["setting"]), steps=tuple(steps))
