"""This module makes forms from pydantic models, so that a field added to a game's ruleset is editable at once."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from campaigns.house.controls import Checkboxes, CommaList, Control, Group, Rows, Select, Tallies, TextArea, Toggle
from campaigns.house.formula_controls import Formula, FormulaGroup
from core.web.language import current_language
from rules.characters import Row
from rules.core.game import Game
from rules.core.ruleset import Ruleset
from rules.core.text import Text, say

RARELY_SET = ("successes", "again_on", "resists")
"""These mappings get one line, and not a box for each key."""
ADDED_TO_A_NUMBER = ("adjust", "modifiers", "traits")
"""A summary shows the numbers of these mappings with their signs."""


def _alternatives(annotation: Any) -> list[Any]:
    """Returns the types that a value may have. For `Annotated[int, ...] | None`, these are `int` and `NoneType`."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return _alternatives(get_args(annotation)[0])
    if origin not in (Union, UnionType):
        return [annotation]
    alternatives = []
    for member in get_args(annotation):
        alternatives.extend(_alternatives(member))
    return alternatives


def _literal_values(annotation: Any) -> list[str | int]:
    values: list[str | int] = []
    for alternative in _alternatives(annotation):
        if get_origin(alternative) is Literal:
            values.extend(get_args(alternative))
    return values


def _is_model(annotation: Any) -> bool:
    """Returns whether a type needs a group of controls. A `Text` is a model too, but it is edited as one line."""
    return isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation is not Text


class Forms:
    """This makes the forms of one campaign, whose menus offer what its ruleset holds.

    `unlisted` names the fields to leave out, as `field` or `Model.field`. A caller that passes it wants a form for
    something other than the ruleset, such as a row of a sheet, and gets a more compact one.
    """

    def __init__(self, game: Game, ruleset: Ruleset, unlisted: frozenset[str] | None = None) -> None:
        self.game = game
        self.ruleset = ruleset
        self.compact = unlisted is not None
        self.unlisted = ruleset.unlisted if unlisted is None else unlisted
        # Some fields name other content by its key. For each of them, this has the keys that it may hold.
        self.references = {
            "adjust": game.effects.adjustable(ruleset),
            "modifiers": game.checks.kinds(ruleset),
            **ruleset.references(),
        }

    @property
    def sections(self) -> list[str]:
        """Returns the names of the ruleset's libraries, such as `effects` and `foes`."""
        return self.ruleset.libraries()

    def label(self, key: str) -> str:
        """Returns the game's word for a field or a choice, in the reader's language."""
        return say(self.game.words.label(key), current_language())

    def of(self, model: type[BaseModel]) -> Group:
        """Returns the form for any model."""
        return self._group("", model)

    def entry(self, section: str) -> Group:
        """Returns the form for one entry of a library."""
        library_field = type(self.ruleset).model_fields[section]
        _key_type, entry_type = get_args(library_field.annotation)
        return self._group(self.label(section), entry_type)

    def numbers(self) -> Group:
        """Returns the form for all the fields of the ruleset that are not libraries."""
        sections = self.sections
        children = {}
        for name, field in self._listed_fields(type(self.ruleset)).items():
            if name not in sections:
                children[name] = self._field_control(name, field)
        # The formulas come first, because they change the most.
        if "formulas" in children:
            children = {"formulas": children["formulas"]} | children
        return Group("", children=children)

    def _listed_fields(self, model: type[BaseModel]) -> dict[str, FieldInfo]:
        """Returns the fields that get a control. A field that is unlisted for a model is so for its subclasses too."""
        fields = {}
        for name, field in model.model_fields.items():
            qualified_names = [f"{base.__name__}.{name}" for base in model.__mro__]
            if name not in self.unlisted and self.unlisted.isdisjoint(qualified_names):
                fields[name] = field
        return fields

    def _group(self, label: str, model: type[BaseModel], optional: bool = False) -> Group:
        children = {name: self._field_control(name, field) for name, field in self._listed_fields(model).items()}
        return Group(label, optional=optional, children=children)

    def _field_control(self, name: str, field: FieldInfo) -> Control:
        """Returns the control for a field, with the field's default and any wording that the game has for it."""
        control = self._control_for_type(name, field.annotation)
        if not field.is_required():
            control.default = to_jsonable_python(field.default)
        summary = self.game.words.terms.get(f"summary_{name}")
        if summary:
            control.summary = say(summary, current_language())
        return control

    def _control_for_type(self, name: str, annotation: Any) -> Control:
        """Returns the control that suits a field's declared type. Of a union, the first member decides."""
        label = self.label(name)
        alternatives = _alternatives(annotation)
        main_type = alternatives[0]
        optional = NoneType in alternatives

        if name == "formulas":
            return self._formulas_control(main_type)
        if _is_model(main_type):
            return self._group(label, main_type, optional)
        if get_origin(main_type) is dict:
            return self._mapping_control(name, key_type=get_args(main_type)[0])
        if get_origin(main_type) is tuple:
            return self._list_control(name, item_type=get_args(main_type)[0])

        options = self._options(name, annotation)
        if options:
            return Select(label, options=options, optional=optional)
        if main_type is bool:
            return Toggle(label)
        if name == "text":
            return TextArea(label)
        return Control(label)

    def _formulas_control(self, model: Any) -> Control:
        """Returns the control for a game's formulas. Their model has each of them `worded`, and as it is `typed`."""
        formulas = model()
        language = current_language()
        authors = {key: say(text, language) for key, text in formulas.worded.items()}
        boxes: dict[str, Control] = {}
        for key, box in self.of(model).children.items():
            boxes[key] = Formula(box.label, default=box.default, typed=formulas.typed(key, language))
        hint = self.label("formulas_hint")
        return FormulaGroup(self.label("formulas"), children=boxes, hint=hint, authors=authors)

    def _mapping_control(self, name: str, key_type: Any) -> Control:
        """Returns the control for a mapping of numbers: a box for each possible key, or one line for them all."""
        label = self.label(name)
        options = self._options(name, key_type)
        if self.compact or name in RARELY_SET:
            return Tallies(label, options=options)
        summary = "{label} {signed}" if name in ADDED_TO_A_NUMBER else None
        children = {key: Control(key_label, summary=summary) for key, key_label in options.items()}
        return Group(label, children=children)

    def _list_control(self, name: str, item_type: Any) -> Control:
        """Returns the control for a list of models, of choices, or of anything that is typed."""
        label = self.label(name)
        if _is_model(item_type):
            library = {}
            if issubclass(item_type, Row):
                # A list on a sheet, such as its weapons, can be filled from the library of the same name.
                library = to_jsonable_python(self.ruleset.library(name))
            return Rows(label, row=self._group(label, item_type, optional=True), library=library)

        options = self._options(name, item_type)
        if options:
            return Checkboxes(label, options=options)
        return CommaList(label)

    def _options(self, name: str, annotation: Any) -> dict[str, str]:
        """Returns the values that a field may hold, each with its label. It is empty if anything may be typed."""
        literal_values = _literal_values(annotation)
        if not literal_values:
            names_by_key = self.references.get(name, {})
            return {key: say(entry_name, current_language()) for key, entry_name in names_by_key.items()}

        options = {}
        for value in literal_values:
            # A number, or the letter of a rank, reads the same in every language.
            if isinstance(value, str) and name != "rank":
                options[value] = self.label(value)
            else:
                options[str(value)] = str(value)
        return options
