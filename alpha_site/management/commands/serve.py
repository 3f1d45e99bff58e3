from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts import addresses, links
from alpha_site import database, exclusion
from alpha_site.server import Server, listen
from alpha_site.workers import supervise


class Command(BaseCommand):
    help = "Creates or updates the database, and serves the site."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--lan", action="store_true", help="listen on every address, so that phones can join")
        parser.add_argument("--workers", type=int, default=1, help="how many processes; more than one needs PostgreSQL")

    def handle(self, *args: Any, host: str | None, port: int, lan: bool, workers: int, **options: Any) -> None:
        host = host or ("0.0.0.0" if lan else "127.0.0.1")
        with exclusion.only_server(workers):
            database.prepare()
            try:
                listener = listen(host, port)
            except (OSError, OverflowError) as error:
                raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from None
            self.announce(addresses.listen_on(host, listener.getsockname()[1]))
            connection.close()
            if workers > 1:
                supervise(workers, listener, host)
                return
            with suppress(KeyboardInterrupt):
                Server().run([listener])

    def announce(self, here: str) -> None:
        here, data = settings.PUBLIC_URL or here, settings.DATA_DIR if database.is_sqlite() else "PostgreSQL"
        self.stdout.write(f"Alpha Table is at {here}/  (data in {data})")
        if (lan := addresses.url_on_network()) and not settings.PUBLIC_URL:
            self.stdout.write(f"Phones on the same network: {lan}/")
            import segno  # large, and seldom needed

            with suppress(UnicodeEncodeError):
                segno.make(lan, micro=False).terminal(compact=True)
        if path := links.issue_first_start_link():
            self.stdout.write(f"\nFirst start. Open this link to make your account:\n\n    {here}{path}\n")
        self.stdout.flush()
