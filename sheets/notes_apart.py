"""Keeps a sheet's open texts as each group of a split party last knew them.

Texts are outside undo, so a character's `last_seen` cannot hold them. When one is written while the party is split, it
gets a further row for each group, and one for the whole table. A group's id lasts for one spell apart, so those rows
count for nothing once the party has rejoined.
"""

from collections.abc import Sequence

from core.storage import quotas
from core.storage.snapshot import Snapshot
from core.storage.writes import Write
from rules.characters import Character, Viewer
from rules.core.groups.knowledge import COMMON
from sheets.models import Note


def _rows_by_group(snapshot: Snapshot, stored_notes: Sequence[Note], kind: str) -> dict[str, Note]:
    """Returns what each group knows of a text. This is empty unless it has been written since the party split."""
    rows = {note.player: note for note in stored_notes if note.kind == Note.AS_LAST_SEEN.get(kind)}
    return rows if snapshot.groups.rest_id in rows else {}


def last_seen(
    snapshot: Snapshot, stored_notes: Sequence[Note], viewer: Viewer, character: Character, kind: str
) -> Note | None:
    """Returns a text as the viewer's group last knew it, or None if they may read it as it is now."""
    if viewer.group is None or viewer.controls(character):
        return None
    if snapshot.groups.of_character(character) == viewer.group:
        return None
    rows = _rows_by_group(snapshot, stored_notes, kind)
    return rows.get(viewer.group) or rows.get(COMMON)


def _keys_told(change: Write, character_id: str, keys: Sequence[str]) -> list[str]:
    """Returns those of the groups' keys that learn of what is being written about a character."""
    character = change.snapshot.load([character_id], Character)[character_id]
    home_id = change.snapshot.groups.of_character(character)
    if home_id:
        return [home_id]
    chosen_id = change.seat.viewer.group
    if chosen_id is None:
        return list(keys)
    # Those who cannot yet read an NPC's sheet have no earlier text to keep.
    return [key for key in keys if key == chosen_id or character.knowledge_of(key).exposure != "open"]


def keep_from_other_groups(change: Write, note: Note, text: str, version: int) -> None:
    """Stores what each group knows of a note that is about to get this text and version."""
    snapshot = change.snapshot
    if not snapshot.groups.groups or note.kind not in Note.AS_LAST_SEEN:
        return
    kind = Note.AS_LAST_SEEN[note.kind]
    stored_rows = Note.objects.filter(character__key=note.character_id, kind=kind)
    earlier_rows = _rows_by_group(snapshot, list(stored_rows), note.kind)
    keys = [COMMON, *snapshot.groups.ids]
    told_keys = _keys_told(change, note.character_id, keys)

    rows = []
    for key in keys:
        known = earlier_rows.get(key) or earlier_rows.get(COMMON) or note
        if key in told_keys:
            known = Note(text=text, version=version)
        rows.append(Note(character_id=note.character_id, kind=kind, player=key, text=known.text, version=known.version))

    added_bytes = sum(len(row.text.encode()) for row in rows) - sum(len(row.text.encode()) for row in stored_rows)
    quotas.charge(change.seat.campaign, change.seat.user, added_bytes)
    stored_rows.delete()
    Note.objects.bulk_create(rows)
