"""The changes to a character that reach beyond its game state: texts, a portrait, a copy."""

from typing import IO, Annotated, Any

from pydantic import Field

from campaigns import images
from campaigns.models import Image
from core.seats import Seat
from core.storage import commands, quotas
from core.storage.writes import Receipt, Retry, Write, write
from rules.core.base import Frozen, Label, Prose
from rules.core.commands.base import Command
from rules.core.commands.characters import Copy, Edit, HandOver, SetPortrait
from rules.errors import ForbiddenError
from sheets import metadata, notes, private_notes

PORTRAIT_SIDE = 1024

Version = Annotated[int | None, Field(ge=0, description="The version that was edited; a stale one gives 409.")]


class Patch(Frozen):
    name: Label | None = None
    sheet: dict[str, Any] = Field({}, description="Merged field by field; null resets a field.")
    background: Prose | None = Field(None, description="For all who may read the sheet.")
    background_version: Version = None
    notes: Prose | None = Field(None, description="For the owner and the GM.")
    notes_version: Version = None
    gm_notes: Prose | None = None
    gm_notes_version: Version = None
    metadata: dict[str, Any] | None = Field(None, description="For outside tools: merged, 16 KB in all, outside undo.")


def patch(seat: Seat, key: str, wanted: Patch, retry: Retry | None = None) -> Receipt:
    def work(current: Write) -> dict[str, Any]:
        texts = {kind: text for kind in notes.KINDS if (text := getattr(wanted, kind)) is not None}
        if wanted.name or wanted.sheet or not (texts or wanted.metadata):
            commands.perform(current, [Edit(character=key, name=wanted.name, sheet=wanted.sheet)])
        if wanted.metadata:
            metadata.merge(current, key, wanted.metadata)
        return {
            kind: notes.save(current, key, kind, text, getattr(wanted, f"{kind}_version"))
            for kind, text in texts.items()
        }

    return write(seat, work, retry, only_states=True)


def send(seat: Seat, command: Command, retry: Retry | None = None) -> Receipt:
    def work(current: Write) -> dict[str, Any]:
        if isinstance(command, HandOver):
            private_notes.send_along(current, command.character)
        result = commands.perform(current, [command])
        if isinstance(command, Copy):
            notes.copy(command.character, result["character"])
        return result

    return write(seat, work, retry, only_states=True)


def set_portrait(seat: Seat, key: str, upload: IO[bytes] | None, retry: Retry | None = None) -> Receipt:
    """The old image is kept, since undo may want it back."""
    character = seat.snapshot.character(key, seat.viewer)
    if not seat.as_player().viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    image = Image(campaign=seat.campaign, webp=images.shrunk(upload, PORTRAIT_SIDE)) if upload else None

    def work(current: Write) -> None:
        commands.perform(current, [SetPortrait(character=key, image=image.id if image else None)])
        if image:
            quotas.charge(current.seat.campaign, seat.user, len(image.webp))
            image.save()

    return write(seat, work, retry, only_states=True)
