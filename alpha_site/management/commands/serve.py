"""This command starts the server."""

from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts import addresses, links
from accounts.models import User
from alpha_site import database, exclusion, terminal
from alpha_site.server import Server, listen
from alpha_site.sharing import programs
from alpha_site.sharing.tunnel import Tunnel
from alpha_site.workers import supervise

HOSTS_THAT_A_TUNNEL_REACHES = ("127.0.0.1", "localhost", "0.0.0.0")


def _check_may_share(host: str) -> None:
    """Raises CommandError if this server should not, or cannot, be put behind a tunnel."""
    if settings.PUBLIC_URL:
        raise CommandError("ALPHA_PUBLIC_URL says that the server has a public address. Unset it to use --share.")
    if host not in HOSTS_THAT_A_TUNNEL_REACHES:
        raise CommandError("The tunnel connects to 127.0.0.1. Leave out --host, and add --lan to let the network in.")
    if not User.objects.filter(owner=True).exists():
        raise CommandError(
            "This server has no owner yet, so it is not shared. "
            "Start it once without --share, and open the link that it prints to make your account."
        )


class Command(BaseCommand):
    help = "Creates or updates the database, and serves the site."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--lan", action="store_true", help="listen on every address, so that phones can join")
        parser.add_argument("--workers", type=int, default=1, help="how many processes; more than one needs PostgreSQL")
        parser.add_argument(
            "--share",
            nargs="?",
            const=programs.ANY,
            choices=[programs.ANY, *programs.PROGRAMS],
            help="put the site on the internet, through a tunnel program that is installed",
        )

    def handle(
        self, *args: Any, host: str | None, port: int, lan: bool, workers: int, share: str | None, **options: Any
    ) -> None:
        if not host:
            host = "0.0.0.0" if lan else "127.0.0.1"
        with exclusion.only_server(workers), ExitStack() as until_exit:
            database.prepare()
            tunnel_program = None
            if share:
                _check_may_share(host)
                tunnel_program = programs.choose(share)
            try:
                listener = listen(host, port)
            except (OSError, OverflowError) as error:
                raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from None
            # With `--port 0`, the system has picked the port.
            actual_port = listener.getsockname()[1]
            local_url = addresses.listen_on(host, actual_port)
            self._announce(local_url)
            # Requests run on other threads, which have connections of their own.
            connection.close()

            if tunnel_program:
                tunnel = Tunnel(tunnel_program, actual_port)
                addresses.share_through(tunnel.status)
                until_exit.enter_context(tunnel.kept_open())

            if workers > 1:
                supervise(workers, listener, host)
            else:
                with suppress(KeyboardInterrupt):
                    Server().run([listener])

    def _announce(self, local_url: str) -> None:
        """Prints where the site is reached, and at the first start a link for making the owner's account."""
        site_url = settings.PUBLIC_URL or local_url
        data_location = settings.DATA_DIR if database.is_sqlite() else "PostgreSQL"
        self.stdout.write(f"Alpha Table is at {site_url}/  (data in {data_location})")

        network_url = addresses.url_on_network()
        if network_url and not settings.PUBLIC_URL:
            self.stdout.write(f"Phones on the same network: {network_url}/")
            terminal.show_qr_code(network_url)

        link_path = links.issue_first_start_link()
        if link_path:
            self.stdout.write(f"\nFirst start. Open this link to make your account:\n\n    {site_url}{link_path}\n")
        self.stdout.flush()
