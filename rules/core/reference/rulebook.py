"""Puts a game's written rules together with one campaign's ruleset, for a reader of one language."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from rules.characters import Character
from rules.core.figures import Breakdown, Gauge
from rules.core.game import Game
from rules.core.reference import numbers
from rules.core.reference.source import Topic, WrittenTerm
from rules.core.ruleset import Ruleset
from rules.core.scripts import folded, holds_all
from rules.core.text import Language, Name, Text, in_every_language, inert_markdown, say
from rules.errors import MissingError

PROSE_FIELDS = ("concept", "text", "note")
"""An entry of a library may describe itself in one of these fields."""

FactFinder = Callable[[str, dict[str, Any]], list[str]]
"""Takes a library's name and one of its entries as JSON, and returns the entry's numbers as short phrases."""


class Explanation(NamedTuple):
    """What one term means in one campaign."""

    id: str
    name: Name
    text: str
    kind_text: str
    """This says what sort of thing the term is, such as what any stance is. It may be empty."""
    house: bool
    """Whether the rule is ours or the GM's, and not the author's."""
    topic: Topic | None
    library: str | None = None
    value_ids: tuple[str, ...] = ()
    """A sheet may know the term by one of these ids, as a score or as a gauge."""

    @property
    def summary(self) -> str:
        """The whole explanation, as one plain string."""
        return joined([self.text, self.kind_text])


def joined(sentences: list[str]) -> str:
    """Returns sentences as one paragraph. Chinese has no space after a full stop."""
    paragraph = " ".join(sentence for sentence in sentences if sentence)
    return paragraph.replace("。 ", "。")


def _as_sentence(phrases: list[str], language: Language) -> str:
    if language == "en":
        return "; ".join(phrases) + "."
    return "；".join(phrases) + "。"


@cache
def opening_ruleset(game: Game) -> Ruleset:
    """Returns the ruleset of a new campaign."""
    ruleset: Ruleset = game.ruleset(game.opening_rules)
    return ruleset


class Rulebook:
    """A rulebook holds only what every player may read. So it has no foes, even for the GM."""

    def __init__(self, game: Game, ruleset: Ruleset, language: Language, find_facts: FactFinder) -> None:
        self.game = game
        self.ruleset = ruleset
        self.language = language
        self.find_facts = find_facts
        self.chapters = game.reference.chapters()

        public_fields = ruleset.choices()
        self.libraries: dict[str, Mapping[str, Any]] = {}
        for library in ruleset.libraries():
            if library in public_fields:
                self.libraries[library] = ruleset.library(library)

        self.topics: dict[str, Topic] = {}
        self._written: dict[str, tuple[WrittenTerm, Topic]] = {}
        for chapter in self.chapters:
            for topic in chapter.topics:
                self.topics[topic.id] = topic
                for term in topic.terms:
                    for term_id in (term.id, *term.also):
                        self._written.setdefault(term_id, (term, topic))

    def find(self, term_id: str) -> Explanation | None:
        """Returns the explanation of a written term, of `LIBRARY.KEY`, or of a key that only one library has.

        Any other id of the form `KIND.KEY` or `KIND-KEY` gets the term for its key, or else the one for its kind. So a
        weapon that a player made up is explained as a weapon.
        """
        kind, _, key = re.sub(r"^(\w+)-", r"\1.", term_id).partition(".")
        if key in self.libraries.get(kind, {}):
            return self._explain_entry(kind, key)
        if term_id in self._written and not key:
            return self._explain_written(term_id)

        libraries_with_it = [library for library, entries in self.libraries.items() if term_id in entries]
        if len(libraries_with_it) == 1:
            return self._explain_entry(libraries_with_it[0], term_id)

        for fallback_id in (key, kind):
            if fallback_id in self._written and "." not in fallback_id:
                return self._explain_written(fallback_id)
        return None

    def everything(self) -> Iterator[Explanation]:
        """Yields each written term once, and then each entry of each library."""
        for term_id, (term, _topic) in self._written.items():
            # A text that is written for a library's entry is part of that entry's explanation.
            if term_id == term.id and "." not in term_id:
                yield self._explain_written(term_id)
        for library, entries in self.libraries.items():
            for key in entries:
                yield self._explain_entry(library, key)

    def named(self, query: str) -> list[Explanation]:
        """Returns the terms whose name, in any language, has every word of the query. The closest come first."""
        words = folded(query).split()
        found = []
        for explanation in self.everything():
            if any(holds_all(spelling, words) for spelling in self._spellings(explanation)):
                found.append(explanation)
        return sorted(found, key=lambda explanation: len(say(explanation.name, self.language)))

    def search(self, query: str) -> list[Explanation]:
        """Returns the terms that the query names, and then those whose text has its words. No query finds them all."""
        words = folded(query).split()
        if not words:
            return list(self.everything())
        found = {explanation.id: explanation for explanation in self.named(query)}
        for explanation in self.everything():
            if holds_all(f"{say(explanation.name, self.language)} {explanation.summary}", words):
                found.setdefault(explanation.id, explanation)
        return list(found.values())

    def working(self, explanation: Explanation, character: Character) -> Breakdown | None:
        """Returns how a term's number comes about for a character, if it is one of their numbers."""
        for value_id in explanation.value_ids:
            try:
                return self.game.sheet.explain(character, self.ruleset, value_id)
            except MissingError:
                continue
        return None

    def gauge(self, explanation: Explanation, character: Character) -> Gauge | None:
        """Returns the character's gauge that a term names, if it names one."""
        for gauge in self.game.sheet.gauges(character, self.ruleset):
            if gauge.id in explanation.value_ids:
                return gauge
        return None

    def markdown(self, text: Text) -> str:
        """Returns a passage with this campaign's numbers and tables in it."""
        return numbers.PLACEHOLDER.sub(lambda match: self._markdown_for(match[1]), say(text, self.language)).strip()

    def is_on(self, topic: Topic) -> bool:
        """Returns False if the topic's rules are optional, and this campaign has turned them off."""
        return topic.switch is None or bool(numbers.setting(self.ruleset, topic.switch))

    def _spellings(self, explanation: Explanation) -> list[str]:
        """Returns a term's name in every language, with the names of the other words that it explains."""
        spellings = list(in_every_language(explanation.name))
        if explanation.library is None:
            for term_id in explanation.value_ids:
                other_name = self.game.words.terms.get(term_id)
                # A word with a placeholder is a sentence, and not a name.
                if other_name and "{" not in other_name.en:
                    spellings += in_every_language(other_name)
        return spellings

    def _word(self, term: str) -> str:
        return say(self.game.words.label(term), self.language)

    def _markdown_for(self, placeholder: str) -> str:
        """Returns what stands in for a placeholder. `table.LIBRARY` gives a table of that library's entries."""
        passage = self.game.reference.passage(placeholder, self.ruleset, self.language)
        if passage is not None:
            return passage
        if placeholder.startswith("table."):
            return self._table_of(placeholder.removeprefix("table."))
        words = numbers.in_words(self.ruleset, placeholder, self.language)
        if placeholder.startswith("+"):
            return words
        # A dice formula may have asterisks in it.
        return inert_markdown(words)

    def _table_of(self, library: str) -> str:
        rows = []
        for key, entry in self.libraries[library].items():
            rows.append([say(entry.name, self.language), self._explain_entry(library, key).text])
        return numbers.markdown_table([self._word(library), self._word("rule_about")], rows)

    def _plain(self, term: WrittenTerm, ruleset: Ruleset) -> str:
        return numbers.filled(say(term.text, self.language), ruleset, self.language)

    def _explain_written(self, term_id: str) -> Explanation:
        term, topic = self._written[term_id]
        text = self._plain(term, self.ruleset)
        usual_text = self._plain(term, opening_ruleset(self.game))

        kind_text = ""
        if term.kind:
            kind_term, _topic = self._written[term.kind]
            kind_text = self._plain(kind_term, self.ruleset)
        if not self.is_on(topic):
            kind_text = joined([kind_text, self._word("left_to_the_gm")])

        return Explanation(
            id=term.id,
            name=term.name or self.game.words.terms.get(term.id) or self.game.words.label(term.id),
            text=text,
            kind_text=kind_text,
            house=term.house or text != usual_text,
            topic=topic,
            value_ids=(term.id, *term.also),
        )

    def _describe_entry(self, library: str, key: str) -> str:
        """Returns what an entry says of itself, followed by its numbers."""
        entry = self.libraries[library][key]
        sentences = []

        usual_entry = self.game.starter_ruleset.library(library).get(key)
        # A GM who has renamed one of our entries has made something else of it.
        if f"{library}.{key}" in self._written and usual_entry and usual_entry.name == entry.name:
            term, _topic = self._written[f"{library}.{key}"]
            sentences.append(self._plain(term, self.ruleset))

        fields = entry.model_dump(mode="json") | {"name": None}
        for field in PROSE_FIELDS:
            if fields.get(field):
                sentences.append(say(fields.pop(field), self.language))

        facts = self.find_facts(library, fields)
        if facts:
            sentences.append(_as_sentence(facts, self.language))
        return joined(sentences) or self._word("changes_no_numbers")

    def _explain_entry(self, library: str, key: str) -> Explanation:
        entry = self.libraries[library][key]
        changed = entry != self.game.starter_ruleset.library(library).get(key)
        explanation = Explanation(
            id=f"{library}.{key}",
            name=entry.name,
            text=self._describe_entry(library, key),
            kind_text="",
            house=changed,
            topic=None,
            library=library,
            value_ids=(key,) if library in self.game.reference.score_libraries else (),
        )
        if library not in self._written:
            return explanation
        kind_term, topic = self._written[library]
        kind_text = self._plain(kind_term, self.ruleset)
        return explanation._replace(kind_text=kind_text, house=changed or kind_term.house, topic=topic)
