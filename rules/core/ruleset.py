"""The ruleset, which holds a campaign's content and its optional rules.

Each game subclasses `Ruleset` and ships a starting one. A campaign's house rules are a patch on that.
A *library* is a field of the ruleset that holds entries by key, such as its effects or its foes.
"""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal, Self, TypeVar, get_args, get_origin

from pydantic import Field, model_validator

from rules.board.state import BoardRules
from rules.characters import DarkSight, Sheet, TokenSize
from rules.core.base import LONGEST_LABEL, Amount, Change, Frozen, Key
from rules.core.effects import EffectBody
from rules.core.text import Name
from rules.core.time.clock import Daylight
from rules.core.updates.state import LibraryRow
from rules.errors import InvalidError

T = TypeVar("T")

Entries = dict[str, dict[str, Any]]
"""The JSON of some entries of the libraries, by the library's name and then by the entry's key."""
EntryName = tuple[str, str]
"""The name of a library, and the key of one of its entries."""


class Foe(Frozen):
    """A ready-made opponent in the library, which the GM can add to a fight."""

    name: Name
    about: Name | None = None
    sheet: Sheet
    token_size: TokenSize = Field(1, description="On a map, its token covers this many cells a side.")
    dark_sight: DarkSight = Field(0, description="Where darkness hides, it sees this many metres without light.")
    drawing: Key | None = Field(None, description="Its copies wear this drawn portrait, whatever they are named.")
    portrait: Key | None = Field(None, description="This is the id of the picture that was uploaded for it.")


class OwnValue(Frozen):
    """A gauge, a number or a text that a campaign adds to each of its sheets, besides those of the game."""

    name: Name
    shown_as: Literal["own_gauge", "own_number", "own_text"] = "own_gauge"
    starts_at: Change = 0
    up_to: Amount = Field(10, description="The highest value of a gauge. A number or a text ignores it.")


PICTURE_FIELDS = frozenset({"Foe.drawing", "Foe.portrait"})
"""A foe's picture has a dialog of its own."""
UNLISTED = PICTURE_FIELDS | {
    "id",
    "copy_of",
    "former",
    "money",
    "own_numbers",
    "own_texts",
    "times_used",
    "Until.slot",
    "Until.count",
    "withheld",
}
"""The fields that the house-rule editor leaves out in every game."""


class Ruleset(Frozen):
    """The libraries and options that every game has."""

    unlisted: ClassVar[frozenset[str]] = UNLISTED
    """The fields that the house-rule editor leaves out. Each is written as `name` or as `Model.name`."""
    secret_fields: ClassVar[frozenset[str]] = frozenset({"foes", "withheld", "former"})
    """Only the GM may read these fields."""
    named_in_chat: ClassVar[tuple[str, ...]] = ("own_values",)
    """The libraries whose entries a roll or a chat line refers to by name. No two such entries may share a name."""
    named_on_sheets: ClassVar[dict[str, str]] = {}
    """The libraries that `entries_named_by` names, by the fields of a sheet that hold their keys."""

    effects: Mapping[Key, EffectBody] = {}
    foes: Mapping[Key, Foe] = {}
    own_values: Mapping[Key, OwnValue] = Field({}, max_length=50)
    daylight: Daylight = Daylight()
    board: BoardRules = BoardRules()
    allies_swap_freely: bool = False
    """Allies may trade places in the turn order whenever no foe comes between them, and not only when they are tied."""
    withheld: Entries = {}
    """An adventure's sheets need these entries, which the GM has yet to share. They are in no library, so nothing
    lists or offers them. `for_sheet` finds those that one sheet has, by keys that nobody can guess."""
    former: dict[Key, dict[Key, tuple[dict[str, Any], ...]]] = {}
    """These are the earlier editions of the entries that sheets hold copies of, by library and key, oldest first.
    They tell what the GM has edited in an entry from what a holder has changed on their copy."""

    @model_validator(mode="after")
    def _check_former(self) -> Self:
        for section, editions_by_key in self.former.items():
            if section not in self.held_libraries():
                raise ValueError("this game has no such library")
            for key in editions_by_key:
                self.former_editions(section, key)
        return self

    @model_validator(mode="after")
    def _check_withheld(self) -> Self:
        for section, entries in self.withheld.items():
            if section not in self.libraries():
                raise ValueError("this game has no such library")
            for key in entries:
                self.withheld_entry(section, key)
        return self

    def withheld_entry(self, section: str, key: str) -> Any:
        """Returns an entry that is withheld from a library, or None if there is none."""
        content = self.withheld.get(section, {}).get(key)
        if content is None:
            return None
        return self.entry_type(section).model_validate(content)

    @classmethod
    def entry_type(cls, section: str) -> Any:
        """Returns the model of a library's entries."""
        _key_type, entry_type = get_args(cls.model_fields[section].annotation)
        return entry_type

    @classmethod
    def held_libraries(cls) -> list[str]:
        """Returns the names of the libraries whose edits are offered to those who hold an entry, such as `weapons`."""
        return [section for section in cls.libraries() if issubclass(cls.entry_type(section), LibraryRow)]

    def former_editions(self, section: str, key: str) -> list[LibraryRow]:
        """Returns what an entry was before each of its edits, oldest first."""
        contents = self.former.get(section, {}).get(key, ())
        return [self.entry_type(section).model_validate(content) for content in contents]

    def _remembering_editions(self, old: Self) -> Self:
        """Returns the ruleset with the earlier editions of each entry, among them the one that it replaces."""
        former: dict[str, dict[str, tuple[dict[str, Any], ...]]] = {}
        for section in self.held_libraries():
            for key, entry in self.library(section).items():
                earlier = self.former_editions(section, key) + old.former_editions(section, key)
                replaced = old.library(section).get(key, entry)
                if replaced != entry:
                    earlier.append(replaced)
                editions = {version.edition: version for version in earlier if version.edition != entry.edition}
                if editions:
                    versions = editions.values()
                    contents = [version.model_dump(mode="json", exclude_defaults=True) for version in versions]
                    former.setdefault(section, {})[key] = tuple(contents)
        return self.but(former=former)

    def entries_named_by(self, sheet: Any) -> Iterable[EntryName]:
        """Returns the entries that a sheet names by their keys. A game whose sheets name any overrides this."""
        return ()

    def for_sheet(self, sheet: Sheet) -> Self:
        """Returns the ruleset by which one sheet is read. Its libraries also have that sheet's withheld entries."""
        if not self.withheld:
            return self
        ruleset = self
        for section, key in self.entries_named_by(sheet):
            library = ruleset.library(section)
            if key not in library and key in self.withheld.get(section, ()):
                ruleset = ruleset.but(**{section: {**library, key: self.withheld_entry(section, key)}})
        return ruleset

    def withholding(self, entries: Entries) -> Self:
        """Returns a ruleset that withholds just these entries, apart from any that its libraries have."""
        withheld: Entries = {}
        for section, contents in entries.items():
            for key, content in contents.items():
                if key not in self.library(section):
                    withheld.setdefault(section, {})[key] = content
        return self.but(withheld=withheld)

    @classmethod
    def libraries(cls) -> list[str]:
        """Returns the names of the fields that hold entries by key, and that a GM can add to."""
        names = []
        for name, field in cls.model_fields.items():
            is_mapping = get_origin(field.annotation) in (dict, Mapping)
            if not is_mapping or name in cls.unlisted:
                continue
            _key_type, entry_type = get_args(field.annotation)
            if isinstance(entry_type, type) and issubclass(entry_type, Frozen):
                names.append(name)
        return names

    def following(self, old: Self) -> Self:
        """Returns the ruleset to save when this one replaces `old`.

        A game extends this to carry over whatever existing sheets still need from the old ruleset.
        """
        return self.withholding(old.withheld)._remembering_editions(old)

    def references(self) -> dict[str, Mapping[str, Name]]:
        """Describes the fields that hold the key of some other content. A game that has such fields overrides this.

        The result maps each field's name to the keys that it may hold, and each of those keys to a name to show.
        """
        return {}

    def name_on(self, sheet: Any, field: str, key: str) -> Name | None:
        """Returns the name of the entry that a key in a sheet's field stands for, or None if it is not known."""
        return self.references().get(field, {}).get(key)

    def library_key(self, sheet: Any, field: str, key: str) -> str:
        """Returns the key under which the library has what a key in a sheet's field stands for."""
        return key

    def check_edit(self, old: Self) -> None:
        """Raises `InvalidError` if the GM's edit of `old` has put in something that the models alone cannot refuse."""

    def new_entry(self, section: str) -> dict[str, Any] | None:
        """Returns the values that the editor fills in for a new entry in a library, or None for the plain defaults."""
        return None

    def images(self) -> set[str]:
        """Returns the ids of the pictures that were uploaded for the library's foes."""
        return {foe.portrait for foe in self.foes.values() if foe.portrait}

    def choices(self) -> dict[str, Any]:
        """Returns the fields that any player's dialogs may offer choices from. The foes are the GM's secret."""
        fields = dict(self)
        for name in self.secret_fields:
            del fields[name]
        return fields

    def library(self, name: str) -> Mapping[str, Any]:
        """Returns the library with this name, or an empty one if the game has none.

        The templates for a list on the sheet, such as `weapons`, are in the library of the same name.
        """
        entries: Mapping[str, Any] = getattr(self, name, {})
        return entries


def pick(content: Mapping[str, T], key: str, field: str) -> T:
    """Returns the entry with a key that a user gave in `field`.

    Raises `InvalidError`, with the list of valid keys, if there is no such entry.
    """
    if key not in content:
        raise InvalidError("unknown_choice", field=field, given=key[:LONGEST_LABEL], choices=", ".join(content))
    return content[key]
