"""Shows the private notes that earlier players left on a character, and moves private notes between players."""

from pydantic import Field

from campaigns.models import FormerMember
from core.seats import Seat
from core.storage.snapshot import Snapshot
from core.storage.writes import Receipt, Retry, Write, run_write
from rules.characters import Character, Viewer
from rules.core.base import LONGEST_PROSE, View
from rules.core.events import Event
from rules.errors import MissingError, RuleError
from sheets import notes
from sheets.models import Note, SavedDraft


class EarlierNotes(View):
    """These are the private notes that someone wrote while they played the character."""

    id: str
    player: str | None = Field(description="This is the name of the player, if they are still a member.")
    text: str
    can_hand_over: bool = Field(description="The caller is the GM, and the present player does not have them yet.")


def earlier(snapshot: Snapshot, viewer: Viewer, character: Character) -> tuple[EarlierNotes, ...]:
    """Returns the private notes that are not the sheet's present ones: all for the GM, and their own for a player."""
    stored_notes = notes.stored_for(character.id)
    present_note = notes.on_the_sheet(stored_notes, character, Note.PRIVATE)
    present_text = present_note.text if present_note else ""

    views = []
    for note in stored_notes:
        if note.kind != Note.PRIVATE or not note.text:
            continue
        if note is present_note and viewer.controls(character):
            continue
        if viewer.gm or note.player == viewer.id:
            can_hand_over = viewer.gm and character.owner is not None and note.text not in present_text
            player_name = snapshot.names.get(note.player)
            views.append(EarlierNotes(id=str(note.id), player=player_name, text=note.text, can_hand_over=can_hand_over))
    return tuple(views)


def _find_earlier(snapshot: Snapshot, viewer: Viewer, character: Character, note_id: str) -> EarlierNotes:
    for earlier_notes in earlier(snapshot, viewer, character):
        if earlier_notes.id == note_id:
            return earlier_notes
    raise MissingError


def _append_to_present_notes(change: Write, character: Character, text: str) -> None:
    """Adds a text to the end of the character's private notes. Raises `RuleError` if they would be too long."""
    present_text = notes.readable(change.snapshot, change.seat.viewer, character)["notes"].text
    if present_text:
        text = f"{present_text}\n\n{text}"
    if len(text) > LONGEST_PROSE:
        raise RuleError("notes_would_be_too_long", most=f"{LONGEST_PROSE:,}")
    notes.save(change, character.id, "notes", text, version=None)


def hand_over(seat: Seat, character_id: str, note_id: str, retry: Retry | None = None) -> Receipt:
    """Adds an earlier player's notes to those of the character's present player. The earlier player keeps theirs."""

    def work(change: Write) -> None:
        gm = change.seat.require_gm().viewer
        character = change.snapshot.character(character_id, gm)
        earlier_notes = _find_earlier(change.snapshot, gm, character, note_id)
        if character.owner is None:
            raise RuleError("nobody_plays_it", character=character.name)
        if not earlier_notes.can_hand_over:
            # The player has them already.
            return

        _append_to_present_notes(change, character, earlier_notes.text)
        values = {
            "character": {"id": character.id, "name": character.name},
            "player": change.snapshot.names[character.owner],
        }
        change.report([Event(code="notes_handed_over", values=values, readers=character.keepers)])

    return run_write(seat, work, retry)


def leave_for_next_player(change: Write, character_id: str) -> None:
    """Lets the private notes go with a character that a GM owns and is about to give away, such as a ready-made one."""
    gm = change.seat.viewer
    character = change.snapshot.character(character_id, gm)
    if character.owner != gm.id:
        return
    private_notes = Note.objects.filter(character__key=character_id, kind=Note.PRIVATE)
    # A character can have only one row of private notes that belongs to no player.
    if not private_notes.filter(player=Note.ANY_PLAYER).exists():
        private_notes.filter(player=gm.id).update(player=Note.ANY_PLAYER)


def restore_to_member(former: FormerMember, user_id: str, **signal_arguments: object) -> None:
    """Gives a member the private notes and the unfinished character that they had before the campaign was imported."""
    private_notes = Note.objects.filter(character__campaign=former.campaign_id, kind=Note.PRIVATE)
    # Where they have written new notes already, the old ones stay on the sheet for the GM to hand over.
    ids_with_new_notes = list(private_notes.filter(player=user_id).values_list("character", flat=True))
    old_notes = private_notes.filter(player=former.old_id).exclude(character__in=ids_with_new_notes)
    old_notes.update(player=user_id)

    if former.draft:
        draft = {"state": former.draft, "format": former.draft_format}
        SavedDraft.objects.get_or_create(campaign_id=former.campaign_id, user_id=user_id, defaults=draft)
