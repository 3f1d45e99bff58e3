"""A character's sheet as one viewer may see it."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from pydantic import SerializeAsAny

from campaigns.queries import glances
from core.storage.snapshot import Snapshot
from rules.characters import Character, Improvement, Sheet, Viewer
from rules.core.base import View
from rules.core.figures import Breakdown, PaletteLine
from rules.errors import ForbiddenError
from rules.registry import GAMES
from rules.views.characters import CharacterSummary
from sheets import metadata, notes, private_notes, volumes

if TYPE_CHECKING:
    AnySheet = Sheet
else:
    AnySheet = reduce(or_, (game.character_type.model_fields["sheet"].annotation for game in GAMES.values()))


class CharacterView(CharacterSummary):
    """Each field from `sheet` on is null for those who may not read it."""

    campaign: str
    owner: str | None
    sheet: AnySheet | None
    derived: SerializeAsAny[View] | None
    growth: tuple[Improvement, ...] | None = None
    metadata: dict[str, Any] | None = None
    background: str | None = None
    background_version: int | None = None
    notes: str | None = None
    notes_version: int | None = None
    earlier_notes: tuple[private_notes.EarlierNotes, ...] | None = None
    gm_notes: str | None = None
    gm_notes_version: int | None = None


def character_view(snapshot: Snapshot, key: str, viewer: Viewer) -> CharacterView:
    character = snapshot.character(key, viewer)
    readable, texts = viewer.reads(character), notes.readable(viewer, character)
    if readable:
        character = volumes.with_whole_history(snapshot, character)
    return CharacterView(
        **dict(glances(snapshot, [character], viewer)[0]),
        campaign=snapshot.campaign.id,
        owner=character.owner,
        sheet=character.sheet if readable else None,
        derived=snapshot.game.derive(character, snapshot.ruleset) if readable else None,
        metadata=metadata.read(key) if readable else None,
        growth=character.growth if readable else None,
        earlier_notes=private_notes.earlier(snapshot, viewer, character) or None,
        **{str(kind): note.text for kind, note in texts.items()},
        **{f"{kind}_version": note.version for kind, note in texts.items()},
    )


def readable_character(snapshot: Snapshot, key: str, viewer: Viewer) -> Character:
    character = snapshot.character(key, viewer)
    if not viewer.reads(character):
        raise ForbiddenError("not_yours", character=character.name)
    return character


def breakdown(snapshot: Snapshot, key: str, viewer: Viewer, value: str) -> Breakdown:
    return snapshot.game.sheet.explain(readable_character(snapshot, key, viewer), snapshot.ruleset, value)


def palette(snapshot: Snapshot, key: str, viewer: Viewer) -> list[PaletteLine]:
    return snapshot.game.checks.palette(readable_character(snapshot, key, viewer), snapshot.ruleset, viewer.language)
