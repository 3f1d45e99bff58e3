"""Several server processes on one socket. One that dies is replaced, and none outlives its parent."""

import multiprocessing
import os
import signal
import socket
from contextlib import suppress
from threading import Event, Thread

import django


def _stop_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _work(listener: socket.socket, host: str) -> None:
    django.setup()
    from accounts import addresses  # these need the apps loaded
    from alpha_site.server import Server

    addresses.listen_on(host, listener.getsockname()[1])
    Thread(target=_stop_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        Server().run([listener])


def supervise(count: int, listener: socket.socket, host: str) -> None:
    context, stopping = multiprocessing.get_context("spawn"), Event()
    for name in (signal.SIGTERM, signal.SIGINT):
        signal.signal(name, lambda *details: stopping.set())
    workers: list[multiprocessing.context.SpawnProcess] = []
    while not stopping.is_set():
        workers = [each for each in workers if each.is_alive()]
        while len(workers) < count:
            workers.append(context.Process(target=_work, args=(listener, host)))
            workers[-1].start()
        stopping.wait(1)
    for each in workers:
        each.terminate()
    for each in workers:
        each.join()
