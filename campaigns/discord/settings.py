"""The GM's side of a webhook. Its address is a secret, and is never shown again."""

import re
from datetime import datetime
from typing import Literal

from django.utils import timezone
from pydantic import Field

from campaigns.discord.messages import CONNECTED
from campaigns.models import Webhook
from core.seats import Seat
from core.storage.writes import Write, write
from rules.core.base import Frozen, Line, View
from rules.core.events import Event
from rules.errors import InvalidError, MissingError

ADDRESS = re.compile(
    r"https://(?:ptb\.|canary\.)?discord(?:app)?\.com/api(?:/v[0-9]+)?"
    r"(?P<path>/webhooks/[0-9]{1,25}/[A-Za-z0-9_-]{1,200})/?(?:\?thread_id=(?P<thread>[0-9]{1,25}))?"
)


class Options(Frozen):
    talk: bool = Field(False, description="The main channel's public talk is posted too.")


class NewWebhook(Options):
    url: Line = Field(
        description="As Discord gives it, with `?thread_id=` for a thread. Posts are in the request's language."
    )


class WebhookView(View):
    state: Literal["off", "on", "retrying", "stopped"]
    last_status: int | None = Field(None, description="Discord's last answer; 0 if it could not be reached.")
    last_posted: datetime | None = None
    talk: bool = False


def show(seat: Seat) -> WebhookView:
    hook = Webhook.objects.filter(campaign=seat.as_gm().campaign).first()
    if hook is None:
        return WebhookView(state="off")
    state: Literal["on", "retrying", "stopped"] = "stopped" if hook.stopped else "retrying" if hook.failures else "on"
    return WebhookView(state=state, last_status=hook.last_status, last_posted=hook.last_posted, talk=hook.talk)


def disconnect(seat: Seat) -> None:
    Webhook.objects.filter(campaign=seat.as_gm().campaign).delete()


def set_options(seat: Seat, options: Options) -> None:
    if not Webhook.objects.filter(campaign=seat.as_gm().campaign).update(talk=options.talk):
        raise MissingError


def connect(seat: Seat, url: str, talk: bool = False) -> None:
    """Only the path is kept, so no address that a user types can send a request anywhere but to Discord."""
    found, campaign = ADDRESS.fullmatch(url), seat.as_gm().campaign
    if found is None:
        raise InvalidError("not_a_webhook", field="url")

    def work(current: Write) -> None:
        path, thread = found["path"], found["thread"] or ""
        Webhook.objects.filter(campaign=current.seat.as_gm().campaign).exclude(path=path, thread=thread).delete()
        # If the address is the same, the webhook is kept, since it knows the messages that it may have to correct.
        fresh = {"revision": current.entry.revision - 1, "stopped": False, "failures": 0, "not_before": timezone.now()}
        options = {"talk": talk, "language": seat.viewer.language}
        Webhook.objects.update_or_create(campaign=campaign, path=path, thread=thread, defaults=fresh | options)
        current.report([Event(code=CONNECTED)])

    write(seat, work)
