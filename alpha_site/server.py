"""The web server."""

import socket
from threading import Event, Thread

import uvicorn

from campaigns.discord import courier
from campaigns.live.hub import HUB


class Server(uvicorn.Server):
    def __init__(self) -> None:
        config = uvicorn.Config(
            "alpha_site.asgi:application",
            interface="asgi3",
            lifespan="off",
            ws="none",
            # Addresses hold invitation codes and sign-in links.
            access_log=False,
            log_config=None,
            server_header=False,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        stopping = Event()
        posting = Thread(target=courier.run, args=[stopping], name="discord", daemon=True)
        posting.start()
        try:
            super().run(sockets)
        finally:
            stopping.set()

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
