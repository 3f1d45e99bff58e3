"""These are the shapes of what a client sends to the journal, and of what it gets back."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from rules.core.base import Frozen, Key, Label, Lenient, Prose, View

Kind = Literal["note", "person", "place", "quest", "night", "handout"]
Visibility = Literal["gm", "table"]

# People separate tags with commas, in either width, or begin each with a hash.
TYPED_TAG = re.compile(r"[^\s,，、#][^,，、#]*")


def _split_typed_tags(value: object) -> object:
    """Returns the tags in a line that someone typed. Any other value is left for pydantic to check."""
    if isinstance(value, str):
        return TYPED_TAG.findall(value)
    return value


Tags = Annotated[tuple[Label, ...], Field(max_length=30), BeforeValidator(_split_typed_tags)]

LONGEST_FOLDER = 500
# A link could not name a folder that held one of these characters, so they become their full-width twins.
FOLDER_LOOKALIKES = str.maketrans("#|[]\\", "＃｜［］/")


def tidy_folder(path: str) -> str:
    """Returns a folder's path with single slashes between its names, and none at its ends."""
    names = [" ".join(name.split()) for name in path.translate(FOLDER_LOOKALIKES).split("/")]
    return "/".join(name for name in names if name.strip("."))


Folder = Annotated[Prose, Field(max_length=LONGEST_FOLDER), AfterValidator(tidy_folder)]


class PageEdit(Frozen):
    """An edit changes the fields that it gives, and leaves the rest of the page as it is."""

    title: Label | None = None
    body: Prose | None = Field(
        None, description="The text is Markdown. It may hold `[[links]]`, and `:::gm` … `:::` round a secret."
    )
    kind: Kind | None = None
    tags: Tags | None = None
    folder: Folder | None = Field(None, description="This is a path such as `Places/Town`. Only the GM may set it.")
    visibility: Visibility | None = Field(None, description="Only the GM may set this to `gm`.")
    readers: tuple[Key, ...] | None = Field(
        None, max_length=50, description="These members may read the page, though its visibility is `gm`."
    )
    archived: bool | None = None
    version: str | None = Field(
        None, description="This is the version that was edited. If the page has changed since, the answer is 409."
    )


class NewPage(PageEdit):
    """A new page needs only a title."""

    title: Label


class Showing(Frozen):
    """This names the page that is shown on every screen."""

    page: Key | None = Field(None, description="This is the page's id. Null puts the shown page away.")


class ShowRequest(Showing):
    """The GM sends this to show a page, to put it away or to take it back."""

    group: Key | None = Field(None, description="While the party is split, the page is for this group alone.")
    take_back: bool = Field(
        False,
        description="This makes the page secret again in place of showing it. With no `page`, it takes back the one "
        "on every screen. The players to whom it had been handed out keep it.",
    )


class Restoring(Frozen):
    """These are the options for restoring an old version of a page."""

    force: bool = Field(
        False, description="This restores the version even if it shows the players text that they cannot read now."
    )


class HistoryQuery(Lenient):
    """This asks for one part of a page's history."""

    skip: int = Field(0, ge=0, le=10**9, description="So many of the newest versions are passed over.")


class PageSummary(View):
    """This is a page as a list shows it, without its text."""

    id: str
    title: str
    kind: str
    tags: tuple[str, ...]
    visibility: str
    archived: bool
    changed: datetime
    personal: bool = Field(False, description="The page is open to chosen players alone.")
    folder: str = Field("", description="Only the GM is told the folder.")


class PageView(PageSummary):
    """This is a whole page, as one viewer may read it."""

    body: str = Field(
        description="The text is Markdown. Only the GM gets the GM's passages, and the titles that secret links name."
    )
    version: str = Field(description="Send this back with an edit. If the page has changed since, the answer is 409.")
    editable: bool
    backlinks: tuple[PageSummary, ...]
    readers: tuple[str, ...] | None = Field(None, description="Only the GM gets these ids of the chosen players.")


class VersionView(View):
    """This is one version in a page's history, as one viewer may read it."""

    id: str
    title: str
    body: str
    author: str
    at: datetime
    secret: bool = Field(False, description="The players' history does not have this version.")
