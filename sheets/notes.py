"""Reads and saves a sheet's three texts: the background, the private notes and the GM's notes.

Each text has its own readers and its own version. Private notes belong to the player who had the character when they
were written, so the next player starts with none.
"""

from collections.abc import Sequence
from typing import Literal, get_args

from core.storage import quotas
from core.storage.snapshot import Snapshot
from core.storage.writes import Write
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.errors import ForbiddenError, RuleError
from sheets import notes_apart
from sheets.access import controlled_character
from sheets.models import Note

Kind = Literal["background", "notes", "gm_notes"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class NoteView(View):
    """This is one of a sheet's texts. One that was never written is empty, and has version 0."""

    kind: Kind
    text: str = ""
    version: int = 0
    left_behind: bool = False
    """Nobody plays the character, and these private notes will not go to whoever does next."""


def may_read(viewer: Viewer, character: Character, kind: Kind) -> bool:
    if kind == "background":
        return viewer.reads(character)
    if kind == "notes":
        return viewer.controls(character)
    return viewer.gm


def on_the_sheet(stored_notes: Sequence[Note], character: Character, kind: str) -> Note | None:
    """Returns the one of a character's stored notes that its sheet now has for this kind, if any."""
    by_player = {note.player: note for note in stored_notes if note.kind == kind}
    if character.owner in by_player:
        return by_player[character.owner]
    if Note.ANY_PLAYER in by_player:
        return by_player[Note.ANY_PLAYER]
    if character.owner is None and by_player:
        # Only the GM reads the private notes of a character that nobody plays, and finds those last written.
        return max(by_player.values(), key=lambda note: note.version)
    return None


def readable_among(
    snapshot: Snapshot, stored_notes: Sequence[Note], viewer: Viewer, character: Character
) -> dict[Kind, NoteView]:
    """Returns the texts that the viewer may read, given all of the character's stored notes."""
    views = {}
    for kind in KINDS:
        if may_read(viewer, character, kind):
            note = on_the_sheet(stored_notes, character, kind) or Note()
            left_behind = character.owner is None and note.player != Note.ANY_PLAYER
            note = notes_apart.last_seen(snapshot, stored_notes, viewer, character, kind) or note
            views[kind] = NoteView(kind=kind, text=note.text, version=note.version, left_behind=left_behind)
    return views


def stored_for(character_id: str) -> list[Note]:
    """Returns all of a character's texts, oldest first. Earlier players' private notes are among them."""
    kinds = [*KINDS, Note.AS_LAST_SEEN["background"]]
    return list(Note.objects.filter(character__key=character_id, kind__in=kinds).order_by("id"))


def readable(snapshot: Snapshot, viewer: Viewer, character: Character) -> dict[Kind, NoteView]:
    """Returns the texts on a character's sheet that the viewer may read."""
    return readable_among(snapshot, stored_for(character.id), viewer, character)


def _next_version(stored_notes: Sequence[Note], kind: Kind) -> int:
    # Versions run on from one player's notes to the next's, so a page left open on the old ones is stale.
    versions = [note.version for note in stored_notes if note.kind == kind]
    return max(versions, default=0) + 1


def save(change: Write, character_id: str, kind: Kind, text: str, version: int | None) -> int:
    """Saves one of a character's texts, and returns its new version.

    `version` is the one that the writer edited. If someone has saved since, this raises the `RuleError` `stale_text`.
    Without a version to check, the text simply replaces what is there.
    """
    seat = change.seat
    character = controlled_character(seat, character_id)
    if not may_read(seat.viewer, character, kind):
        raise ForbiddenError("gm_only")

    stored_notes = stored_for(character_id)
    note = on_the_sheet(stored_notes, character, kind) or Note(character_id=character_id, kind=kind)
    if note.text == text:
        return note.version
    if version is not None and version != note.version:
        raise RuleError("stale_text", field=kind)

    added_bytes = len(text.encode()) - len(note.text.encode())
    quotas.charge(seat.campaign, seat.user, added_bytes)
    if character.owner in change.snapshot.players and character.owner not in change.snapshot.gm_ids:
        note.keep_prepared_text()
    next_version = _next_version(stored_notes, kind)
    notes_apart.keep_from_other_groups(change, note, text, next_version)
    note.text = text
    note.version = next_version
    if kind == Note.PRIVATE and character.owner:
        note.player = character.owner
    note.save()
    return note.version


def copy(original_id: str, duplicate_id: str) -> None:
    """Gives the duplicate of a character a copy of each of the original's notes, and of its metadata."""
    copies = []
    for note in Note.objects.filter(character__key=original_id):
        copies.append(
            Note(character_id=duplicate_id, kind=note.kind, player=note.player, text=note.text, version=note.version)
        )
    Note.objects.bulk_create(copies)
