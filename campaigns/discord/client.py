"""One request to Discord, and what its answer means."""

from dataclasses import dataclass
from importlib.metadata import version

from django.conf import settings

from campaigns.models import Webhook

TIMEOUT_SECONDS = 10
LONGEST_WAIT_SECONDS = 3600
NO_EMBEDS = 4
UNREACHABLE = 0


@dataclass(frozen=True)
class Answer:
    status: int
    wait: float = 0
    """Discord asks to be left alone for so many seconds."""
    message_id: str = ""

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_outage(self) -> bool:
        return self.status == UNREACHABLE or self.status >= 500


def _seconds(given: object, otherwise: float) -> float:
    try:
        return max(0, min(float(str(given)), LONGEST_WAIT_SECONDS))
    except ValueError:
        return otherwise


def _send(hook: Webhook, method: str, path: str, content: str | None) -> Answer:
    import httpx  # Most installations never need it.

    params = {"wait": "true"} if method == "POST" else {}
    if hook.thread:
        params["thread_id"] = hook.thread
    body = {"content": content, "allowed_mentions": {"parse": []}, "flags": NO_EMBEDS} if content else None
    try:
        reply = httpx.request(
            method,
            f"{settings.DISCORD_ORIGIN}/api/v10{hook.path}{path}",
            headers={"User-Agent": f"DiscordBot ({settings.PUBLIC_URL or 'alpha-table'}, {version('alpha-table')})"},
            params=params,
            json=body,
            timeout=TIMEOUT_SECONDS,
            follow_redirects=False,
            trust_env=settings.DISCORD_ORIGIN.startswith("https:"),
        )
    except httpx.HTTPError:
        return Answer(UNREACHABLE)

    try:
        fields = dict(reply.json())
    except (ValueError, TypeError):
        fields = {}
    wait = 0.0
    if reply.status_code == 429:
        wait = _seconds(fields.get("retry_after", reply.headers.get("Retry-After")), 5)
    elif reply.headers.get("X-RateLimit-Remaining") == "0":
        wait = _seconds(reply.headers.get("X-RateLimit-Reset-After"), 2)
    return Answer(reply.status_code, wait, str(fields.get("id", "")))


def post(hook: Webhook, content: str) -> Answer:
    return _send(hook, "POST", "", content)


def edit(hook: Webhook, message_id: str, content: str) -> Answer:
    return _send(hook, "PATCH", f"/messages/{message_id}", content)


def delete(hook: Webhook, message_id: str) -> Answer:
    return _send(hook, "DELETE", f"/messages/{message_id}", None)
