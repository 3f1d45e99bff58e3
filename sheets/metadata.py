"""What outside tools keep on a character. It is a note, so that a bot's bookkeeping never blocks an undo."""

import json
from typing import Any

from core.storage import quotas
from core.storage.writes import Write
from rules.core.base import CONTROL_CHARACTERS, merged
from rules.errors import ForbiddenError, TooLargeError
from sheets.models import Note

KIND = "metadata"
LARGEST = 16 * 1024


def read(key: str) -> dict[str, Any]:
    note = Note.objects.filter(character__key=key, kind=KIND).first()
    return dict(json.loads(note.text)) if note else {}


def merge(current: Write, key: str, patch: dict[str, Any]) -> None:
    character = current.snapshot.character(key, current.seat.viewer)
    if not current.seat.viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    quotas.check(current.seat.campaign)
    text = json.dumps(merged(read(key), patch), separators=(",", ":"), ensure_ascii=False)
    # JSON lets a few of these through unescaped, and a campaign's file would not take them back.
    text = CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    if len(text.encode()) > LARGEST:
        raise TooLargeError("too_large", field="metadata", most=f"{LARGEST // 1024} KB")
    Note.objects.update_or_create(character__key=key, kind=KIND, defaults={"character_id": key, "text": text})
