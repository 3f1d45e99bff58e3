"""Sends single requests to a Discord webhook, and says what their answers mean."""

from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from django.conf import settings

from campaigns.models import Webhook

if TYPE_CHECKING:
    import httpx

TIMEOUT_SECONDS = 10
LONGEST_WAIT_SECONDS = 3600
# These waits are used when Discord does not say how long to wait.
WAIT_WHEN_RATE_LIMITED_SECONDS = 5
WAIT_WHEN_NO_REQUESTS_LEFT_SECONDS = 2
SUPPRESS_EMBEDS = 4
"""This flag keeps Discord from adding previews of the links in a message."""
UNREACHABLE = 0
"""This stands in for the status when no answer came."""


@dataclass(frozen=True)
class Answer:
    """This is what Discord answered to one request."""

    status: int
    wait_seconds: float = 0
    """Discord asks to be left alone for so long."""
    message_id: str = ""

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_outage(self) -> bool:
        return self.status == UNREACHABLE or self.status >= 500


def _parse_seconds(value: object, default: float) -> float:
    """Returns a wait that Discord named, kept within bounds, or the default if it is not a number."""
    try:
        seconds = float(str(value))
    except ValueError:
        return default
    return max(0, min(seconds, LONGEST_WAIT_SECONDS))


def _read_answer(response: "httpx.Response") -> Answer:
    fields: dict[str, Any]
    try:
        fields = dict(response.json())
    except (ValueError, TypeError):
        fields = {}

    wait_seconds = 0.0
    if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        retry_after = fields.get("retry_after", response.headers.get("Retry-After"))
        wait_seconds = _parse_seconds(retry_after, WAIT_WHEN_RATE_LIMITED_SECONDS)
    elif response.headers.get("X-RateLimit-Remaining") == "0":
        reset_after = response.headers.get("X-RateLimit-Reset-After")
        wait_seconds = _parse_seconds(reset_after, WAIT_WHEN_NO_REQUESTS_LEFT_SECONDS)
    return Answer(response.status_code, wait_seconds, message_id=str(fields.get("id", "")))


def _send(webhook: Webhook, method: str, path: str, content: str | None, mentioned_id: str = "") -> Answer:
    """Sends one request to a path below the webhook's own. A failure to connect is returned as `UNREACHABLE`."""
    import httpx  # Most installations never need it.

    params = {}
    if method == "POST":
        # Discord gives the new message's id only if it is asked to wait.
        params["wait"] = "true"
    if webhook.thread:
        params["thread_id"] = webhook.thread

    body = None
    if content:
        # Only someone who has asked for it can be mentioned, so a line which says "@everyone" notifies nobody.
        allowed_mentions: dict[str, list[str]] = {"parse": []}
        if mentioned_id:
            allowed_mentions["users"] = [mentioned_id]
        body = {"content": content, "allowed_mentions": allowed_mentions, "flags": SUPPRESS_EMBEDS}

    site = settings.PUBLIC_URL or "alpha-table"
    try:
        response = httpx.request(
            method,
            f"{settings.DISCORD_ORIGIN}/api/v10{webhook.path}{path}",
            headers={"User-Agent": f"DiscordBot ({site}, {version('alpha-table')})"},
            params=params,
            json=body,
            timeout=TIMEOUT_SECONDS,
            follow_redirects=False,
            # The environment's proxy is for the real Discord, and not for a local stand-in.
            trust_env=settings.DISCORD_ORIGIN.startswith("https:"),
        )
    except httpx.HTTPError:
        return Answer(UNREACHABLE)
    return _read_answer(response)


def post_message(webhook: Webhook, content: str) -> Answer:
    return _send(webhook, "POST", "", content)


def post_mention(webhook: Webhook, discord_id: str, content: str) -> Answer:
    return _send(webhook, "POST", "", f"<@{discord_id}> {content}", mentioned_id=discord_id)


def edit_message(webhook: Webhook, message_id: str, content: str) -> Answer:
    return _send(webhook, "PATCH", f"/messages/{message_id}", content)


def delete_message(webhook: Webhook, message_id: str) -> Answer:
    return _send(webhook, "DELETE", f"/messages/{message_id}", None)
