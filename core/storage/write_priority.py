"""Makes long jobs, such as an import, give way to the writes of people who are playing.

SQLite has one write lock and no queue for it, so whoever asks most often wins. A long job would otherwise starve play.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

LONGEST_WAIT_SECONDS = 0.1
"""On a server that is never idle, a long job still gets a turn this often."""

_write_ended = Condition()
_writes_under_way = 0


@contextmanager
def playing() -> Iterator[None]:
    """Marks a block as a write that long jobs should wait for."""
    global _writes_under_way
    with _write_ended:
        _writes_under_way += 1
    try:
        yield
    finally:
        with _write_ended:
            _writes_under_way -= 1
            _write_ended.notify_all()


def give_way() -> None:
    """Waits briefly for the writes of this process to end. A long job calls this before each of its transactions."""
    with _write_ended:
        _write_ended.wait_for(lambda: _writes_under_way == 0, LONGEST_WAIT_SECONDS)
