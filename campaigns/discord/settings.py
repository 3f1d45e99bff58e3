"""Lets the GM connect, inspect and disconnect a campaign's webhook. Its address is a secret, and is never shown."""

import re
from datetime import datetime
from typing import Literal

from django.utils import timezone
from pydantic import Field

from campaigns.discord.messages import CONNECTED
from campaigns.models import Webhook
from core.seats import Seat
from core.storage import writes
from core.storage.writes import Write
from rules.core.base import Frozen, Line, View
from rules.core.events import Event
from rules.errors import InvalidError, MissingError

WEBHOOK_ADDRESS = re.compile(
    r"https://(?:ptb\.|canary\.)?discord(?:app)?\.com/api(?:/v[0-9]+)?"
    r"(?P<path>/webhooks/[0-9]{1,25}/[A-Za-z0-9_-]{1,200})/?(?:\?thread_id=(?P<thread>[0-9]{1,25}))?"
)

WebhookState = Literal["off", "on", "retrying", "stopped"]


class Options(Frozen):
    """These options say what a webhook posts besides rolls and turns."""

    talk: bool = Field(False, description="The main channel's public talk is posted too.")


class NewWebhook(Options):
    """This connects a campaign to a webhook."""

    url: Line = Field(
        description="This is the address that Discord gives, with `?thread_id=` added for a thread. "
        "Posts are in the language of this request."
    )


class WebhookView(View):
    """This says how a campaign's webhook is doing."""

    state: WebhookState
    last_status: int | None = Field(
        None, description="This is the status of Discord's last answer, or 0 if Discord could not be reached."
    )
    last_posted: datetime | None = None
    talk: bool = False


def _state_of(webhook: Webhook) -> WebhookState:
    if webhook.stopped:
        return "stopped"
    if webhook.failures:
        return "retrying"
    return "on"


def webhook_view(seat: Seat) -> WebhookView:
    """Returns how the campaign's webhook is doing. Its state is `off` if there is none."""
    campaign = seat.require_gm().campaign
    webhook = Webhook.objects.filter(campaign=campaign).first()
    if webhook is None:
        return WebhookView(state="off")
    return WebhookView(
        state=_state_of(webhook), last_status=webhook.last_status, last_posted=webhook.last_posted, talk=webhook.talk
    )


def disconnect(seat: Seat) -> None:
    campaign = seat.require_gm().campaign
    Webhook.objects.filter(campaign=campaign).delete()


def set_options(seat: Seat, options: Options) -> None:
    """Changes what the campaign's webhook posts. Raises MissingError if there is no webhook."""
    campaign = seat.require_gm().campaign
    rows_updated = Webhook.objects.filter(campaign=campaign).update(talk=options.talk)
    if rows_updated == 0:
        raise MissingError


def connect(seat: Seat, url: str, talk: bool = False) -> None:
    """Connects the campaign to a webhook, in place of any other. Raises InvalidError if the address is not one."""
    campaign = seat.require_gm().campaign
    address = WEBHOOK_ADDRESS.fullmatch(url)
    if address is None:
        raise InvalidError("not_a_webhook", field="url")
    # The host is not kept, so no address that a user types can send a request anywhere but to Discord.
    path = address["path"]
    thread = address["thread"] or ""

    def work(write: Write) -> None:
        # The role is checked again, now that the campaign is locked.
        write.seat.require_gm()
        # If the address is the same, the webhook is kept, since it knows the messages that it may have to correct.
        Webhook.objects.filter(campaign=campaign).exclude(path=path, thread=thread).delete()
        fields = {
            # Posting begins with this write's own entry, which says that the webhook is connected.
            "revision": write.entry.revision - 1,
            "stopped": False,
            "failures": 0,
            "not_before": timezone.now(),
            "talk": talk,
            "language": seat.viewer.language,
        }
        Webhook.objects.update_or_create(campaign=campaign, path=path, thread=thread, defaults=fields)
        write.report([Event(code=CONNECTED)])

    writes.run_write(seat, work)
