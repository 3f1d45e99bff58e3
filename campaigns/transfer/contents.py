"""Describes what an exported campaign holds.

The file is a zip. `campaign.json`, its head, has the campaign's settings and all its states. Notes, journal pages,
their versions and the log each have a file with one JSON object on every line. Pictures are in `images/`, and sounds
in `sounds/`.
"""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AwareDatetime, FailFast, Field, model_validator

from accounts.models import LONGEST_NAME
from campaigns.journal.schemas import Folder, Tags, Visibility
from campaigns.journal.schemas import Kind as PageKind
from campaigns.sounds import MOST_SOUNDS
from core.storage.undo import Revision
from core.web.bodies import parsed_json
from rules.core.base import Frozen, Key, Label, Line, Prose
from sheets.notes import Kind as NoteKind

HEAD_FILE = "campaign.json"
LOG_FILE = "log.jsonl"
IMAGES_FOLDER = "images/"
SOUNDS_FOLDER = "sounds/"

# Format 1 lacks these three files, and has their contents in its head.
NOTES_FILE = "notes.jsonl"
PAGES_FILE = "pages.jsonl"
VERSIONS_FILE = "versions.jsonl"

T = TypeVar("T")
FailFastList = Annotated[list[T], FailFast()]
"""Validation stops at this list's first bad item. An error for each of a million items would fill the memory."""

PersonName = Annotated[Line, Field(max_length=LONGEST_NAME)]


class SavedRecord(Frozen):
    """Holds one state, such as a character or an encounter."""

    key: Key
    kind: Key
    state: dict[str, Any]


class SavedNote(Frozen):
    """Holds one of a character's texts."""

    character: Key
    kind: NoteKind | Literal["metadata", "old_story", "old_metadata"]
    text: Prose
    player: str | None = Field(
        None, max_length=16, description="This is the id of who wrote private notes, or of a group that knows a text."
    )
    prepared_text: Prose | None = None

    @model_validator(mode="after")
    def _check_metadata_is_an_object(self) -> Self:
        if self.kind in ("metadata", "old_metadata"):
            parsed_json(self.text)
        return self


class SavedVersion(Frozen):
    """Holds one version of a journal page."""

    title: Label
    body: str
    author_name: PersonName
    at: AwareDatetime
    public: bool
    withdrawn: bool = False
    id: Key | None = None
    page: Key | None = None


class InlineVersion(Frozen):
    """Holds one version of a journal page in format 1, where all versions are in the head and so in memory at once."""

    title: Label
    # The body stays as bytes, because one emoji would make each letter of a Python string take four.
    body: bytes
    author_name: PersonName
    at: AwareDatetime
    public: bool


class SavedPage(Frozen):
    """Holds one journal page. Only format 1 fills `versions`."""

    id: Key
    kind: PageKind
    title: Label
    tags: Tags
    visibility: Visibility
    body: str
    archived: bool
    changed: AwareDatetime
    public_changed: AwareDatetime
    versions: FailFastList[InlineVersion] = []
    author: Key | None = None
    readers: FailFastList[Key] = []
    binned: AwareDatetime | None = None
    folder: Folder = ""


class SavedEntry(Frozen):
    """Holds one entry of the log."""

    revision: Revision
    at: AwareDatetime
    author_name: PersonName
    kind: Literal["action", "undo", "redo"]
    events: FailFastList[dict[str, Any]] = Field(min_length=1)
    dice: FailFastList[tuple[int, int]]
    entered: bool
    undone: bool
    omitted: bool = False
    via: PersonName = ""
    quotes: Revision | None = None
    author: Key | None = None


class SavedImage(Frozen):
    """Lists one image that was packed in the zip."""

    id: Key
    name: str = Field("", max_length=500, pattern=r"^[^\x00]*$")
    binned: AwareDatetime | None = None


class SavedSound(Frozen):
    """Lists one sound that was packed in the zip."""

    id: Key
    name: Label
    suffix: str = Field(max_length=4)
    binned: AwareDatetime | None = None

    @property
    def path(self) -> str:
        return f"{SOUNDS_FOLDER}{self.id}{self.suffix}"


class CampaignFile(Frozen):
    """Holds all of `campaign.json`. Only format 1 fills `notes` and `pages`."""

    kind: Literal["alpha-table campaign"] = "alpha-table campaign"
    format: int = Field(ge=1)
    id: Key
    name: Label
    system: Key
    house_rules: dict[str, Any]
    players: dict[str, PersonName] = Field(description="These are the members' names, by their ids on the old server.")
    records: FailFastList[SavedRecord]
    notes: FailFastList[SavedNote] = []
    pages: FailFastList[SavedPage] = []
    revision: Revision = Field(0, description="The copy goes on from here. The log lacks entries that tell nothing.")
    exported_by: Key | None = None
    handout: Key | None = Field(None, description="This is the id of the page that is on every screen.")
    drafts: dict[Key, dict[str, Any]] = Field({}, description="These are unfinished characters, by their makers' ids.")
    images: FailFastList[SavedImage] = Field([], description="These images were packed. Older files do not say.")
    sounds: FailFastList[SavedSound] = Field([], max_length=MOST_SOUNDS)


def image_file(image_id: str) -> str:
    """Returns the path of an image in the zip."""
    return f"{IMAGES_FOLDER}{image_id}.webp"


def all_values(event: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns an event's own values, and those that a retracted line keeps for when it is put back."""
    own_values = event.get("values", {})
    retracted_values = event.get("details", {}).get("values", {})
    return [own_values, retracted_values]


def images_in(event: dict[str, Any]) -> list[str]:
    """Returns the ids of the backdrops, portraits and attached pictures that an event shows."""
    image_ids = []
    # A retracted line keeps its picture in its details, for when it is put back.
    for line in (event, event.get("details", {})):
        if line.get("image"):
            image_ids.append(line["image"])
    for values in all_values(event):
        backdrop_id = values.get("image")
        if backdrop_id:
            image_ids.append(backdrop_id)
        portrait_id = values.get("look", {}).get("portrait")
        if portrait_id:
            image_ids.append(portrait_id)
    return image_ids
