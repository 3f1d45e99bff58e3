"""Makes a ruleset's forms from its models, so that a field added to a game is editable at once."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from campaigns.house.controls import Area, Control, Group, Rows, Select, Series, Tallies, Ticks, Toggle
from core.web.language import current_language
from rules.characters import Row
from rules.core.game import Game
from rules.core.ruleset import Ruleset
from rules.core.text import Text, say

RARELY_SET = ("successes", "again_on", "resists")
"""Mappings that get one line, and not a box for each key."""
ADDED_TO_A_NUMBER = ("adjust", "modifiers", "traits")
"""Mappings whose numbers a summary shows with their signs."""


def _alternatives(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [each for part in get_args(annotation) for each in _alternatives(part)]
    return [annotation]


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation is not Text


class Forms:
    def __init__(self, game: Game, ruleset: Ruleset, unlisted: frozenset[str] | None = None) -> None:
        """With fields of their own to leave out, they are the forms of something else, and are more compact."""
        self.game, self.ruleset, self.compact = game, ruleset, unlisted is not None
        self.unlisted = ruleset.unlisted if unlisted is None else unlisted
        self.references = {
            "adjust": game.effects.adjustable(ruleset),
            "modifiers": game.checks.kinds(ruleset),
            **ruleset.references(),
        }

    def label(self, key: str) -> str:
        return say(self.game.words.label(key), current_language())

    def _options(self, name: str, annotation: Any) -> dict[str, str]:
        literals = [
            value for each in _alternatives(annotation) if get_origin(each) is Literal for value in get_args(each)
        ]
        if literals and name == "rank":
            return {value: value for value in literals}
        if literals:
            return {str(value): self.label(value) if isinstance(value, str) else str(value) for value in literals}
        return {key: say(each, current_language()) for key, each in self.references.get(name, {}).items()}

    def _listed(self, model: type[BaseModel]) -> dict[str, Any]:
        owners = [each.__name__ for each in model.__mro__]
        return {
            name: info
            for name, info in model.model_fields.items()
            if self.unlisted.isdisjoint([name, *(f"{owner}.{name}" for owner in owners)])
        }

    def _field(self, name: str, info: Any) -> Control:
        control = self._control(name, info.annotation)
        control.default = None if info.is_required() else to_jsonable_python(info.default)
        if summary := self.game.words.terms.get(f"summary_{name}"):
            control.summary = say(summary, current_language())
        return control

    def _group(self, label: str, model: type[BaseModel], optional: bool = False) -> Group:
        children = {name: self._field(name, info) for name, info in self._listed(model).items()}
        return Group(label, optional=optional, children=children)

    def _control(self, name: str, annotation: Any) -> Control:
        label, kinds = self.label(name), _alternatives(annotation)
        kind, optional = kinds[0], NoneType in kinds
        if _is_model(kind):
            return self._group(label, kind, optional)
        if get_origin(kind) is dict:
            keys = self._options(name, get_args(kind)[0])
            if self.compact or name in RARELY_SET:
                return Tallies(label, options=keys)
            summary = "{label} {signed}" if name in ADDED_TO_A_NUMBER else None
            return Group(label, children={key: Control(words, summary=summary) for key, words in keys.items()})
        if get_origin(kind) is tuple:
            item = get_args(kind)[0]
            if _is_model(item):
                library = to_jsonable_python(self.ruleset.library(name)) if issubclass(item, Row) else {}
                return Rows(label, row=self._group(label, item, optional=True), library=library)
            return Ticks(label, options=options) if (options := self._options(name, item)) else Series(label)
        if options := self._options(name, annotation):
            return Select(label, options=options, optional=optional)
        return Toggle(label) if kind is bool else Area(label) if name == "text" else Control(label)

    @property
    def sections(self) -> list[str]:
        return self.ruleset.libraries()

    def of(self, model: type[BaseModel]) -> Group:
        return self._group("", model)

    def entry(self, section: str) -> Group:
        _key_type, entry_type = get_args(type(self.ruleset).model_fields[section].annotation)
        return self._group(self.label(section), entry_type)

    def numbers(self) -> Group:
        """Everything that is in no library."""
        listed = self._listed(type(self.ruleset)).items()
        return Group("", children={name: self._field(name, info) for name, info in listed if name not in self.sections})
