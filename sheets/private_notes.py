"""The private notes that earlier players left on a character, and the GM's handing them over."""

from typing import Any

from pydantic import Field

from campaigns.models import FormerMember
from core.seats import Seat
from core.storage.snapshot import Snapshot
from core.storage.writes import Receipt, Retry, Write, write
from rules.characters import Character, Viewer
from rules.core.base import LONGEST_PROSE, View
from rules.core.events import Event
from rules.errors import MissingError, RuleError
from sheets import notes
from sheets.models import Note, SavedDraft


class EarlierNotes(View):
    id: str
    player: str | None = Field(description="The name of the player, if they are still a member.")
    text: str
    can_hand_over: bool = Field(description="The caller is the GM, and the present player does not have them yet.")


def earlier(snapshot: Snapshot, viewer: Viewer, character: Character) -> tuple[EarlierNotes, ...]:
    """Returns the private notes that are not the sheet's present ones: all for the GM, and their own for a player."""
    stored = notes.stored_for(character.id)
    present = notes.on_the_sheet(stored, character, Note.PRIVATE)
    present_text = present.text if present else ""
    views = []
    for note in stored:
        if note.kind != Note.PRIVATE or not note.text:
            continue
        if note is present and viewer.controls(character):
            continue
        if viewer.gm or note.player == viewer.id:
            views.append(
                EarlierNotes(
                    id=str(note.id),
                    player=snapshot.names.get(note.player),
                    text=note.text,
                    can_hand_over=viewer.gm and character.owner is not None and note.text not in present_text,
                )
            )
    return tuple(views)


def hand_over(seat: Seat, key: str, note_id: str, retry: Retry | None = None) -> Receipt:
    """Adds an earlier player's notes to those of the character's present player. The earlier player keeps theirs."""

    def work(current: Write) -> None:
        viewer = current.seat.as_gm().viewer
        character = current.snapshot.character(key, viewer)
        by_id = {found.id: found for found in earlier(current.snapshot, viewer, character)}
        if note_id not in by_id:
            raise MissingError
        if character.owner is None:
            raise RuleError("nobody_plays_it", character=character.name)
        if not by_id[note_id].can_hand_over:
            return

        text = by_id[note_id].text
        present_text = notes.readable(viewer, character)["notes"].text
        if present_text:
            text = f"{present_text}\n\n{text}"
        if len(text) > LONGEST_PROSE:
            raise RuleError("notes_would_be_too_long", most=f"{LONGEST_PROSE:,}")
        notes.save(current, key, "notes", text, version=None)

        values = {
            "character": {"id": character.id, "name": character.name},
            "player": current.snapshot.names[character.owner],
        }
        current.report([Event(code="notes_handed_over", values=values, readers=character.keepers)])

    return write(seat, work, retry)


def send_along(current: Write, key: str) -> None:
    """Lets the private notes go with a character that a GM owns and is about to give away, such as a ready-made one."""
    gm = current.seat.viewer
    if current.snapshot.character(key, gm).owner != gm.id:
        return
    private = Note.objects.filter(character__key=key, kind=Note.PRIVATE)
    if not private.filter(player="").exists():
        private.filter(player=gm.id).update(player="")


def follow_member(former: FormerMember, user_id: str, **details: Any) -> None:
    """Gives a member the private notes and the unfinished character that they had before an import."""
    private = Note.objects.filter(character__campaign=former.campaign_id, kind=Note.PRIVATE)
    written_since = list(private.filter(player=user_id).values_list("character", flat=True))
    # Where they have written new notes already, the old ones stay on the sheet for the GM to hand over.
    private.filter(player=former.old_id).exclude(character__in=written_since).update(player=user_id)
    if former.draft:
        draft = {"state": former.draft, "format": former.draft_format}
        SavedDraft.objects.get_or_create(campaign_id=former.campaign_id, user_id=user_id, defaults=draft)
