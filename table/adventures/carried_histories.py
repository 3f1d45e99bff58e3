"""Describes the histories that travel in a campaign's file, since the log that travels has no earlier states."""

from collections.abc import Container
from typing import Any

from core.models import Campaign
from core.storage import records
from rules.core.base import Frozen, Key

KIND = "history"
COLLECTION = "histories"
PAGE = "page"
"""A carried history of this kind only says that a GM wrote the page."""
NEVER = 2**53 - 1
"""This stands for the revision of something that has not happened."""


class Edit(Frozen):
    """This is one change to a state, as a merge patch on its outline."""

    revision: int
    patch: dict[str, Any]
    renames: bool = False


class CarriedHistory(Frozen):
    """This is what an earlier campaign's log told of one state. `History` explains the fields that it shares."""

    id: Key
    subject: str
    """This is the key of the record or the page that it tells of."""
    kind: Key
    first: dict[str, Any] | None = None
    """This is None if the state never changed."""
    first_format: int = 0
    edits: tuple[Edit, ...] = ()
    images: tuple[Key, ...] = ()
    """The first version and the edits use these images."""
    created_at: int = 0
    made_by_gm: bool = False
    has_gap: bool = False
    past_is_lost: bool = False
    played_from: int = NEVER
    handed_over_at: int = NEVER
    released_at: int = NEVER


def carried_in(campaign: Campaign) -> dict[str, CarriedHistory]:
    """Returns the histories that came in the campaign's file, by their subjects."""
    by_subject = {}
    for record in campaign.records.filter(collection=COLLECTION):
        carried = records.decode(campaign.game, record.kind, record.state, record.format)
        by_subject[carried.subject] = carried
    return by_subject


def forget(campaign: Campaign, subjects: Container[str]) -> None:
    """Deletes the carried histories of things that have themselves been deleted."""
    for subject, carried in carried_in(campaign).items():
        if subject in subjects:
            campaign.records.filter(key=carried.id).delete()
