"""A sheet's three texts, each with its own readers and its own version."""

from typing import Literal, get_args

from campaigns.storage import quotas
from campaigns.storage.writes import Write
from rules.base import View
from rules.characters import Character, Viewer
from rules.errors import ForbiddenError, RuleError
from sheets.models import Note

Kind = Literal["background", "notes", "gm_notes"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class NoteView(View):
    kind: Kind
    text: str = ""
    version: int = 0


def may_read(viewer: Viewer, character: Character, kind: Kind) -> bool:
    return {"background": viewer.reads(character), "notes": viewer.controls(character), "gm_notes": viewer.gm}[kind]


def readable(viewer: Viewer, character: Character) -> dict[Kind, NoteView]:
    kinds = [kind for kind in KINDS if may_read(viewer, character, kind)]
    stored = {note.kind: note for note in Note.objects.filter(character__key=character.id, kind__in=kinds)}
    return {
        kind: NoteView(kind=kind, text=note.text, version=note.version)
        for kind in kinds
        for note in [stored.get(kind, Note())]
    }


def save(current: Write, key: str, kind: Kind, text: str, version: int | None) -> int:
    """Returns the new version. Without a `version` to check, the text simply replaces what is there."""
    viewer = current.seat.viewer
    character = current.snapshot.character(key, viewer)
    if not viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    if not may_read(viewer, character, kind):
        raise ForbiddenError("gm_only")
    note = Note.objects.filter(character__key=key, kind=kind).first() or Note(character_id=key, kind=kind)
    if version not in (None, note.version) and note.text != text:
        raise RuleError("stale_text", field=kind)
    if note.text != text:
        quotas.charge(current.seat.campaign, current.seat.user, len(text.encode()) - len(note.text.encode()))
        note.text, note.version = text, note.version + 1
        note.save()
    return note.version


def copy(original: str, duplicate: str) -> None:
    notes = Note.objects.filter(character__key=original)
    Note.objects.bulk_create(Note(character_id=duplicate, kind=each.kind, text=each.text) for each in notes)
