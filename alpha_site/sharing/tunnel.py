"""Keeps a tunnel open for as long as the server runs, and tells the server's processes its address."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.sharedctypes import RawValue
from threading import Event, Thread
from time import monotonic

from accounts.addresses import TunnelStatus
from alpha_site import terminal
from alpha_site.logs import redact
from alpha_site.sharing import guard
from alpha_site.sharing.programs import Program

CHECK_SECONDS_WHILE_DOWN = 0.5
CHECK_SECONDS_WHILE_UP = 3
PATIENCE_SECONDS = 120
"""A program that has been out of reach for this long is started again. Until then it may get its old address back."""
FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 60


@contextmanager
def _running(program: Program) -> Iterator[subprocess.Popen[str]]:
    """Runs the program under its guard until the block ends. It gives the guard, whose output is the program's."""
    process = subprocess.Popen(
        [sys.executable, "-I", guard.__file__, *program.command()],
        env=program.environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        # The guard must outlive whatever ends the server, such as a terminal that is closed.
        start_new_session=True,
    )
    try:
        yield process
    finally:
        assert process.stdin
        process.stdin.close()
        process.wait()
        if sys.platform != "win32":
            # If the guard itself was killed, the program is still in its group of processes.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


class Tunnel:
    """Runs a tunnel program, and runs it again whenever it ends or stays out of reach."""

    def __init__(self, program_type: type[Program], port: int) -> None:
        self._program_type = program_type
        self._port = port
        self._stopping = Event()
        self.status: TunnelStatus = RawValue(TunnelStatus)
        self.status.keeps_address = program_type.keeps_address

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Keeps the tunnel open until the block ends. The server need not wait for it, and works without it."""
        terminal.say(f"Opening a tunnel with {self._program_type.name}...")
        watcher = Thread(target=self._keep_running, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            self._stopping.set()
            watcher.join()

    def _keep_running(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while True:
            started = monotonic()
            try:
                self._run_once()
            except OSError as error:
                terminal.say(f"{self._program_type.name} cannot be started: {error}")
            self.status.is_up = False
            if self._stopping.is_set():
                return

            # The pauses grow while it keeps failing, because the services turn away those who ask too often.
            if monotonic() - started > PATIENCE_SECONDS:
                pause = FIRST_PAUSE_SECONDS
            terminal.say(f"The tunnel has stopped. Trying again in {pause} s. This computer can still open the site.")
            if self._stopping.wait(pause):
                return
            pause = min(pause * 2, LONGEST_PAUSE_SECONDS)

    def _run_once(self) -> None:
        """Runs the program until it ends, it has been out of reach for too long, or the server stops."""
        program = self._program_type(self._port)
        with _running(program) as process:
            Thread(target=self._pass_on_output, args=[program, process], daemon=True).start()
            deadline = monotonic() + PATIENCE_SECONDS
            while process.poll() is None and not self._stopping.is_set():
                address = program.address()
                if address:
                    self._note_up(address)
                    deadline = monotonic() + PATIENCE_SECONDS
                    self._stopping.wait(CHECK_SECONDS_WHILE_UP)
                elif monotonic() < deadline:
                    self._note_down()
                    self._stopping.wait(CHECK_SECONDS_WHILE_DOWN)
                else:
                    return

    def _pass_on_output(self, program: Program, process: subprocess.Popen[str]) -> None:
        """Shows what the program prints while the tunnel is down, such as a link for consent or why it has failed."""
        assert process.stdout
        with process.stdout:
            for raw_line in process.stdout:
                line = raw_line.strip()
                if line and not self.status.is_up:
                    terminal.say(f"  {program.name}: {redact(line)}")
                program.hear(line)

    def _note_up(self, address: str) -> None:
        old_address = self.status.url.decode()
        if address == old_address:
            if not self.status.is_up:
                self.status.is_up = True
                terminal.say("The tunnel is back, at the same address.")
            return

        self.status.url = address.encode()
        self.status.is_up = True
        terminal.say(f"\nOn the internet: {address}/")
        terminal.show_qr_code(address)
        if old_address:
            terminal.say("The address has changed. Members has the new invitations, and every guest's way back in.")
        else:
            terminal.say("Invite players under Members. A new address can take a few minutes to work everywhere.")

    def _note_down(self) -> None:
        if self.status.is_up:
            self.status.is_up = False
            terminal.say("The tunnel has lost its connection. Waiting for it to come back.")
