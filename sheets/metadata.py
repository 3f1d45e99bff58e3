"""Stores the JSON that outside tools keep on a character.

It is stored as a note and not in the character's state, so that a bot's bookkeeping never blocks an undo.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from core.storage import quotas
from core.storage.snapshot import Snapshot
from core.storage.writes import Write
from rules.characters import Character, Viewer
from rules.core.base import CONTROL_CHARACTERS, merged
from rules.errors import TooLargeError
from sheets import notes_apart
from sheets.access import controlled_character
from sheets.models import Note

NOTE_KIND = "metadata"
MOST_KILOBYTES = 16


def _current(stored_notes: Iterable[Note], character_id: str) -> Note:
    """Returns the note that has a character's metadata. If there is none, it returns an empty one that is not saved."""
    for note in stored_notes:
        if note.kind == NOTE_KIND:
            return note
    return Note(character_id=character_id, kind=NOTE_KIND, text="{}")


def read(snapshot: Snapshot, viewer: Viewer, character: Character) -> dict[str, Any]:
    """Returns a character's metadata, as the viewer's group knows it."""
    kinds = [NOTE_KIND, Note.AS_LAST_SEEN[NOTE_KIND]]
    stored_notes = list(Note.objects.filter(character__key=character.id, kind__in=kinds))
    note = notes_apart.last_seen(snapshot, stored_notes, viewer, character, NOTE_KIND)
    note = note or _current(stored_notes, character.id)
    return dict(json.loads(note.text))


def _json_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def merge(change: Write, character_id: str, patch: dict[str, Any]) -> None:
    """Applies a JSON merge patch to a character's metadata. Raises `TooLargeError` if the whole would be too long."""
    character = controlled_character(change.seat, character_id)
    quotas.check(change.seat.campaign)

    note = _current(Note.objects.filter(character__key=character.id, kind=NOTE_KIND), character.id)
    metadata = merged(json.loads(note.text), patch)
    text = json.dumps(metadata, separators=(",", ":"), ensure_ascii=False)
    # JSON leaves a few control characters unescaped, and a campaign's file with those in it could not be imported.
    text = CONTROL_CHARACTERS.sub(_json_escape, text)
    if len(text.encode()) > MOST_KILOBYTES * 1024:
        raise TooLargeError("too_large", field="metadata", most=f"{MOST_KILOBYTES} KB")

    notes_apart.keep_from_other_groups(change, note, text, note.version + 1)
    note.version += 1
    note.text = text
    note.save()
