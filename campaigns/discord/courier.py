"""Posts to Discord from a background thread.

How far each webhook has read its campaign's log is kept in the database, so posting carries on after a restart.
"""

import logging
from datetime import timedelta
from http import HTTPStatus
from threading import Event

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from campaigns.discord import client, messages
from campaigns.models import DiscordLine, DiscordMessage, Webhook
from campaigns.notifications.models import PendingMention
from rules.core.text import inert_markdown

PAUSE_SECONDS = 1
LEASE = timedelta(seconds=60)
"""A process that claims a webhook has it to itself for this long at most."""
LONGEST_BACK_OFF_SECONDS = 300
MOST_FAILURES_COUNTED = 20

logger = logging.getLogger(__name__)


def _post_lines(webhook: Webhook, lines: list[DiscordLine]) -> client.Answer:
    """Posts some lines as one message, and notes which message they are in."""
    answer = client.post_message(webhook, messages.content_of(lines))
    sent_lines = webhook.lines.filter(id__in=[line.id for line in lines])
    if answer.accepted:
        with transaction.atomic():
            message = webhook.messages.create(discord_id=answer.message_id)
            sent_lines.update(message=message)
        # A post reopens an archived thread, so the corrections that were refused may now be taken.
        webhook.messages.filter(refused=True).update(outdated=True)
    elif answer.status == HTTPStatus.BAD_REQUEST:
        # A message that Discord will never take must not hold up the rest.
        sent_lines.delete()
    return answer


def _correct_message(webhook: Webhook, message: DiscordMessage) -> client.Answer:
    """Edits a message to say what its lines now say, or deletes it if they say nothing."""
    content = messages.content_of(message.lines.all())
    if content:
        answer = client.edit_message(webhook, message.discord_id, content)
    else:
        answer = client.delete_message(webhook, message.discord_id)

    if answer.status == HTTPStatus.NOT_FOUND:
        # Someone has deleted the message on Discord. That is no reason to stop, or to post it again.
        message.lines.all().delete()
        message.delete()
        return client.Answer(HTTPStatus.NO_CONTENT.value, answer.wait_seconds)

    stored_message = webhook.messages.filter(id=message.id)
    if answer.accepted and not content:
        message.delete()
    elif answer.accepted:
        stored_message.update(outdated=False, refused=False)
    elif answer.status == HTTPStatus.BAD_REQUEST:
        # The thread may be archived. The correction is tried again after the next post.
        stored_message.update(outdated=False, refused=True)
    return answer


def _post_mention(webhook: Webhook, pending: PendingMention) -> client.Answer:
    """Posts a mention once at most. It is tried again only if Discord has said that it did not take it."""
    pending.delete()
    answer = client.post_mention(webhook, pending.mention.discord_id, inert_markdown(pending.text))
    if answer.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        pending.save()
    return answer


def _send_next(webhook: Webhook) -> client.Answer | None:
    """Makes the most urgent request, and returns None if none is needed."""
    # A correction may remove a secret, so it goes first.
    outdated_message = webhook.messages.filter(outdated=True).order_by("id").first()
    if outdated_message is not None:
        return _correct_message(webhook, outdated_message)
    lines = messages.next_batch(webhook)
    if lines:
        return _post_lines(webhook, lines)
    # A mention comes after the lines, so that its reader finds what it is about just above it.
    pending = PendingMention.objects.filter(webhook=webhook).select_related("mention").first()
    if pending is not None:
        return _post_mention(webhook, pending)
    return None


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


def _deliver(webhook: Webhook) -> None:
    """Queues what is new in a webhook's log, and then makes at most one request."""
    stored_webhook = Webhook.objects.filter(id=webhook.id)
    if webhook.revision < webhook.campaign.revision:
        with transaction.atomic():
            messages.follow_rewritten_entries(webhook)
            revision_read = messages.queue_new_entries(webhook)
            stored_webhook.update(revision=revision_read, behind=True)

    answer = _send_next(webhook)
    if answer is None:
        # The webhook has caught up, so its lease is given back.
        stored_webhook.update(behind=False, failures=0, not_before=timezone.now())
    else:
        _record_answer(webhook, answer)


def _claim(webhook: Webhook) -> bool:
    """Takes the lease on a webhook, and returns False if another process was first."""
    # Of several processes that read the same `not_before`, only one can find it unchanged.
    unclaimed = Webhook.objects.filter(id=webhook.id, not_before=webhook.not_before)
    return unclaimed.update(not_before=timezone.now() + LEASE) > 0


def deliver_due() -> int:
    """Makes one request for each webhook that needs any. Returns how many webhooks were due."""
    ready = Webhook.objects.filter(stopped=False, not_before__lte=timezone.now(), campaign__binned=None)
    has_work = Q(behind=True) | Q(revision__lt=F("campaign__revision"))
    has_work |= Q(id__in=PendingMention.objects.values("webhook"))
    due_webhooks = list(ready.filter(has_work).select_related("campaign"))
    for webhook in due_webhooks:
        if _claim(webhook):
            _deliver(webhook)
    return len(due_webhooks)


def run(stopping: Event) -> None:
    """Delivers until `stopping` is set. It pauses only after a round that failed or found nothing to do."""
    pause_seconds = PAUSE_SECONDS
    while not stopping.wait(pause_seconds):
        pause_seconds = PAUSE_SECONDS
        try:
            if deliver_due() > 0:
                pause_seconds = 0
        except DatabaseError:
            pass  # The database is away, which the requests for pages will report.
        except Exception:
            logger.exception("Posting to Discord failed.")
        finally:
            close_old_connections()
    connection.close()
