"""SQLite has one write lock, and no queue for it: whoever asks most often wins. So long jobs give way to play."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

LONGEST_WAIT_SECONDS = 0.1
"""On a server that is never idle, a long job still gets a turn this often."""

_idle = Condition()
_writers = 0


@contextmanager
def playing() -> Iterator[None]:
    global _writers
    with _idle:
        _writers += 1
    try:
        yield
    finally:
        with _idle:
            _writers -= 1
            _idle.notify_all()


def give_way() -> None:
    """A long job calls this before each of its short transactions."""
    with _idle:
        _idle.wait_for(lambda: _writers == 0, LONGEST_WAIT_SECONDS)
