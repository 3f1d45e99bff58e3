"""Finds a character for a viewer, and refuses a viewer who may not read or change it.

A viewer controls a character if they are the GM or its player. Others may be allowed to read its sheet.
A character that the viewer does not even know of raises `MissingError`, as if it did not exist.
"""

from core.seats import Seat
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.errors import ForbiddenError


def check_control(viewer: Viewer, character: Character) -> None:
    """Raises `ForbiddenError` unless the viewer is the GM or the character's player."""
    if not viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)


def controlled_character(seat: Seat, character_id: str) -> Character:
    """Returns a character. Raises `ForbiddenError` unless the seat is the GM's or its player's."""
    character = seat.snapshot.character(character_id, seat.viewer)
    check_control(seat.viewer, character)
    return character


def readable_character(snapshot: Snapshot, character_id: str, viewer: Viewer) -> Character:
    """Returns a character. Raises `ForbiddenError` unless the viewer may read its sheet."""
    character = snapshot.character(character_id, viewer)
    if not viewer.reads(character):
        raise ForbiddenError("not_yours", character=character.name)
    return character
