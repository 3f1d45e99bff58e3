"""Keeps a sheet's open texts as each group of a split party last knew them.

Texts are outside undo, so a character's `last_seen` cannot hold them. When one is written while the party is split, it
gets a further row for each group, and one for the whole table. A group's id lasts for one spell apart, so those rows
count for nothing once the party has rejoined. Someone who has changed groups gets a row too, under their `Departure`.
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


def _brought_along(snapshot: Snapshot, rows: dict[str, Note], user_id: str | None) -> list[Note]:
    """Returns what a member knew of a text in the groups that they have left."""
    known: list[Note] = []
    for departure in reversed(snapshot.groups.rest.departures):
        if departure.user != user_id:
            continue
        if departure.id in rows:
            return [*known, rows[departure.id]]
        # The text has not been written since they left, so that group knows no more than it did then.
        known.append(rows.get(departure.group) or rows[COMMON])
    return known


def _newest(notes: Sequence[Note]) -> Note:
    return max(notes, key=lambda note: note.version)


def last_seen(
    snapshot: Snapshot, stored_notes: Sequence[Note], viewer: Viewer, character: Character, kind: str
) -> Note | None:
    """Returns a text as the viewer's group last knew it, or None if they may read it as it is now."""
    if viewer.group is None or viewer.controls(character):
        return None
    if snapshot.groups.of_character(character) == viewer.group:
        return None
    rows = _rows_by_group(snapshot, stored_notes, kind)
    if not rows:
        return None
    return _newest([rows.get(viewer.group) or rows[COMMON], *_brought_along(snapshot, rows, viewer.id)])


def _keys_told(write: Write, character_id: str, keys: Sequence[str]) -> list[str]:
    """Returns those of the groups' keys that learn of what is being written about a character."""
    character = write.snapshot.load([character_id], Character)[character_id]
    home_id = write.snapshot.groups.of_character(character)
    if home_id:
        return [home_id]
    chosen_id = write.seat.viewer.group
    if chosen_id is None:
        return list(keys)
    # Those who cannot yet read an NPC's sheet have no earlier text to keep.
    return [key for key in keys if key == chosen_id or character.knowledge_of(key).exposure != "open"]


def keep_from_other_groups(write: Write, note: Note, text: str, version: int) -> None:
    """Stores what each group knows of a note that is about to get this text and version."""
    snapshot = write.snapshot
    if not snapshot.groups.groups or note.kind not in Note.AS_LAST_SEEN:
        return
    kind = Note.AS_LAST_SEEN[note.kind]
    stored_rows = Note.objects.filter(character__key=note.character_id, kind=kind)
    earlier_rows = _rows_by_group(snapshot, list(stored_rows), note.kind)
    keys = [COMMON, *snapshot.groups.ids]
    told_keys = _keys_told(write, note.character_id, keys)

    known_by_key = {key: earlier_rows.get(key) or earlier_rows.get(COMMON) or note for key in keys}
    known_by_key |= dict.fromkeys(told_keys, Note(text=text, version=version))
    latest_departures = {departure.user: departure.id for departure in snapshot.groups.rest.departures}
    for user_id, key in latest_departures.items():
        if earlier_rows:
            known_by_key[key] = _newest(_brought_along(snapshot, earlier_rows, user_id))
        else:
            known_by_key[key] = note

    rows = []
    for key, known in known_by_key.items():
        rows.append(Note(character_id=note.character_id, kind=kind, player=key, text=known.text, version=known.version))

    added_bytes = sum(len(row.text.encode()) for row in rows) - sum(len(row.text.encode()) for row in stored_rows)
    quotas.charge(write.seat.campaign, write.seat.user, added_bytes)
    stored_rows.delete()
    Note.objects.bulk_create(rows)
