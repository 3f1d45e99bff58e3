"""Makes the changes to a character that touch more than its game state, such as its notes or its portrait."""

from typing import IO, Annotated, Any

from pydantic import Field

from campaigns import images
from campaigns.models import Image
from core.seats import Seat
from core.storage import commands, quotas
from core.storage.writes import Receipt, Retry, Write, run_write
from rules.core.base import Frozen, Label, Prose
from rules.core.commands.base import Command
from rules.core.commands.characters import Copy, Edit, HandOver, SetPortrait
from sheets import metadata, notes, private_notes
from sheets.access import check_control

Version = Annotated[
    int | None, Field(ge=0, description="This is the version of the text that was edited. A stale one gives 409.")
]


class Patch(Frozen):
    """This describes changes to a character. Whatever is left out stays as it is."""

    name: Label | None = None
    sheet: dict[str, Any] = Field({}, description="This is merged into the sheet field by field. Null resets a field.")
    background: Prose | None = Field(None, description="Anyone who may read the sheet may read this.")
    background_version: Version = None
    notes: Prose | None = Field(None, description="Only the owner and the GM may read this.")
    notes_version: Version = None
    gm_notes: Prose | None = None
    gm_notes_version: Version = None
    metadata: dict[str, Any] | None = Field(
        None, description="Outside tools keep their data here. It is merged, may be 16 KB in all, and is never undone."
    )


def _texts_in(patch: Patch) -> dict[notes.Kind, str]:
    """Returns the texts that a patch sets, by their kinds."""
    texts = {}
    for kind in notes.KINDS:
        text = getattr(patch, kind)
        if text is not None:
            texts[kind] = text
    return texts


def apply_patch(seat: Seat, character_id: str, patch: Patch, retry: Retry | None = None) -> Receipt:
    """Makes all of a patch's changes in one write. The result has the new version of each text, by its kind."""

    def work(change: Write) -> dict[str, Any]:
        texts = _texts_in(patch)
        # An empty patch is sent as an edit too, so that the rules still check who sent it.
        has_notes = bool(texts or patch.metadata)
        if patch.name or patch.sheet or not has_notes:
            commands.perform(change, [Edit(character=character_id, name=patch.name, sheet=patch.sheet)])
        if patch.metadata:
            metadata.merge(change, character_id, patch.metadata)

        new_versions: dict[str, int] = {}
        for kind, text in texts.items():
            edited_version = getattr(patch, f"{kind}_version")
            new_versions[kind] = notes.save(change, character_id, kind, text, edited_version)
        return new_versions

    return run_write(seat, work, retry, only_states=True)


def send(seat: Seat, command: Command, retry: Retry | None = None) -> Receipt:
    """Carries out a character's command. The rules know nothing of notes, so this moves or copies them as needed."""

    def work(change: Write) -> dict[str, Any]:
        if isinstance(command, HandOver):
            private_notes.leave_for_next_player(change, command.character)
        result = commands.perform(change, [command])
        if isinstance(command, Copy):
            notes.copy(command.character, result["character"])
        return result

    return run_write(seat, work, retry, only_states=True)


def set_portrait(seat: Seat, character_id: str, upload: IO[bytes] | None, retry: Retry | None = None) -> Receipt:
    """Sets a character's portrait, or removes it if there is no upload. The old image is kept for undo."""
    character = seat.snapshot.character(character_id, seat.viewer)
    seat.require_player()  # This refuses a spectator.
    check_control(seat.viewer, character)

    # Shrinking is slow, so it is done before the write takes the campaign's lock.
    image = None
    if upload:
        image = Image(campaign=seat.campaign, webp=images.shrink(upload, images.PORTRAIT_SIDE))

    def work(change: Write) -> None:
        image_id = image.id if image else None
        commands.perform(change, [SetPortrait(character=character_id, image=image_id)])
        if image:
            quotas.charge(change.seat.campaign, seat.user, len(image.webp))
            image.save()

    return run_write(seat, work, retry, only_states=True)
