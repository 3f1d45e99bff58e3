"""The part for a game with a catalogue of things to buy, and the values that it gives to the catalogue's pages.

The pages store, search and show entries. What an entry costs and does is the game's to say, in its own subclass.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import Frozen, Key, Prose, View
from rules.core.play import AnyPlay, C, R
from rules.core.text import Name, Text
from rules.core.updates.pending import PendingEdit
from rules.core.updates.state import Update

MOST_ENTRIES = 10_000
MOST_CHARACTERS = 30_000_000
"""All of a campaign's entries together may be this long, as they are stored."""
LONGEST_ENTRY = 200_000

T = TypeVar("T")


class CatalogueEntry(Frozen):
    """Something that can be bought. A game subclasses it to add what the entry costs and does."""

    id: Key = "new"
    name: Name
    kind: Key
    text: Prose | Text = ""
    secret: bool = False
    proposed_by: Key | None = Field(
        None, description="This is the id of the player who proposed it. Nobody can buy it until the GM accepts it."
    )

    @property
    def edition(self) -> str:
        """Returns a hash of the content. Entries that say the same thing have the same edition, in any campaign."""
        content = self.model_dump_json(exclude={"id", "secret", "proposed_by"}, exclude_defaults=True)
        return blake2b(content.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Outline:
    """What a search needs of an entry. A whole catalogue of these is kept in memory."""

    id: str
    name: Name
    kind: str
    secret: bool
    proposed_by: str | None
    edition: str
    ranks: tuple[str, ...]
    prices: tuple[str | None, ...]
    names: str
    """This is the entry's name in each language. It is folded, so that a search matches any way of writing it."""
    words: str
    """These are its names and all of its text, folded in the same way."""


def may_see(viewer: Viewer, entry: CatalogueEntry | Outline) -> bool:
    """Returns whether a viewer may see an entry. Players see no secret entries, and only their own proposals."""
    if viewer.gm:
        return True
    return not entry.secret and entry.proposed_by in (None, viewer.id)


@dataclass
class Reading(Generic[T]):
    """What was read from a pasted text, with warnings about what was not understood."""

    found: list[T] = field(default_factory=list)
    warnings: list[Text] = field(default_factory=list)


class Part(View):
    """One purchase of an entry, such as a rank of a bloodline."""

    title: str | Text | None
    price: str | None
    requires: str | Text | None
    facts: tuple[str | Text, ...] = Field(
        description="These say what the rules will do with it. All the rest is only text."
    )
    text: str | Text


class Offer(View):
    """What one character would get by buying an entry now."""

    level: int = Field(description="The character has this many of its parts.")
    title: Name | None = None
    price: str | None = None
    other_price: str | None = None
    owned: bool = False
    complete: bool = False
    obstacle: Text | None = None
    caution: Text | None = Field(None, description="This says why it may be of no use yet. It can still be bought.")
    update: Update | None = Field(
        None, description="What they own has been edited. They must take the edit before buying the next rank."
    )
    namesake: Update | None = Field(
        None, description="They own something else of this name, which the GM can turn into this entry."
    )


class Catalogue(ABC, Generic[C, R]):
    """This part reads, checks and prices entries. In its methods, `entry` is of the game's own `entry_type`."""

    entry_type: ClassVar[type[CatalogueEntry]]
    kinds: ClassVar[Mapping[str, Name]]
    """These are the names of the kinds of entry, by id. A search can be narrowed to one kind, or to one rank."""
    ranks: ClassVar[tuple[str, ...]]
    unlisted: ClassVar[frozenset[str]]
    """The form for editing an entry leaves these fields out."""

    @abstractmethod
    def read(self, text: str, ruleset: R) -> Reading[CatalogueEntry]:
        """Returns the entries in a pasted text, with warnings about what was not understood."""

    @abstractmethod
    def read_foes(self, text: str, ruleset: R) -> Reading[Any]:
        """Returns the foes in some pasted stat blocks, with warnings about what was not understood."""

    @abstractmethod
    def starter(self) -> list[CatalogueEntry]:
        """Returns the entries that the game ships with."""

    @abstractmethod
    def check(self, entry: Any, ruleset: R, /) -> None:
        """Refuses an entry that names something which the ruleset does not know."""

    @abstractmethod
    def outline(self, entry: Any, /) -> Outline:
        """Returns what a search needs of an entry."""

    @abstractmethod
    def parts(self, entry: Any, ruleset: R, /) -> tuple[Part, ...]:
        """Returns the purchases that an entry consists of, in the order that they are bought."""

    @abstractmethod
    def terms_digest(self, ruleset: R) -> str:
        """Returns a text that changes with those of the house rules that bear on an offer."""

    @abstractmethod
    def balance(self, character: C) -> str:
        """Returns what the character has to spend, as it is shown."""

    @abstractmethod
    def affords(self, character: C) -> Callable[[Outline], bool]:
        """Returns a test of whether the character can pay for an entry. A search asks it of every entry."""

    @abstractmethod
    def offer(self, entry: Any, character: C, ruleset: R, /) -> Offer:
        """Returns what the character would get by buying an entry now, or why they cannot."""

    @abstractmethod
    def owned(self, character: C) -> list[str]:
        """Returns the ids of the entries that the character has bought."""

    @abstractmethod
    def updates(self, character: C, entries: Mapping[str, CatalogueEntry], ruleset: R, /) -> tuple[Update, ...]:
        """Returns the edits that would change something for the character, and that they have not turned down."""

    @abstractmethod
    def pending_edit(self, play: AnyPlay, character_id: str, row_id: str, entry_id: str, accept: bool) -> PendingEdit:
        """Returns the edit that an entry has for a row, which is about to be answered. Refuses if there is none."""
