"""Ends the sockets whose sessions have expired. Nothing else would notice that at a table where nothing is saved."""

import asyncio

from django.db import close_old_connections

from core.live import hub
from core.storage import sql

_watchers: set[asyncio.Task[None]] = set()


def watch() -> None:
    """Has the sessions checked at every heartbeat, while any stream is open. It must be called on the event loop."""
    if not _watchers:
        watcher = asyncio.create_task(_keep_checking())
        _watchers.add(watcher)
        watcher.add_done_callback(_watchers.discard)


async def _keep_checking() -> None:
    while True:
        await asyncio.sleep(hub.HEARTBEAT_SECONDS)
        if not hub.HUB.campaign_ids():
            return
        hub.HUB.in_background(_refresh_expired, hub.HUB.session_keys())


def _refresh_expired(keys_by_campaign: dict[str, set[str]]) -> None:
    """Refreshes the campaigns that have a socket with an expired session, which ends it. One query checks them all."""
    try:
        open_keys = set(sql.open_sessions(set().union(*keys_by_campaign.values())))
    finally:
        close_old_connections()
    for campaign_id, keys in keys_by_campaign.items():
        if not keys <= open_keys:
            hub.HUB.publish(campaign_id)
