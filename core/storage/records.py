"""Between the rules' states and the rows that hold them."""

from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from core.models import Record
from core.storage import formats
from core.storage.kinds import KINDS, SINGLE
from rules.core.base import Frozen
from rules.core.game import Game

VOID = "void"
LARGE = 30_000
"""In characters. A board with a thousand walls is past it."""


def key_of(campaign_id: str, part: str) -> str:
    """The key of the record that holds one of a world's parts: its id or, for a single, its kind's name."""
    return f"{campaign_id}-{part}" if part in KINDS and KINDS[part].single else part


def decode_once(game: Game, kind: str, state: str, format: int) -> Any:
    if not state:
        return None
    try:
        return KINDS[kind].model(game).model_validate_json(formats.upgraded_text(kind, state, format))
    except ValidationError as error:
        # Left as it is, this would be answered as the caller's bad input.
        raise RuntimeError(f"a stored {kind} cannot be read") from error


decode = lru_cache(maxsize=200)(decode_once)
decode_large = lru_cache(maxsize=12)(decode_once)


def state_of(game: Game, kind: str, state: str, format: int) -> Any:
    """States are frozen, so a command and the renders that follow it can share them. Few large ones are kept."""
    return (decode_large if len(state) > LARGE else decode)(game, kind, state, format)


def _filing(record: Record, state: Frozen | None) -> tuple[str, str]:
    """The record's kind and shelf."""
    if single := record.key.partition("-")[2]:
        # An emptied one stays on its shelf: its key is fixed, so the next write must find the row.
        return single, SINGLE
    if state is None:
        return record.kind, VOID
    for kind in KINDS.values():
        if kind.collection and isinstance(state, kind.state):
            return kind.name, kind.collection(state)
    raise TypeError(f"no app declares {type(state).__name__} as a kind of state")


def fill(record: Record, state: Frozen | None) -> None:
    record.format = formats.current()
    record.state = "" if state is None else state.model_dump_json(exclude_defaults=True)
    record.kind, record.collection = _filing(record, state)
