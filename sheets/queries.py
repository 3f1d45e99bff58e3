"""Reads a character's sheet as one viewer may see it."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import GetJsonSchemaHandler, GetPydanticSchema, PlainSerializer, SerializeAsAny, TypeAdapter

from campaigns.queries import character_summaries
from core.api.schema import OfEveryGame, Schema
from core.storage.snapshot import Snapshot
from rules.characters import Improvement, Row, Sheet, Viewer
from rules.core.base import View
from rules.core.effects import Effect
from rules.core.figures import Breakdown, PaletteLine
from rules.views.characters import CharacterSummary
from sheets import metadata, notes, private_notes, volumes
from sheets.access import readable_character

SHEET_TYPES = OfEveryGame(lambda game: [game.character_type.model_fields["sheet"].annotation])


def _describe_sheet(field_schema: object, describe: GetJsonSchemaHandler) -> Schema:
    """Returns the schema that the API's document gives a sheet: that of any game's, or null."""
    adapter = TypeAdapter(SHEET_TYPES.union() | None)
    return describe(adapter.core_schema)


def _dump_sheet(sheet: Sheet | None) -> Any:
    """Returns every field of a sheet, those that its game adds too."""
    return None if sheet is None else sheet.model_dump(mode="json")


AnySheet = Annotated[
    Sheet | None,
    PlainSerializer(_dump_sheet),
    # To pydantic the field is `Any`, because a union of the games' sheets would load every game.
    GetPydanticSchema(lambda _sheet_type, build: build(Any), _describe_sheet),
]


class CharacterView(CharacterSummary):
    """This is a whole character. Each field from `sheet` on is null for those who may not read it."""

    campaign: str
    owner: str | None
    sheet: AnySheet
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


def character_view(snapshot: Snapshot, character_id: str, viewer: Viewer) -> CharacterView:
    """Returns as much of a character as the viewer may see. Raises `MissingError` if they do not know of it."""
    character = snapshot.character(character_id, viewer)

    fields: dict[str, Any] = {"sheet": None, "derived": None}
    if viewer.reads(character):
        character = volumes.with_whole_history(snapshot, character)
        fields["sheet"] = character.sheet
        fields["derived"] = snapshot.game.derive(character, snapshot.ruleset)
        fields["growth"] = character.growth
        fields["metadata"] = metadata.read(snapshot, viewer, character)
    for kind, note in notes.readable(snapshot, viewer, character).items():
        fields[kind] = note.text
        fields[f"{kind}_version"] = note.version

    summary = character_summaries(snapshot, [character], viewer)[0]
    return CharacterView(
        **dict(summary),
        campaign=snapshot.campaign.id,
        owner=character.owner,
        earlier_notes=private_notes.earlier(snapshot, viewer, character) or None,
        **fields,
    )


def breakdown(snapshot: Snapshot, character_id: str, viewer: Viewer, value_id: str) -> Breakdown:
    """Returns how one of a character's stats or derived values comes about."""
    character = readable_character(snapshot, character_id, viewer)
    return snapshot.game.sheet.explain(character, snapshot.ruleset, value_id)


def palette(snapshot: Snapshot, character_id: str, viewer: Viewer) -> list[PaletteLine]:
    """Returns a character's usual rolls, as lines that can be sent in the chat."""
    character = readable_character(snapshot, character_id, viewer)
    return snapshot.game.checks.palette(character, snapshot.ruleset, viewer.language)


def find_row(rows: Iterable[Row | Effect], row_id: str) -> Row | Effect | None:
    """Returns the item with this id in one of a character's lists, such as its gear or its effects."""
    for row in rows:
        if row.id == row_id:
            return row
    return None
