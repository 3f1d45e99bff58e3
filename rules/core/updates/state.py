"""The rows that can be copies of a library's entries, and what an offer of an edit consists of."""

from hashlib import blake2b
from typing import Any, ClassVar

from pydantic import Field

from rules.characters import Row
from rules.core.base import Frozen, Key, View
from rules.core.text import Name, Text


class CopyOf(Frozen):
    """This says which edition of which entry a row was copied from."""

    entry: Key
    edition: Key
    declined: Key | None = Field(None, description="Its holder last turned down an update to this edition.")


class LibraryRow(Row):
    """A row, such as a weapon, whose holder is offered the edits to its entry in the library of the list's name."""

    personal: ClassVar[frozenset[str]] = frozenset({"id", "copy_of"})
    """These fields describe one character's copy, such as the shots that were fired. No update touches them."""

    copy_of: CopyOf | None = Field(None, description="Without this, the row's entry is found by its name or values.")

    @property
    def follows_library(self) -> bool:
        """Whether the library has a say in this row. A game overrides this for rows that something else looks after."""
        return True

    @property
    def edition(self) -> str:
        """A hash of the content. Entries that say the same thing have the same edition, in any campaign."""
        content = self.model_dump_json(exclude=set(self.personal), exclude_defaults=True)
        return blake2b(content.encode(), digest_size=8).hexdigest()

    def shared_values(self) -> dict[str, Any]:
        """Returns the fields that are the same on every untouched copy of an entry."""
        return {name: value for name, value in self if name not in self.personal}


class Update(View):
    """Something that a character holds, whose entry has been edited since they got it."""

    row: str
    entry: str
    library: str | None = Field(None, description="The entry is in this library. Null stands for the catalogue.")
    name: Name
    edition: str
    changes: tuple[Text, ...] = Field(description="These say what taking the edit would change on the sheet.")
