"""Runs one server process: uvicorn, with the background jobs beside it."""

import gc
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Event, Thread

import uvicorn
from django.conf import settings

from accounts import addresses, limit_sharing
from alpha_site import copies, database, quick_models
from alpha_site.socket_protocol import LARGEST_MESSAGE, LeanSocket
from campaigns.discord import courier
from campaigns.notifications import watcher
from campaigns.upkeep import housekeeping
from core.live import looking, relay
from core.live.hub import HUB

OPEN_FILES_NEEDED = 10_000
MOST_WAITING_CONNECTIONS = 2048
COLLECTION_THRESHOLDS = (20_000, 10, 100)
"""These make the garbage collector run far less often than Python's own, which are 700, 10 and 10."""


def _allow_many_streams() -> None:
    """Raises the limit on open files, as far as the system allows. Each stream is one, and the usual limit is 1,024."""
    if sys.platform == "win32":
        return
    import resource  # Windows has no such module.

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    new_limit = OPEN_FILES_NEEDED
    # A negative hard limit means that there is none.
    if hard_limit > 0:
        new_limit = min(new_limit, hard_limit)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, new_limit), hard_limit))


def _background_jobs() -> list[Callable[[Event], None]]:
    """Returns the jobs that each get a thread. A job runs until the event that it is given is set."""
    if database.is_sqlite():
        return [courier.run, watcher.run, housekeeping.run, copies.run_daily]
    # With PostgreSQL there may be other processes, whose changes and rate limits this one must hear of.
    return [courier.run, watcher.run, housekeeping.run, relay.listen, limit_sharing.run, looking.keep_reporting]


def _trusted_proxies() -> str:
    """Returns the addresses whose word is taken for who a visitor is, and for whether they came by HTTPS."""
    if addresses.tunnel():
        # To trust any more than the tunnel would be to believe what a visitor has added to its header.
        return "127.0.0.1"
    return str(settings.TRUSTED_PROXIES)


class Server(uvicorn.Server):
    """Serves the site on the sockets that are passed to `run`."""

    def __init__(self) -> None:
        config = uvicorn.Config(
            "alpha_site.asgi:application",
            interface="asgi3",
            lifespan="off",
            ws=LeanSocket,
            ws_max_size=LARGEST_MESSAGE,
            # Compression would hold several times as much memory as all the rest of a socket.
            ws_per_message_deflate=False,
            # Windows's own loop stops accepting for good if a phone drops while connecting (CPython issue 93821).
            loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "uvloop",
            http="httptools",
            # Addresses hold invitation codes and sign-in links, so they are not logged.
            access_log=False,
            log_config=None,
            server_header=False,
            forwarded_allow_ips=_trusted_proxies(),
            timeout_keep_alive=30,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        _allow_many_streams()
        quick_models.switch_on()
        stopping = Event()
        for job in _background_jobs():
            Thread(target=job, args=[stopping], daemon=True).start()
        try:
            super().run(sockets)
        finally:
            stopping.set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # This loads every view now, which Django would leave to the first request.
        import_module(settings.ROOT_URLCONF)
        # All that is loaded by now stays for good, and each full collection that walked it would be a visible pause.
        gc.freeze()
        gc.set_threshold(*COLLECTION_THRESHOLDS)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Streams never end by themselves, and uvicorn waits for every response.
        HUB.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    """Returns a socket that listens on this IPv4 or IPv6 address. Port 0 picks any free port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=MOST_WAITING_CONNECTIONS)
    # Accepted connections inherit this. Without it, each small event waits for the last one's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
