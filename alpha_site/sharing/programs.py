"""Knows how to start each tunnel program, and how to ask it for its address."""

import json
import os
import re
import shutil
import socket
import subprocess
from abc import ABC, abstractmethod
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import ClassVar

from django.core.management import CommandError

HOST_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")
SECONDS_TO_ANSWER = 10
BAD_ANSWERS = (OSError, HTTPException, subprocess.SubprocessError, ValueError, LookupError, TypeError, AttributeError)
"""Asking a program raises one of these if it is still starting, has ended, or answers in another shape."""


class Program(ABC):
    """This is one run of a tunnel program, which passes visitors on to a port of this computer."""

    name: ClassVar[str]
    keeps_address: ClassVar[bool]
    how_to_get: ClassVar[str]

    def __init__(self, port: int) -> None:
        self.port = port

    @classmethod
    def executable(cls) -> str:
        # Given only a name, Windows would not find every kind of file that `which` does.
        return shutil.which(cls.name) or cls.name

    @abstractmethod
    def command(self) -> list[str]:
        """Returns the command that opens the tunnel, and keeps it open until the command is stopped."""

    def environment(self) -> dict[str, str]:
        """Returns the program's environment variables. Ours are left out, because they hold secrets."""
        variables = {}
        for name, value in os.environ.items():
            # cloudflared reads its options from `TUNNEL_…`, which could make it open some other tunnel.
            if not name.startswith(("ALPHA_", "DATABASE_URL", "TUNNEL_")):
                variables[name] = value
        return variables

    def hear(self, line: str) -> None:  # noqa: B027 (a program need not read its output)
        """Takes note of a line that the program has printed."""

    @abstractmethod
    def ask_for_host(self) -> str:
        """Returns the tunnel's host name, or "" if it is not connected. It may raise any of BAD_ANSWERS."""

    def address(self) -> str:
        """Returns the URL at which the tunnel can be reached now, or "" if it cannot."""
        try:
            host = self.ask_for_host().lower()
        except BAD_ANSWERS:
            return ""
        if not HOST_NAME.fullmatch(host):
            return ""
        return f"https://{host}"


class Tailscale(Program):
    """This is Tailscale Funnel. It runs in the foreground, so it leaves nothing set up when it ends."""

    name = "tailscale"
    keeps_address = True
    how_to_get = "Tailscale keeps its address, and needs a free account: https://tailscale.com/download"

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self._published_urls: set[str] = set()

    @classmethod
    def own_host(cls) -> str:
        """Returns this computer's name at Tailscale, or "" if it is signed out or offline."""
        command = [cls.executable(), "status", "--json"]
        try:
            status = json.loads(subprocess.run(command, capture_output=True, timeout=SECONDS_TO_ANSWER).stdout)
            if status["BackendState"] != "Running" or status["Self"].get("Online") is False:
                return ""
            return str(status["Self"]["DNSName"].removesuffix("."))
        except BAD_ANSWERS:
            return ""

    def command(self) -> list[str]:
        return [self.executable(), "funnel", str(self.port)]

    def hear(self, line: str) -> None:
        if line.startswith("https://"):
            self._published_urls.add(line.removesuffix("/"))

    def ask_for_host(self) -> str:
        # At its first use, it waits for consent in a browser. It prints its own address only once it is open.
        if not self._published_urls:
            return ""
        host = self.own_host()
        if f"https://{host}" not in self._published_urls:
            return ""
        return host


class Cloudflared(Program):
    """This is one of Cloudflare's quick tunnels. It reports on itself at a port of its own."""

    name = "cloudflared"
    keeps_address = False
    how_to_get = (
        "cloudflared needs no account, and has a new address at each start: "
        "https://github.com/cloudflare/cloudflared/releases"
    )

    def __init__(self, port: int) -> None:
        super().__init__(port)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._report_port: int = probe.getsockname()[1]

    def command(self) -> list[str]:
        options = {
            # The rules in the user's own configuration file would be followed instead of `--url`.
            "--config": "",
            # A quick tunnel would otherwise use only UDP, which some networks block.
            "--protocol": "auto",
            "--grace-period": "1s",
            "--loglevel": "error",
            "--metrics": f"127.0.0.1:{self._report_port}",
            "--url": f"http://127.0.0.1:{self.port}",
        }
        command = [self.executable(), "tunnel", "--no-autoupdate"]
        for option, value in options.items():
            command += [option, value]
        return command

    def _report(self, path: str) -> tuple[int, bytes]:
        with closing(HTTPConnection("127.0.0.1", self._report_port, timeout=SECONDS_TO_ANSWER)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read()

    def ask_for_host(self) -> str:
        status, _body = self._report("/ready")
        if status != HTTPStatus.OK:
            return ""
        _status, body = self._report("/quicktunnel")
        return str(json.loads(body)["hostname"].removeprefix("https://"))


PROGRAMS: dict[str, type[Program]] = {Tailscale.name: Tailscale, Cloudflared.name: Cloudflared}
ANY = "any"


def choose(name: str) -> type[Program]:
    """Returns the program of this name, or the best that is installed. Raises CommandError if there is none."""
    wanted = [program for program in PROGRAMS.values() if name in (ANY, program.name)]
    installed = [program for program in wanted if shutil.which(program.name)]
    if not installed:
        lines = ["--share needs a tunnel program on the PATH. Install one, and start the server again."]
        for program in wanted:
            lines.append(f"  {program.how_to_get}")
        raise CommandError("\n".join(lines))
    # Tailscale comes first because its address stays the same, but many have it installed and switched off.
    if len(installed) > 1 and not Tailscale.own_host():
        return Cloudflared
    return installed[0]
