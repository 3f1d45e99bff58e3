"""Keeps the rate limits' counts the same in every worker that shares a PostgreSQL database.

Each worker counts in its own memory. Ten times a second, a thread sends the new counts to the other workers with
PostgreSQL's NOTIFY, and adds theirs to its own. So no request waits for the database in order to be counted.
In return, a worker learns of the others' counts up to a tenth of a second late, and a new worker starts from zero.
SQLite is served by one process, which needs none of this.
"""

import json
import logging
from collections import defaultdict
from queue import SimpleQueue
from threading import Event
from typing import TYPE_CHECKING, Any

from django.db import connection

from accounts import limits
from accounts.limits import Counter

if TYPE_CHECKING:
    from psycopg import Connection

CHANNEL = "alpha_table_limits"
SEND_EVERY_SECONDS = 0.1
RECONNECT_AFTER_SECONDS = 1

# Keepalives let the thread notice a database that has gone without closing the connection.
CONNECTION_DEFAULTS = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3, "connect_timeout": 5}

logger = logging.getLogger(__name__)


def _take_messages(unsent: SimpleQueue[Counter]) -> list[str]:
    """Empties the queue, and returns one message for each counter that was in it."""
    times_by_counter: dict[Counter, int] = defaultdict(int)
    while not unsent.empty():
        times_by_counter[unsent.get()] += 1
    return [json.dumps([counter.key, counter.seconds, times]) for counter, times in times_by_counter.items()]


def _add_counts_from(message: str) -> None:
    key, seconds, times = json.loads(message)
    Counter(key, seconds).add(times)


def _exchange_counts(database: "Connection", unsent: SimpleQueue[Counter], stopping: Event) -> None:
    """Takes turns at sending this worker's counts and receiving the others', until `stopping` is set."""
    database.execute(f"LISTEN {CHANNEL}")
    while not stopping.is_set():
        messages = _take_messages(unsent)
        if messages:
            database.execute("SELECT pg_notify(%s, message) FROM unnest(%s::text[]) AS message", [CHANNEL, messages])
        for notification in database.notifies(timeout=SEND_EVERY_SECONDS):
            # PostgreSQL sends a connection its own notifications too.
            if notification.pid != database.info.backend_pid:
                _add_counts_from(notification.payload)


def run(stopping: Event) -> None:
    """Shares counts until `stopping` is set. The server runs this in a thread, and on SQLite it returns at once."""
    if connection.vendor != "postgresql":
        return
    import psycopg  # An installation on SQLite need not load it.

    options: dict[str, Any] = {**CONNECTION_DEFAULTS, **connection.get_connection_params()}
    options.update(application_name="alpha-table limits", autocommit=True)
    unsent: SimpleQueue[Counter] = SimpleQueue()
    limits.observers.append(unsent.put)
    while not stopping.is_set():
        try:
            with psycopg.connect(**options) as database:
                _exchange_counts(database, unsent, stopping)
        except psycopg.Error as error:
            first_line = str(error).partition("\n")[0]
            logger.warning("Rate limits are counted in this worker alone until the database is back: %s", first_line)
            stopping.wait(RECONNECT_AFTER_SECONDS)
            # These counts are dropped, or the queue would grow for as long as the database is away.
            _take_messages(unsent)
    limits.observers.remove(unsent.put)
