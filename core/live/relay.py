"""Carries changes and signals between the server's processes, with PostgreSQL's NOTIFY and LISTEN.

A notification is the sending process's id, a campaign's id, a word for its kind and some JSON, with spaces between.
A server on SQLite has only one process, so it sends none.
"""

import logging
import secrets
from collections.abc import Callable
from threading import Event
from typing import Any

from django.db import connection

from core.live.hub import HUB
from core.live.messages import Lookers, Saved, SavedElsewhere, Signal

CHANNEL = "alpha_table"

LISTENER = "alpha-table listener"
"""The listening connection goes by this name in PostgreSQL, which shows other programs that a server is running."""

PROCESS_ID = secrets.token_hex(4)
"""A process hears its own notifications too, and knows them by this."""

# The listening connection only receives. Without these options, it would not notice that the database has gone.
KEEPALIVE_OPTIONS: dict[str, Any] = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "connect_timeout": 5,
}

MOST_JSON_BYTES = 7000
"""PostgreSQL refuses a notification of 8,000 bytes."""

STOP_CHECK_SECONDS = 1
RECONNECT_SECONDS = 1

SIGNAL_HANDLERS: list[Callable[[str, Signal], None]] = [HUB.signal]
"""Each of these is called with the campaign's id and the signal, for every signal from another process."""

REPORT_HANDLERS: list[Callable[[str, Lookers], None]] = []
"""Each of these is called in the same way, for every report of who is looking."""

logger = logging.getLogger(__name__)


def announce(campaign_id: str, saved: Saved | None = None) -> None:
    """Tells the other processes that a campaign has changed, and which of its states did if `saved` says so.

    Call it within the write's transaction. PostgreSQL then sends it when that commits, and never if it is rolled back.
    """
    if connection.vendor != "postgresql":
        return
    details = ""
    if saved is not None:
        details = SavedElsewhere(revision=saved.revision, changes=saved.changes).model_dump_json()
    if len(details.encode()) > MOST_JSON_BYTES:
        details = ""
    _notify(f"{campaign_id} change {details}")


def pass_on(campaign_id: str, signal: Signal) -> None:
    """Sends a signal to its readers' open pages, in every process. Its JSON must be well under 8,000 bytes."""
    _notify(f"{campaign_id} signal {signal.model_dump_json()}")
    HUB.signal(campaign_id, signal)


def report(campaign_id: str, lookers: Lookers) -> None:
    """Tells the other processes who is looking at a campaign. No page hears of it."""
    _notify(f"{campaign_id} lookers {lookers.model_dump_json()}")


def _notify(message: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, f"{PROCESS_ID} {message}"])


def listen(stopping: Event) -> None:
    """Passes the other processes' notifications to this one's hub until `stopping` is set. It needs its own thread."""
    import psycopg  # An installation on SQLite need not load it.

    options = KEEPALIVE_OPTIONS | connection.get_connection_params()
    options.update(application_name=LISTENER, autocommit=True)
    while not stopping.is_set():
        try:
            with psycopg.connect(**options) as database:
                database.execute(f"LISTEN {CHANNEL}")
                # Whatever was announced while nobody listened is lost, so every stream looks again.
                HUB.publish_all()
                while not stopping.is_set():
                    for notification in database.notifies(timeout=STOP_CHECK_SECONDS):
                        _handle_or_log(notification.payload)
        except psycopg.Error as error:
            first_line = str(error).partition("\n")[0]
            logger.warning("Lost the database, and trying again: %s", first_line)
            stopping.wait(RECONNECT_SECONDS)


def _handle_or_log(payload: str) -> None:
    """Keeps an error from ending the thread, after which this process would hear of no other's writes."""
    try:
        _handle_notification(payload)
    except Exception:
        logger.exception("A notification from another process could not be handled.")


def _handle_notification(payload: str) -> None:
    process_id, campaign_id, kind, details = payload.split(" ", 3)
    if process_id == PROCESS_ID:
        return

    if kind == "signal":
        signal = Signal.model_validate_json(details)
        for handle_signal in SIGNAL_HANDLERS:
            handle_signal(campaign_id, signal)
    elif kind == "lookers":
        lookers = Lookers.model_validate_json(details)
        for handle_report in REPORT_HANDLERS:
            handle_report(campaign_id, lookers)
    elif details:
        HUB.publish(campaign_id, SavedElsewhere.model_validate_json(details))
    else:
        HUB.publish(campaign_id)
