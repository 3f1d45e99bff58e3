"""Making a character step by step. The draft is saved at each step, so it survives a reload."""

from typing import Any

from django.db import transaction

from core.seats import Seat
from core.storage import commands, formats
from core.storage.writes import Receipt, Retry, Write, write
from rules.core.commands.base import using_entered_faces
from rules.core.commands.characters import CreateCharacter
from rules.core.creation import Draft, DraftRoll
from rules.core.play import Play
from rules.errors import InvalidError
from sheets.models import SavedDraft


def _saved(seat: Seat) -> Any:
    return SavedDraft.objects.filter(campaign=seat.campaign, user=seat.as_player().user)


def load(seat: Seat) -> Draft:
    saved, model = _saved(seat).first(), seat.campaign.game.draft_type
    return model.model_validate_json(formats.upgraded_text("draft", saved.state, saved.format) if saved else "{}")


def _store(seat: Seat, draft: Draft) -> Draft:
    values = {"state": draft.model_dump_json(exclude_defaults=True), "format": formats.current()}
    SavedDraft.objects.update_or_create(campaign=seat.campaign, user=seat.user, defaults=values)
    return draft


@transaction.atomic
def edit(seat: Seat, patch: dict[str, Any]) -> Draft:
    draft = load(seat).edited(patch, seat.snapshot.ruleset)
    if draft.npc:
        seat.as_gm()
    return _store(seat, draft)


def discard(seat: Seat) -> None:
    _saved(seat).delete()


def roll(seat: Seat, wanted: DraftRoll, retry: Retry | None = None) -> Draft:
    """Every roll is logged, so the table sees how many tries a character took."""

    def act(play: Play) -> None:
        with using_entered_faces(play, wanted.faces):
            draft = load(seat).rolled(play)
        _store(seat, draft)

    write(seat.as_player(), lambda current: commands.run_in_write(current, act), retry)
    return load(seat)


def finish(seat: Seat, retry: Retry | None = None) -> Receipt:
    def work(current: Write) -> dict[str, Any]:
        draft = load(seat)
        sheet = draft.finished(current.snapshot.ruleset)
        if draft.name is None:
            raise InvalidError("missing", field="name")
        discard(seat)
        return commands.perform(current, [CreateCharacter(name=draft.name, npc=draft.npc, sheet=sheet.model_dump())])

    return write(seat, work, retry)
