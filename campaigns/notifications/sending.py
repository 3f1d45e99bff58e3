"""Sends each push on a thread of its own, so that a slow service holds up nobody else's message."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from queue import SimpleQueue
from threading import Thread

from campaigns.notifications import push
from campaigns.notifications.models import Device
from campaigns.notifications.push import Push

SUBSCRIPTION_IS_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)

TryLater = Callable[[str], None]
"""Takes the id of a device whose service was busy or away."""


def is_accepted(status: int) -> bool:
    return 200 <= status < 300


def _may_pass(status: int) -> bool:
    """Returns whether a status tells of trouble that may be over later."""
    return status in (push.UNREACHABLE, HTTPStatus.TOO_MANY_REQUESTS) or status >= HTTPStatus.INTERNAL_SERVER_ERROR


class Sender:
    """Starts pushes, and stores their answers later. Its threads do not use the database, and hold no connection."""

    def __init__(self) -> None:
        self._answers: SimpleQueue[tuple[str, int, TryLater | None]] = SimpleQueue()
        self._unrecorded = 0

    def start(self, pushes: Iterable[Push], try_later: TryLater | None = None) -> None:
        for one_push in pushes:
            Thread(target=self._send, args=[one_push, try_later], daemon=True).start()
            self._unrecorded += 1

    def _send(self, one_push: Push, try_later: TryLater | None) -> None:
        status = push.UNREACHABLE
        try:
            status = push.send(one_push)
        finally:
            self._answers.put((one_push.device_id, status, try_later))

    def _record_next(self) -> int:
        device_id, status, try_later = self._answers.get()
        self._unrecorded -= 1
        device = Device.objects.filter(id=device_id)
        if status in SUBSCRIPTION_IS_GONE:
            device.delete()
            return status
        is_still_subscribed = device.update(last_status=status) > 0
        if try_later and is_still_subscribed and _may_pass(status):
            try_later(device_id)
        return status

    def record_answers(self) -> None:
        """Stores the answers that have come, and waits for none."""
        while not self._answers.empty():
            self._record_next()

    def finish(self) -> list[int]:
        """Waits for the remaining answers, stores them, and returns their statuses."""
        return [self._record_next() for _ in range(self._unrecorded)]


def send_and_wait(pushes: Iterable[Push]) -> list[int]:
    """Sends some pushes at once, and returns their statuses. A view that calls this must be marked `@slow`."""
    sender = Sender()
    sender.start(pushes)
    return sender.finish()
