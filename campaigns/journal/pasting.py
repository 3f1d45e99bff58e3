"""Takes in a text that was written as a note: its front matter, its pictures, and its links to other notes."""

from pydantic import TypeAdapter, ValidationError

from campaigns.journal.schemas import TYPED_TAG, PageEdit, Tags
from campaigns.models import Image, Page
from core.markup import front_matter, note_links
from core.markup.finding import Finder
from core.markup.front_matter import Field
from rules.characters import Viewer

_tags: TypeAdapter[tuple[str, ...]] = TypeAdapter(Tags)


def _with_tags_of(field: Field, tags: tuple[str, ...]) -> tuple[str, ...] | None:
    """Returns these tags and those of a field, or None if it has no tags or they are more than a page can have."""
    values = field.values() if field.name in front_matter.TAG_FIELDS else None
    if values is None:
        return None
    added = [tag.strip() for tag in TYPED_TAG.findall(",".join(values))]
    try:
        return _tags.validate_python(tuple(dict.fromkeys([*tags, *added])))
    except ValidationError:
        return None


def take_tags(fields: list[Field], tags: tuple[str, ...] = ()) -> tuple[tuple[str, ...], list[Field]]:
    """Returns these tags with those of some front matter, and the fields that are left."""
    other_fields = []
    for field in fields:
        more_tags = _with_tags_of(field, tags)
        if more_tags is None:
            other_fields.append(field)
        else:
            tags = more_tags
    return tags, other_fields


def _embedded_names(text: str) -> set[str]:
    """Returns what a text embeds, other than by an address."""
    names = set()

    def note(link: note_links.Link) -> None:
        if link.embed and not note_links.WEB_ADDRESS.match(link.target):
            names.add(link.target)

    note_links.rewrite(text, note)
    return names


def _with_pictures(text: str, page: Page, gm: Viewer) -> str:
    """Returns a GM's text in which each picture that is embedded by its file's name has its address instead."""
    names = _embedded_names(text)
    if page.author_id != gm.id or page.visibility != "gm":
        # A player may have typed a name on this page, to have a secret picture appear when the GM next saves it.
        names -= _embedded_names(page.body)
    if not names:
        return text
    named_images = Image.objects.filter(campaign_id=page.campaign_id, binned=None).exclude(name="")
    ids_by_path = dict(named_images.values_list("name", "id"))
    finder = Finder(ids_by_path)

    def as_picture(link: note_links.Link) -> str | None:
        if not link.embed or link.target not in names:
            return None
        path = finder.find(link.target, source="")
        if path is None:
            return None
        return link.as_picture(f"image:{ids_by_path[path]}")

    return note_links.rewrite(text, as_picture)


def taken_in(edit: PageEdit, page: Page, viewer: Viewer) -> PageEdit:
    """Returns an edit in which the tags of the text's front matter are the page's, and links to files lead to pages.

    The other fields become a passage of the GM's. A player has no passages, so theirs stay as they were typed.
    """
    if edit.body is None:
        return edit
    text = note_links.rewrite(edit.body, note_links.as_page_link)
    if viewer.gm:
        text = _with_pictures(text, page, viewer)
    fields, body = front_matter.split(text)
    present_tags = tuple(page.tags.splitlines()) if edit.tags is None else edit.tags
    tags, fields = take_tags(fields, present_tags)

    # A GM who edits a player's page must not take the player's own fields out of their sight.
    present_fields, _ = front_matter.split(page.body)
    is_players_own = page.author_id != viewer.id and fields == present_fields
    if viewer.gm and not is_players_own:
        body = front_matter.with_properties(fields, body)
    elif fields:
        body = f"{front_matter.written(fields)}\n{body}"
    if body == edit.body:
        return edit
    # The text may have grown, so it is validated again.
    return PageEdit.model_validate(dict(edit) | {"body": body, "tags": tags})
