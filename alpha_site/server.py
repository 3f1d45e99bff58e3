"""The web server."""

import gc
import socket
import sys
from contextlib import suppress
from importlib import import_module
from threading import Event, Thread

import uvicorn
from django.conf import settings

from accounts import limit_sharing
from alpha_site import copies, database
from campaigns.discord import courier
from campaigns.upkeep import housekeeping
from core.live import relay
from core.live.hub import HUB


def _allow_many_streams() -> None:
    """Each is an open file, and the usual limit is about a thousand."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(10_000, hard if hard > 0 else 10_000)), hard))


class Server(uvicorn.Server):
    def __init__(self) -> None:
        config = uvicorn.Config(
            "alpha_site.asgi:application",
            interface="asgi3",
            lifespan="off",
            ws="none",
            # Windows's own loop stops accepting for good if a phone drops while connecting (CPython issue 93821).
            loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "uvloop",
            http="httptools",
            # Addresses hold invitation codes and sign-in links.
            access_log=False,
            log_config=None,
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        stopping = Event()
        _allow_many_streams()
        jobs = [courier.run, housekeeping.run]
        if database.is_sqlite():
            jobs.append(copies.run_daily)
        else:
            jobs += [relay.listen, limit_sharing.run]
        for job in jobs:
            Thread(target=job, args=[stopping], daemon=True).start()
        try:
            super().run(sockets)
        finally:
            stopping.set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        import_module(settings.ROOT_URLCONF)
        # All that is loaded by now stays for good, and each full collection that walked it would be a visible pause.
        gc.freeze()
        gc.set_threshold(20_000, 10, 100)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Streams never end by themselves, and uvicorn waits for every response.
        HUB.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
    )
    # Accepted connections inherit this. Without it, each small event waits for the last one's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
