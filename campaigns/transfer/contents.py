"""What is in the file of a whole campaign: `campaign.json`, files with one thing on each line, and `images/`."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AwareDatetime, FailFast, Field, model_validator

from campaigns.journal.writing import Kind as PageKind
from campaigns.journal.writing import Tags, Visibility
from core.storage.undo import Revision
from core.web.bodies import parsed_json
from rules.core.base import Frozen, Key, Label, Line, Prose
from sheets.notes import Kind as NoteKind

HEAD, LOG, IMAGES = "campaign.json", "log.jsonl", "images/"
NOTES, PAGES, VERSIONS = "notes.jsonl", "pages.jsonl", "versions.jsonl"
"""Format 1 has these in `campaign.json`."""

T = TypeVar("T")
Many = Annotated[list[T], FailFast()]
"""An error for each of a million members would fill the memory."""

PersonName = Annotated[Line, Field(max_length=40)]


class SavedRecord(Frozen):
    key: Key
    kind: Key
    state: dict[str, Any]


class SavedNote(Frozen):
    character: Key
    kind: NoteKind | Literal["metadata"]
    text: Prose
    player: str | None = Field(None, max_length=16, description="Whose private notes. Older files do not say.")

    @model_validator(mode="after")
    def _metadata_is_an_object(self) -> Self:
        if self.kind == "metadata":
            parsed_json(self.text)
        return self


class SavedVersion(Frozen):
    title: Label
    body: str
    author_name: PersonName
    at: AwareDatetime
    public: bool
    withdrawn: bool = False
    id: Key | None = None
    page: Key | None = None


class InlineVersion(Frozen):
    """In format 1, which has all of them in memory at once. As text, one emoji would make each letter four bytes."""

    title: Label
    body: bytes
    author_name: PersonName
    at: AwareDatetime
    public: bool


class SavedPage(Frozen):
    id: Key
    kind: PageKind
    title: Label
    tags: Tags
    visibility: Visibility
    body: str
    archived: bool
    changed: AwareDatetime
    public_changed: AwareDatetime
    versions: Many[InlineVersion] = []
    author: Key | None = None
    readers: Many[Key] = []
    binned: AwareDatetime | None = None


class SavedEntry(Frozen):
    revision: Revision
    at: AwareDatetime
    author_name: PersonName
    kind: Literal["action", "undo", "redo"]
    events: Many[dict[str, Any]] = Field(min_length=1)
    dice: Many[tuple[int, int]]
    entered: bool
    undone: bool
    omitted: bool = False
    via: PersonName = ""
    author: Key | None = None


class SavedImage(Frozen):
    id: Key
    binned: AwareDatetime | None = None


class CampaignFile(Frozen):
    kind: Literal["alpha-table campaign"] = "alpha-table campaign"
    format: int = Field(ge=1)
    id: Key
    name: Label
    system: Key
    house_rules: dict[str, Any]
    players: dict[str, PersonName] = Field(description="The members' names, by their ids on the old server.")
    records: Many[SavedRecord]
    notes: Many[SavedNote] = []
    pages: Many[SavedPage] = []
    exported_by: Key | None = None
    handout: Key | None = Field(None, description="The page that is on every screen.")
    drafts: dict[Key, dict[str, Any]] = Field({}, description="Unfinished characters, by their makers' ids.")
    images: Many[SavedImage] = Field([], description="Those that were packed. Older files do not say.")


def image_file(image_id: str) -> str:
    return f"{IMAGES}{image_id}.webp"


def all_values(event: dict[str, Any]) -> list[dict[str, Any]]:
    """An event's own, and those that a retracted line keeps for when it is put back."""
    return [event.get("values", {}), event.get("details", {}).get("values", {})]


def images_in(event: dict[str, Any]) -> list[str]:
    """Returns the ids of the backdrops and portraits that an event shows."""
    found = []
    for values in all_values(event):
        found += [values.get("image"), values.get("look", {}).get("portrait")]
    return [image for image in found if image]
