"""Runs a tunnel program, and stops it as soon as the server has ended, even by being killed.

This is a script of its own, whose arguments are the program's command. The server holds the other end of its standard
input, and the system closes that however the server ends. It imports nothing of ours, so that it stays small.
"""

import os
import signal
import subprocess
import sys
from threading import Event, Thread

STANDARD_INPUT = 0
CHECK_EVERY_SECONDS = 0.2
SECONDS_TO_STOP = 5


def _wait_for_server_to_end(stopping: Event) -> None:
    # The server writes nothing, so this returns only when the pipe is closed.
    os.read(STANDARD_INPUT, 1)
    stopping.set()


def main(command: list[str]) -> None:
    stopping = Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, lambda number, frame: stopping.set())
    Thread(target=_wait_for_server_to_end, args=[stopping], daemon=True).start()

    try:
        program = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        sys.exit(str(error))
    while program.poll() is None and not stopping.is_set():
        stopping.wait(CHECK_EVERY_SECONDS)

    program.terminate()
    try:
        program.wait(SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        program.kill()
        program.wait()


if __name__ == "__main__":
    main(sys.argv[1:])
