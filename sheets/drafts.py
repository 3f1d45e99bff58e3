"""Makes a character step by step. The draft is saved at each step, so it survives a reload.

Each member has at most one draft in a campaign. A spectator has none, and gets `ForbiddenError` here.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from core.seats import Seat
from core.storage import commands, formats
from core.storage.writes import Receipt, Retry, Write, run_write
from rules.core.commands.base import using_entered_faces
from rules.core.commands.characters import CreateCharacter
from rules.core.creation import Draft, DraftRoll, DraftSuggestion
from rules.core.play import Play
from rules.errors import InvalidError
from sheets.models import SavedDraft


def _saved_drafts(seat: Seat) -> QuerySet[SavedDraft]:
    seat.require_player()  # This refuses a spectator.
    return SavedDraft.objects.filter(campaign=seat.campaign, user=seat.user)


def load(seat: Seat) -> Draft:
    """Returns the member's draft, or an empty one if they have not begun."""
    saved = _saved_drafts(seat).first()
    draft_json = "{}"
    if saved:
        draft_json = formats.upgraded_text("draft", saved.state, saved.format)
    return seat.campaign.game.draft_type.model_validate_json(draft_json)


def _save(seat: Seat, draft: Draft) -> None:
    values = {"state": draft.model_dump_json(exclude_defaults=True), "format": formats.current_version()}
    SavedDraft.objects.update_or_create(campaign=seat.campaign, user=seat.user, defaults=values)


@transaction.atomic
def edit(seat: Seat, patch: dict[str, Any]) -> Draft:
    """Merges some choices into the member's draft, saves it and returns it. Only the GM may make it an NPC."""
    draft = load(seat).edited(patch, seat.snapshot.ruleset)
    if draft.npc:
        seat.require_gm()
    _save(seat, draft)
    return draft


def discard(seat: Seat) -> None:
    _saved_drafts(seat).delete()


def roll(seat: Seat, draft_roll: DraftRoll, retry: Retry | None = None) -> Draft:
    """Rolls for the draft and returns it. Every roll is logged, so the table sees how many tries a character took."""

    def roll_and_save(play: Play) -> None:
        # A player who rolled real dice has entered their faces, and those stand in for the server's dice.
        with using_entered_faces(play, draft_roll.faces):
            draft = load(seat).rolled(play)
        _save(seat, draft)

    run_write(seat.require_player(), lambda change: commands.run_in_write(change, roll_and_save), retry)
    return load(seat)


def suggest(seat: Seat, suggestion: DraftSuggestion, retry: Retry | None = None) -> Draft:
    """Makes the choices that are left in the draft, and returns it. A refusal leaves the draft as it was."""

    def suggest_and_save(play: Play) -> None:
        draft = load(seat)
        if suggestion.start_over:
            draft = seat.campaign.game.draft_type(npc=draft.npc)
        _save(seat, draft.suggested(play, seat.viewer.language))

    run_write(seat.require_player(), lambda change: commands.run_in_write(change, suggest_and_save), retry)
    return load(seat)


def finish(seat: Seat, retry: Retry | None = None) -> Receipt:
    """Creates a character from the draft, and discards the draft. The result has the new id under `character`."""

    def work(change: Write) -> dict[str, Any]:
        draft = load(seat)
        sheet = draft.finished(change.snapshot.ruleset)
        if draft.name is None:
            raise InvalidError("missing", field="name")
        discard(seat)
        create = CreateCharacter(name=draft.name, npc=draft.npc, sheet=sheet.model_dump())
        return commands.perform(change, [create])

    return run_write(seat, work, retry)
