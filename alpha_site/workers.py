"""Runs several server processes on one socket. One that dies is replaced, and none outlives its parent."""

import multiprocessing
import os
import signal
import socket
from contextlib import suppress
from multiprocessing.context import SpawnProcess
from threading import Event, Thread

import django

from accounts import addresses

CHECK_EVERY_SECONDS = 1


def _stop_with_parent() -> None:
    """Waits until the parent process has ended, even by being killed, and then stops this worker."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _run_worker(listener: socket.socket, host: str, tunnel: addresses.TunnelStatus | None) -> None:
    """Serves the site in a new process, which starts with nothing loaded."""
    django.setup()
    # This can be imported only now that Django's apps are loaded.
    from alpha_site.server import Server

    port = listener.getsockname()[1]
    addresses.listen_on(host, port)
    addresses.share_through(tunnel)
    Thread(target=_stop_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        Server().run([listener])


def supervise(count: int, listener: socket.socket, host: str) -> None:
    """Keeps `count` workers running until this process is told to stop. It then stops them, and waits for them."""
    stopping = Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, lambda number, frame: stopping.set())

    context = multiprocessing.get_context("spawn")
    workers: list[SpawnProcess] = []
    while not stopping.is_set():
        workers = [worker for worker in workers if worker.is_alive()]
        while len(workers) < count:
            worker = context.Process(target=_run_worker, args=(listener, host, addresses.tunnel()))
            worker.start()
            workers.append(worker)
        stopping.wait(CHECK_EVERY_SECONDS)

    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join()
