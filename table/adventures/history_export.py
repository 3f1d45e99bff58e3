"""Packs the histories for a campaign's file, so that its copy exports the same adventure."""

from base64 import b32encode
from collections.abc import Iterator
from hashlib import blake2b

from core.storage import formats
from core.storage.snapshot import Snapshot
from table.adventures.carried_histories import PAGE, CarriedHistory, Edit
from table.adventures.histories import GROUP_STAGE, History, read_histories
from table.adventures.material import pages_of_gms, texts_in

ID_BYTES = 10
"""So many bytes give the sixteen letters that every id has."""


def _id_for(subject: str) -> str:
    """Returns an id that follows from the subject's, so that the same campaign always gives the same file."""
    digest = blake2b(subject.encode(), digest_size=ID_BYTES).digest()
    return b32encode(digest).decode().lower()


def _may_be_prepared(history: History) -> bool:
    """Returns whether an adventure could ever hold a state. A player's own character is in none."""
    if history.kind != "character":
        return True
    if history.present.erased:
        return False
    return history.present.npc or history.made_by_gm or not history.created


def _packed(subject: str, history: History, image_ids: set[str]) -> CarriedHistory:
    edits: list[Edit] = []
    for edit in history.edits:
        if edit.patch and edit.revision < history.handed_over_at:
            edits.append(edit)

    first = None
    # A group's stage is deleted when the group ends, so the file may have no other version of it.
    if history.first != history.present or history.was_changed or history.kind == GROUP_STAGE:
        first = history.first.model_dump(mode="json", exclude_defaults=True)

    patches = [edit.patch for edit in edits]
    used_image_ids = image_ids.intersection(texts_in([first, patches]))
    return CarriedHistory(
        id=_id_for(subject),
        subject=subject,
        kind=history.kind,
        first=first,
        first_format=formats.current_version(),
        edits=tuple(edits),
        images=tuple(sorted(used_image_ids)),
        created_at=history.created_at,
        made_by_gm=history.made_by_gm,
        has_gap=history.has_gap,
        past_is_lost=history.past_is_lost,
        played_from=history.played_from,
        handed_over_at=history.handed_over_at,
        released_at=history.released_at,
    )


def histories_for_file(snapshot: Snapshot) -> Iterator[CarriedHistory]:
    """Yields all that a copy of the campaign needs in order to tell what was prepared."""
    image_ids = set(snapshot.campaign.images.values_list("id", flat=True))
    for key, history in read_histories(snapshot).items():
        if _may_be_prepared(history):
            yield _packed(key, history, image_ids)
    # The file has no roles, so another GM's pages would pass for a player's.
    for page_id in pages_of_gms(snapshot):
        yield CarriedHistory(id=_id_for(page_id), subject=page_id, kind=PAGE)
