"""Between the rules' states and the rows that hold them."""

from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from campaigns.models import Record
from campaigns.storage import formats
from rules.base import Frozen
from rules.characters import Character
from rules.clock import Clock
from rules.game import Game
from rules.stash import Stash
from rules.tracker.state import Encounter
from rules.world import SINGLES

VOID = "void"


def _model(game: Game, kind: str) -> type[Frozen]:
    if kind == "encounter":
        assert game.tracker
        return game.tracker.encounter_type
    if kind == "cards":
        assert game.card_table
        return game.card_table.state_type
    models: dict[str, type[Frozen]] = {"character": game.character_type, "clock": Clock, "stash": Stash}
    return models[kind]


def key_of(campaign_id: str, part: str) -> str:
    """The key of the record that holds one of a world's parts."""
    return f"{campaign_id}-{part}" if part in SINGLES else part


@lru_cache(maxsize=200)
def decode(game: Game, kind: str, state: str, format: int) -> Any:
    """States are frozen, so a command and the renders that follow it can share them."""
    if not state:
        return None
    try:
        return _model(game, kind).model_validate_json(formats.upgraded_text(kind, state, format))
    except ValidationError as error:
        # Left as it is, this would be answered as the caller's bad input.
        raise RuntimeError(f"a stored {kind} cannot be read") from error


def _filing(record: Record, state: Frozen | None) -> tuple[str, str]:
    """The record's kind and shelf."""
    if single := record.key.partition("-")[2]:
        # An emptied one stays on its shelf: its key is fixed, so the next write must find the row.
        return single, "single"
    if isinstance(state, Character):
        return "character", "archive" if state.archived else "npcs" if state.npc else "party"
    if isinstance(state, Encounter):
        return "encounter", "closed" if state.phase == "closed" else "encounters"
    return record.kind, VOID


def fill(record: Record, state: Frozen | None) -> None:
    record.format = formats.current()
    record.state = "" if state is None else state.model_dump_json(exclude_defaults=True)
    record.kind, record.shelf = _filing(record, state)
