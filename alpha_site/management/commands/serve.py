from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

import segno
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from filelock import FileLock, Timeout

from accounts import addresses, links
from alpha_site import database
from alpha_site.server import Server, listen


def _only_server() -> AbstractContextManager[object]:
    """Streams hear of changes within the process, so a second server on the same data would leave pages stale."""
    if connection.vendor != "sqlite":
        return nullcontext()
    try:
        return FileLock(settings.DATA_DIR / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise CommandError(f"Another server is already using the data in {settings.DATA_DIR}.") from None


class Command(BaseCommand):
    help = "Creates or updates the database, and serves the site."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--lan", action="store_true", help="listen on every address, so that phones can join")

    def handle(self, *args: Any, host: str | None, port: int, lan: bool, **options: Any) -> None:
        host = host or ("0.0.0.0" if lan else "127.0.0.1")
        with _only_server():
            database.prepare()
            try:
                listener = listen(host, port)
            except (OSError, OverflowError) as error:
                raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from None
            self.announce(addresses.listen_on(host, listener.getsockname()[1]))
            connection.close()
            with suppress(KeyboardInterrupt):
                Server().run([listener])

    def announce(self, here: str) -> None:
        self.stdout.write(f"Alpha Table is at {here}/  (data in {settings.DATA_DIR})")
        if lan := addresses.on_network():
            self.stdout.write(f"Phones on the same network: {lan}/")
            with suppress(UnicodeEncodeError):
                segno.make(lan, micro=False).terminal(compact=True)
        if path := links.first_start():
            self.stdout.write(f"\nFirst start. Open this link to make your account:\n\n    {here}{path}\n")
        self.stdout.flush()
