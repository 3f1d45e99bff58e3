"""On PostgreSQL, tells every other process of a change or a signal, and hears of theirs."""

import logging
import secrets
from collections.abc import Callable
from threading import Event
from typing import Any

from django.db import connection

from core.live.hub import HUB
from core.live.messages import Signal

CHANNEL = "alpha_table"
LISTENER = "alpha-table listener"
PROCESS = secrets.token_hex(4)
KEEPALIVE: dict[str, Any] = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "connect_timeout": 5,
}

HEARERS: list[Callable[[str, Signal], None]] = [HUB.signal]
"""Each is given every signal from another process."""

logger = logging.getLogger(__name__)


def _notify(*words: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, " ".join([PROCESS, *words])])


def announce(campaign: str) -> None:
    """Within the write's transaction, so that it is sent just if that commits."""
    _notify(campaign)


def pass_on(campaign: str, signal: Signal) -> None:
    """Sends a signal to its readers' open pages, in every process. PostgreSQL carries under 8,000 bytes."""
    _notify(campaign, signal.model_dump_json())
    HUB.signal(campaign, signal)


def _hear(payload: str) -> None:
    process, campaign, *signal = payload.split(" ", 2)
    if process == PROCESS:
        return
    if signal:
        heard = Signal.model_validate_json(signal[0])
        for hear in HEARERS:
            hear(campaign, heard)
    else:
        HUB.publish(campaign)


def listen(stopping: Event) -> None:
    import psycopg  # SQLite's installations need not load it

    options: dict[str, Any] = (
        KEEPALIVE | connection.get_connection_params() | {"application_name": LISTENER, "autocommit": True}
    )
    while not stopping.is_set():
        try:
            with psycopg.connect(**options) as listener:
                listener.execute(f"LISTEN {CHANNEL}")
                # Whatever was announced while nobody listened is lost, so every stream looks again.
                HUB.publish_all()
                while not stopping.is_set():
                    for notice in listener.notifies(timeout=1):
                        _hear(notice.payload)
        except psycopg.Error as error:
            logger.warning("Lost the database, and trying again: %s", str(error).partition("\n")[0])
            stopping.wait(1)
