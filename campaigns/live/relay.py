"""On PostgreSQL, tells every other process of a change, and hears of theirs."""

import logging
import secrets
from threading import Event
from typing import Any

from django.db import connection

from campaigns.live.hub import HUB

CHANNEL = "alpha_table"
LISTENER = "alpha-table listener"
PROCESS = secrets.token_hex(4)
KEEPALIVE: dict[str, Any] = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "connect_timeout": 5,
}

logger = logging.getLogger(__name__)


def announce(campaign: str) -> None:
    """Within the write's transaction, so that it is sent just if that commits."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, f"{PROCESS} {campaign}"])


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
                        process, _, campaign = notice.payload.partition(" ")
                        if process != PROCESS:
                            HUB.publish(campaign)
        except psycopg.Error as error:
            logger.warning("Lost the database, and trying again: %s", str(error).partition("\n")[0])
            stopping.wait(1)
