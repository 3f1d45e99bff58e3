"""Posts to Discord from a background thread.

How far each webhook has read its campaign's log is kept in the database, so posting carries on after a restart.
"""

import logging
from datetime import timedelta
from http import HTTPStatus
from queue import Empty, SimpleQueue
from threading import Event, Thread

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from campaigns.discord import client, errands, messages
from campaigns.discord.errands import Errand
from campaigns.models import Webhook
from campaigns.notifications.models import PendingMention

PAUSE_SECONDS = 1
LEASE = timedelta(seconds=60)
"""A process that claims a webhook has it to itself for this long at most."""
LONGEST_BACK_OFF_SECONDS = 300
MOST_FAILURES_COUNTED = 20

logger = logging.getLogger(__name__)


def _record_answer(webhook: Webhook, answer: client.Answer) -> None:
    """Stores how a request went, and when the webhook may be used again."""
    now = timezone.now()
    if answer.is_outage:
        wait_seconds = min(2**webhook.failures, LONGEST_BACK_OFF_SECONDS)
    else:
        wait_seconds = answer.wait_seconds

    stored_webhook = Webhook.objects.filter(id=webhook.id)
    stored_webhook.update(last_status=answer.status, not_before=now + timedelta(seconds=wait_seconds))
    if answer.accepted:
        stored_webhook.update(failures=0, last_posted=now)
    elif answer.is_outage or answer.status == HTTPStatus.TOO_MANY_REQUESTS:
        stored_webhook.update(failures=min(webhook.failures + 1, MOST_FAILURES_COUNTED))
    elif answer.status != HTTPStatus.BAD_REQUEST:
        # A bad request is the fault of one message. Any other refusal would bring a ban if it were repeated.
        stored_webhook.update(stopped=True)


def _next_errand(webhook: Webhook) -> Errand | None:
    """Queues what is new in a webhook's log, and returns the request that it needs, if any."""
    stored_webhook = Webhook.objects.filter(id=webhook.id)
    if webhook.revision < webhook.campaign.revision:
        with transaction.atomic():
            messages.follow_rewritten_entries(webhook)
            revision_read = messages.queue_new_entries(webhook)
            stored_webhook.update(revision=revision_read, behind=True)

    errand = errands.most_urgent(webhook)
    if errand is None:
        # The webhook has caught up, so its lease is given back.
        stored_webhook.update(behind=False, failures=0, not_before=timezone.now())
    return errand


def _claim(webhook: Webhook) -> bool:
    """Takes the lease on a webhook, and returns False if another process was first."""
    # Of several processes that read the same `not_before`, only one can find it unchanged.
    unclaimed = Webhook.objects.filter(id=webhook.id, not_before=webhook.not_before)
    return unclaimed.update(not_before=timezone.now() + LEASE) > 0


def _due_webhooks() -> list[Webhook]:
    ready = Webhook.objects.filter(stopped=False, not_before__lte=timezone.now(), campaign__binned=None)
    has_work = Q(behind=True) | Q(revision__lt=F("campaign__revision"))
    has_work |= Q(id__in=PendingMention.objects.values("webhook"))
    return list(ready.filter(has_work).select_related("campaign"))


class Courier:
    """Makes each request on a thread of its own, so that a webhook which hangs holds up no other.

    A webhook has one request under way at most, which keeps its posts in order. The threads do not use the database.
    """

    def __init__(self) -> None:
        self._answers: SimpleQueue[tuple[Errand, client.Answer]] = SimpleQueue()
        self.busy_webhook_ids: set[int] = set()

    def _send(self, errand: Errand) -> None:
        answer = client.Answer(client.UNREACHABLE)
        try:
            answer = errand.send()
        finally:
            self._answers.put((errand, answer))

    def start_due(self) -> int:
        """Starts one request for each webhook that needs any. Returns how many webhooks were due."""
        due_webhooks = [webhook for webhook in _due_webhooks() if webhook.id not in self.busy_webhook_ids]
        for webhook in due_webhooks:
            errand = _next_errand(webhook) if _claim(webhook) else None
            if errand is not None:
                Thread(target=self._send, args=[errand], daemon=True).start()
                self.busy_webhook_ids.add(webhook.id)
        return len(due_webhooks)

    def record_answers(self, wait_seconds: float | None) -> None:
        """Waits this long at most for an answer, and stores all that have come."""
        while True:
            try:
                errand, answer = self._answers.get(timeout=wait_seconds)
            except Empty:
                return
            self.busy_webhook_ids.remove(errand.webhook.id)
            _record_answer(errand.webhook, errand.finish(answer))
            wait_seconds = 0


def run(stopping: Event) -> None:
    """Delivers until `stopping` is set. It pauses only after a round that failed or found nothing to do."""
    courier = Courier()
    pause_seconds = PAUSE_SECONDS
    while not stopping.is_set():
        try:
            courier.record_answers(pause_seconds)
            pause_seconds = PAUSE_SECONDS
            if courier.start_due() > 0:
                pause_seconds = 0
        except DatabaseError:
            pass  # The database is away, which the requests for pages will report.
        except Exception:
            logger.exception("Posting to Discord failed.")
        finally:
            close_old_connections()
    connection.close()
