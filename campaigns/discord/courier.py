"""Posts in the background. Its place in each log is in the database, so it carries on after a restart."""

import logging
from datetime import timedelta
from importlib.metadata import version
from threading import Event
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.db.models import F
from django.utils import timezone

from campaigns.discord.messages import Message, next_message
from campaigns.models import Webhook

PAUSE_SECONDS = 1
TIMEOUT_SECONDS = 10
LEASE = timedelta(seconds=60)
LONGEST_WAIT_SECONDS = 3600
NO_EMBEDS = 4

logger = logging.getLogger(__name__)


def _seconds(given: object, otherwise: float) -> float:
    try:
        return max(0, min(float(str(given)), LONGEST_WAIT_SECONDS))
    except ValueError:
        return otherwise


def _post(hook: Webhook, message: Message) -> tuple[int, float]:
    """Discord's status, or 0, and how long it asks to be left alone."""
    import httpx  # most installations never need it

    body = {
        "content": message.content,
        "username": "Alpha Table",
        "allowed_mentions": {"parse": []},
        "flags": NO_EMBEDS,
    }
    try:
        reply = httpx.post(
            f"{settings.DISCORD_ORIGIN}/api/v10{hook.path}",
            headers={"User-Agent": f"DiscordBot ({settings.PUBLIC_URL or 'alpha-table'}, {version('alpha-table')})"},
            params={"wait": "true"} | ({"thread_id": hook.thread} if hook.thread else {}),
            json=body,
            timeout=TIMEOUT_SECONDS,
            follow_redirects=False,
            trust_env=settings.DISCORD_ORIGIN.startswith("https:"),
        )
    except httpx.HTTPError:
        return 0, 0
    if reply.status_code == 429:
        try:
            return 429, _seconds(reply.json()["retry_after"], 5)
        except (ValueError, LookupError, TypeError):
            return 429, _seconds(reply.headers.get("Retry-After"), 5)
    spent = reply.headers.get("X-RateLimit-Remaining") == "0"
    return reply.status_code, _seconds(reply.headers.get("X-RateLimit-Reset-After"), 2) if spent else 0


def _deliver(hook: Webhook) -> dict[str, Any]:
    message = next_message(hook)
    moved_on = {"revision": message.revision, "lines": message.lines, "failures": 0, "not_before": timezone.now()}
    if not message.content:
        return moved_on
    status, wait = _post(hook, message)
    if status == 0 or status >= 500:
        wait = min(2**hook.failures, 300)
    now = timezone.now()
    outcome = {"last_status": status, "not_before": now + timedelta(seconds=wait)}
    if 200 <= status < 300:
        return moved_on | outcome | {"last_posted": now}
    if status in (0, 429) or status >= 500:
        return outcome | {"failures": min(hook.failures + 1, 20)}
    # A message that Discord will never take must not hold up the rest. Any other refusal would bring a ban if repeated.
    return moved_on | outcome if status == 400 else outcome | {"stopped": True}


def deliver_due() -> int:
    """One message for each webhook that has any waiting. Returns how many were seen to."""
    due = Webhook.objects.filter(stopped=False, not_before__lte=timezone.now(), revision__lt=F("campaign__revision"))
    hooks = list(due.filter(campaign__binned=None).select_related("campaign"))
    for hook in hooks:
        # Of several processes, the one whose update lands has the webhook to itself until the lease runs out.
        if Webhook.objects.filter(id=hook.id, not_before=hook.not_before).update(not_before=timezone.now() + LEASE):
            Webhook.objects.filter(id=hook.id).update(**_deliver(hook))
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
