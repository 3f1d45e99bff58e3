"""Stores the JSON that outside tools keep on a character.

It is stored as a note and not in the character's state, so that a bot's bookkeeping never blocks an undo.
"""

import json
import re
from typing import Any

from core.storage import quotas
from core.storage.writes import Write
from rules.core.base import CONTROL_CHARACTERS, merged
from rules.errors import TooLargeError
from sheets.access import controlled_character
from sheets.models import Note

NOTE_KIND = "metadata"
MOST_KILOBYTES = 16


def read(character_id: str) -> dict[str, Any]:
    note = Note.objects.filter(character__key=character_id, kind=NOTE_KIND).first()
    if note is None:
        return {}
    return dict(json.loads(note.text))


def _json_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def merge(change: Write, character_id: str, patch: dict[str, Any]) -> None:
    """Applies a JSON merge patch to a character's metadata. Raises `TooLargeError` if the whole would be too long."""
    character = controlled_character(change.seat, character_id)
    quotas.check(change.seat.campaign)

    metadata = merged(read(character.id), patch)
    text = json.dumps(metadata, separators=(",", ":"), ensure_ascii=False)
    # JSON leaves a few control characters unescaped, and a campaign's file with those in it could not be imported.
    text = CONTROL_CHARACTERS.sub(_json_escape, text)
    if len(text.encode()) > MOST_KILOBYTES * 1024:
        raise TooLargeError("too_large", field="metadata", most=f"{MOST_KILOBYTES} KB")

    values = {"character_id": character.id, "text": text}
    Note.objects.update_or_create(character__key=character.id, kind=NOTE_KIND, defaults=values)
