"""Keeps the states that were read lately, so that a command and the pages drawn after it parse only what changed."""

from collections import OrderedDict
from threading import Lock
from typing import Any, NamedTuple

from django.conf import settings

from core.models import Record
from core.storage import records
from rules.core.game import Game


class Parsed(NamedTuple):
    """A state, with all that it was parsed from."""

    source: tuple[Game, str, str, int]
    size: int
    state: Any


class StateCache:
    """Holds one state for each record. When it is full, the record that was read longest ago makes room.

    States are frozen, so all threads may share them. A state is used only if the record's JSON is still the same.
    """

    def __init__(self, room: int) -> None:
        self._parsed: OrderedDict[str, Parsed] = OrderedDict()
        self._room = room
        """This many more characters of JSON fit in."""
        self._lock = Lock()

    def state_of(self, game: Game, record: Record) -> Any:
        """Returns a record's state, or None if the record is empty."""
        source = (game, record.kind, record.state, record.format)
        with self._lock:
            parsed = self._parsed.get(record.key)
            if parsed is not None and parsed.source == source:
                self._parsed.move_to_end(record.key)
                return parsed.state

        state = records.decode(*source)
        self._keep(record.key, Parsed(source, len(record.key) + len(record.state), state))
        return state

    def _keep(self, key: str, parsed: Parsed) -> None:
        with self._lock:
            if key in self._parsed:
                self._room += self._parsed.pop(key).size
            self._parsed[key] = parsed
            self._room -= parsed.size
            while self._room < 0:
                _key, oldest = self._parsed.popitem(last=False)
                self._room += oldest.size

    def clear(self) -> None:
        with self._lock:
            self._room += sum(parsed.size for parsed in self._parsed.values())
            self._parsed.clear()


STATES = StateCache(settings.ROOM_FOR_STATES)
