"""A sheet's three texts, each with its own readers and its own version.

Private notes belong to the player who had the character when they were written. The next player starts with none.
"""

from collections.abc import Sequence
from typing import Literal, get_args

from core.storage import quotas
from core.storage.writes import Write
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.errors import ForbiddenError, RuleError
from sheets.models import Note

Kind = Literal["background", "notes", "gm_notes"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class NoteView(View):
    kind: Kind
    text: str = ""
    version: int = 0
    left_behind: bool = False
    """Nobody plays the character, and these private notes will not go to whoever does next."""


def may_read(viewer: Viewer, character: Character, kind: Kind) -> bool:
    return {"background": viewer.reads(character), "notes": viewer.controls(character), "gm_notes": viewer.gm}[kind]


def on_the_sheet(stored: Sequence[Note], character: Character, kind: str) -> Note | None:
    """Returns the one of a character's stored notes that its sheet now has for this kind, if any."""
    by_player = {note.player: note for note in stored if note.kind == kind}
    if character.owner in by_player:
        return by_player[character.owner]
    if "" in by_player:
        return by_player[""]
    if character.owner is None and by_player:
        # Only the GM reads the private notes of a character that nobody plays, and finds those last written.
        return max(by_player.values(), key=lambda note: note.version)
    return None


def readable_among(stored: Sequence[Note], viewer: Viewer, character: Character) -> dict[Kind, NoteView]:
    """Returns the texts that the viewer may read, given all of the character's stored notes."""
    views = {}
    for kind in KINDS:
        if may_read(viewer, character, kind):
            note = on_the_sheet(stored, character, kind) or Note()
            left_behind = character.owner is None and note.player != ""
            views[kind] = NoteView(kind=kind, text=note.text, version=note.version, left_behind=left_behind)
    return views


def stored_for(key: str) -> list[Note]:
    return list(Note.objects.filter(character__key=key, kind__in=KINDS).order_by("id"))


def readable(viewer: Viewer, character: Character) -> dict[Kind, NoteView]:
    return readable_among(stored_for(character.id), viewer, character)


def save(current: Write, key: str, kind: Kind, text: str, version: int | None) -> int:
    """Returns the new version. Without a `version` to check, the text simply replaces what is there."""
    viewer = current.seat.viewer
    character = current.snapshot.character(key, viewer)
    if not viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    if not may_read(viewer, character, kind):
        raise ForbiddenError("gm_only")
    stored = stored_for(key)
    note = on_the_sheet(stored, character, kind) or Note(character_id=key, kind=kind)
    if version not in (None, note.version) and note.text != text:
        raise RuleError("stale_text", field=kind)
    if note.text != text:
        quotas.charge(current.seat.campaign, current.seat.user, len(text.encode()) - len(note.text.encode()))
        note.text = text
        # Versions run on from one player's notes to the next's, so a page left open on the old ones is stale.
        note.version = 1 + max((other.version for other in stored if other.kind == kind), default=0)
        if kind == Note.PRIVATE and character.owner:
            note.player = character.owner
        note.save()
    return note.version


def copy(original: str, duplicate: str) -> None:
    copies = []
    for note in Note.objects.filter(character__key=original):
        copies.append(
            Note(character_id=duplicate, kind=note.kind, player=note.player, text=note.text, version=note.version)
        )
    Note.objects.bulk_create(copies)
