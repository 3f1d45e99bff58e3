"""Posts in the background. Its place in each log is in the database, so it carries on after a restart."""

import logging
from datetime import timedelta
from threading import Event

from django.db import Error, close_old_connections, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from campaigns.discord import client, messages
from campaigns.models import DiscordLine, DiscordMessage, Webhook

PAUSE_SECONDS = 1
LEASE = timedelta(seconds=60)
LONGEST_BACK_OFF_SECONDS = 300
NEVER_ACCEPTED = 400

logger = logging.getLogger(__name__)


def _post(hook: Webhook, lines: list[DiscordLine]) -> client.Answer:
    answer = client.post(hook, messages.content_of(lines))
    sent = hook.lines.filter(id__in=[line.id for line in lines])
    if answer.accepted:
        with transaction.atomic():
            sent.update(message=hook.messages.create(discord_id=answer.message_id))
        # A post reopens an archived thread, so the corrections that were refused may now be taken.
        hook.messages.filter(refused=True).update(outdated=True)
    elif answer.status == NEVER_ACCEPTED:
        # A message that Discord will never take must not hold up the rest.
        sent.delete()
    return answer


def _correct(hook: Webhook, message: DiscordMessage) -> client.Answer:
    """Edits a message to say what its lines now say, or deletes it if they say nothing."""
    content = messages.content_of(message.lines.all())
    if content:
        answer = client.edit(hook, message.discord_id, content)
    else:
        answer = client.delete(hook, message.discord_id)

    if answer.status == 404:
        # Someone has deleted the message on Discord. That is no reason to stop, or to post it again.
        message.lines.all().delete()
        message.delete()
        return client.Answer(204, answer.wait)
    if answer.accepted and not content:
        message.delete()
    elif answer.accepted or answer.status == NEVER_ACCEPTED:
        hook.messages.filter(id=message.id).update(outdated=False, refused=not answer.accepted)
    return answer


def _send_next(hook: Webhook) -> client.Answer | None:
    """Makes the most urgent request, if any is needed. A correction may remove a secret, so it goes first."""
    if outdated := hook.messages.filter(outdated=True).order_by("id").first():
        return _correct(hook, outdated)
    if lines := messages.next_batch(hook):
        return _post(hook, lines)
    return None


def _record(hook: Webhook, answer: client.Answer) -> None:
    now = timezone.now()
    wait = min(2**hook.failures, LONGEST_BACK_OFF_SECONDS) if answer.is_outage else answer.wait
    stored = Webhook.objects.filter(id=hook.id)
    stored.update(last_status=answer.status, not_before=now + timedelta(seconds=wait))
    if answer.accepted:
        stored.update(failures=0, last_posted=now)
    elif answer.is_outage or answer.status == 429:
        stored.update(failures=min(hook.failures + 1, 20))
    elif answer.status != NEVER_ACCEPTED:
        # Any other refusal would bring a ban if it were repeated.
        stored.update(stopped=True)


def _deliver(hook: Webhook) -> None:
    stored = Webhook.objects.filter(id=hook.id)
    if hook.revision < hook.campaign.revision:
        with transaction.atomic():
            messages.follow_rewritten_entries(hook)
            stored.update(revision=messages.read_new_entries(hook), behind=True)
    if answer := _send_next(hook):
        _record(hook, answer)
    else:
        stored.update(behind=False, failures=0, not_before=timezone.now())


def deliver_due() -> int:
    """Makes one request for each webhook that needs any. Returns how many webhooks were seen to."""
    ready = Webhook.objects.filter(stopped=False, not_before__lte=timezone.now(), campaign__binned=None)
    hooks = list(ready.filter(Q(behind=True) | Q(revision__lt=F("campaign__revision"))).select_related("campaign"))
    for hook in hooks:
        # Of several processes, the one whose update lands has the webhook to itself until the lease runs out.
        if Webhook.objects.filter(id=hook.id, not_before=hook.not_before).update(not_before=timezone.now() + LEASE):
            _deliver(hook)
    return len(hooks)


def run(stopping: Event) -> None:
    busy = False
    while not stopping.wait(0 if busy else PAUSE_SECONDS):
        try:
            busy = deliver_due() > 0
        except Error:
            busy = False  # the database is away, which requests will report
        except Exception:
            busy = False
            logger.exception("Posting to Discord failed.")
        finally:
            close_old_connections()
    connection.close()
