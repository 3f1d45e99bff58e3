"""Says which request a webhook needs next, and what to store once Discord has answered it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

from django.db import transaction

from campaigns.discord import client, messages
from campaigns.models import DiscordLine, DiscordMessage, Webhook
from campaigns.notifications.models import PendingMention
from rules.core.text import inert_markdown


@dataclass(frozen=True)
class Errand:
    """An errand is one request to Discord."""

    webhook: Webhook
    send: Callable[[], client.Answer]
    """This makes the request. It does not use the database, so any thread may call it."""
    finish: Callable[[client.Answer], client.Answer]
    """This stores what came of the request, and returns the answer as it counts for the webhook."""


def _finish_post(webhook: Webhook, lines: list[DiscordLine], answer: client.Answer) -> client.Answer:
    """Notes which message some lines are in."""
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


def _post(webhook: Webhook, lines: list[DiscordLine]) -> Errand:
    """Returns the errand that posts some lines as one message."""
    send = partial(client.post_message, webhook, messages.content_of(lines))
    return Errand(webhook, send, partial(_finish_post, webhook, lines))


def _finish_correction(webhook: Webhook, message: DiscordMessage, content: str, answer: client.Answer) -> client.Answer:
    """Notes whether a message is now as it should be."""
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


def _correction(webhook: Webhook, message: DiscordMessage) -> Errand:
    """Returns the errand that edits a message to say what its lines now say, or deletes it if they say nothing."""
    content = messages.content_of(message.lines.all())
    if content:
        send = partial(client.edit_message, webhook, message.discord_id, content)
    else:
        send = partial(client.delete_message, webhook, message.discord_id)
    return Errand(webhook, send, partial(_finish_correction, webhook, message, content))


def _finish_mention(pending: PendingMention, answer: client.Answer) -> client.Answer:
    """Queues a mention again, but only if Discord has said that it did not take it."""
    if answer.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        pending.save()
    return answer


def _mention(webhook: Webhook, pending: PendingMention) -> Errand:
    """Returns the errand that posts a mention. The mention leaves the queue now, so it is posted once at most."""
    pending.delete()
    send = partial(client.post_mention, webhook, pending.mention.discord_id, inert_markdown(pending.text))
    return Errand(webhook, send, partial(_finish_mention, pending))


def most_urgent(webhook: Webhook) -> Errand | None:
    """Returns the errand that a webhook should run next, or None if it has caught up."""
    # A correction may remove a secret, so it goes first.
    outdated_message = webhook.messages.filter(outdated=True).order_by("id").first()
    if outdated_message is not None:
        return _correction(webhook, outdated_message)
    lines = messages.next_batch(webhook)
    if lines:
        return _post(webhook, lines)
    # A mention comes after the lines, so that its reader finds what it is about just above it.
    pending = PendingMention.objects.filter(webhook=webhook).select_related("mention").first()
    if pending is not None:
        return _mention(webhook, pending)
    return None
