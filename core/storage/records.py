"""Converts between the frozen states of the rules and the `Record` rows that hold them as JSON."""

from typing import Any

from pydantic import ValidationError

from core.models import Record
from core.storage import formats
from core.storage.kinds import KINDS, SINGLE
from rules.core.base import Frozen
from rules.core.game import Game

VOID = "void"
"""This collection holds the records that have no state, because their creation has been undone."""


def key_of(campaign_id: str, part: str) -> str:
    """Returns the key of the record that holds one part of a world.

    Most parts go by their id, which is their key too. A part of which a campaign has just one, such as "clock", goes
    by the name of its kind. Its key is the campaign's id, a hyphen and that name.
    """
    if part in KINDS and KINDS[part].single:
        return f"{campaign_id}-{part}"
    return part


def decode(game: Game, kind: str, state: str, format: int) -> Any:
    """Returns the state that a record's JSON holds, or None if the record is empty."""
    if not state:
        return None
    state_class = KINDS[kind].model(game)
    try:
        return state_class.model_validate_json(formats.upgraded_text(kind, state, format))
    except ValidationError as error:
        # A `ValidationError` would be answered as the sender's bad input, but this is the server's own failure.
        raise RuntimeError(f"a stored {kind} cannot be read") from error


def fill(record: Record, state: Frozen | None) -> None:
    """Puts a state into a record, with the kind and the collection that follow from it. It does not save the record."""
    record.format = formats.current_version()
    record.state = "" if state is None else state.model_dump_json(exclude_defaults=True)
    record.kind, record.collection = _kind_and_collection(record, state)


def _kind_and_collection(record: Record, state: Frozen | None) -> tuple[str, str]:
    """Returns the names of the kind and of the collection that a record belongs to once it holds this state."""
    # Only a single's key has a hyphen in it.
    _campaign_id, _hyphen, single_kind = record.key.partition("-")
    if single_kind:
        # A single stays in its collection even when it is empty. Its key is fixed, so the next write must find the row.
        return single_kind, SINGLE
    if state is None:
        return record.kind, VOID
    for kind in KINDS.values():
        if kind.collection and isinstance(state, kind.state):
            return kind.name, kind.collection(state)
    raise TypeError(f"no app declares {type(state).__name__} as a kind of state")
