"""Sends single messages to the browsers' push services. The `webpush` library signs and encrypts them."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings
from pydantic_core import to_json

from accounts import addresses
from accounts.keys import digest
from campaigns.notifications.models import Device, PushKeys

if TYPE_CHECKING:
    import httpx

SERVICES = {
    "Google": re.compile(r"https://(fcm\.googleapis|jmt17\.google)\.com/[!-~]*"),
    "Mozilla": re.compile(r"https://([a-z0-9-]+\.)+push\.services\.mozilla\.com/[!-~]*"),
    "Apple": re.compile(r"https://([a-z0-9-]+\.)+push\.apple\.com/[!-~]*"),
    "Microsoft": re.compile(r"https://([a-z0-9-]+\.)+notify\.windows\.com/[!-~]*"),
}
"""An endpoint comes from a user, so it must be at one of these. Every browser uses one of them."""

TIMEOUT_SECONDS = 10
KEPT_SECONDS = 24 * 60 * 60
"""A service keeps a message this long for a device that is switched off."""
LONGEST_TOPIC = 32
UNREACHABLE = 0
"""This stands in for the status when no answer came."""


@dataclass(frozen=True)
class Notification:
    """This is what a device shows. `static/js/notifications/worker.js` reads it."""

    title: str
    body: str
    url: str
    tag: str
    """A notification replaces an earlier one with the same tag, at the service and on the device."""


@dataclass(frozen=True)
class Push:
    """This is a notification that has been encrypted for one device, and is ready to be sent."""

    device_id: str
    endpoint: str
    headers: dict[str, str]
    content: bytes


def service_of(endpoint: str) -> str | None:
    """Returns the name of the push service that an endpoint belongs to, or None if nothing may be sent there."""
    for name, pattern in SERVICES.items():
        if pattern.fullmatch(endpoint):
            return name
    if settings.PUSH_ORIGIN and re.fullmatch(re.escape(settings.PUSH_ORIGIN) + "/[!-~]*", endpoint):
        return urlsplit(endpoint).netloc
    return None


def installation_keys() -> PushKeys:
    """Returns the installation's keys, and makes them on first use. They are in the database, and so in backups."""
    keys = PushKeys.objects.first()
    if keys is not None:
        return keys
    from webpush.vapid import VAPID  # It takes much memory, and many installations never need it.

    private_pem, public_pem, browser_key = VAPID.generate_keys()
    fields = {"private_pem": private_pem.decode(), "public_pem": public_pem.decode(), "browser_key": browser_key}
    keys, _is_new = PushKeys.objects.get_or_create(pk=1, defaults=fields)
    return keys


def _contact() -> str:
    """Returns the e-mail address that a service must be given. Apple refuses one at a name such as `localhost`."""
    host = urlsplit(addresses.public_url()).hostname or "example.org"
    return f"alpha-table@{host}"


def encrypt(device: Device, notification: Notification) -> Push:
    """Returns a push that only this device can read. Raises ValueError if the device's keys are not real ones."""
    from webpush import WebPush
    from webpush.types import WebPushSubscription

    keys = installation_keys()
    sender = WebPush(keys.private_pem.encode(), keys.public_pem.encode(), _contact(), ttl=KEPT_SECONDS)
    subscription = WebPushSubscription.model_validate(
        {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}}
    )
    message = sender.get(to_json(notification), subscription)

    headers = {name: str(value) for name, value in message.headers.items()}
    # The service can read the topic. The device's secret keeps it from telling what the message is about.
    headers["topic"] = digest(f"{device.auth} {notification.tag}")[:LONGEST_TOPIC]
    headers["urgency"] = "high"
    return Push(device.id, device.endpoint, headers, message.encrypted)


@cache
def _client(uses_proxy: bool) -> "httpx.Client":
    import httpx

    # With a limit on connections, a slow service could take them all.
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    return httpx.Client(limits=limits, follow_redirects=False, trust_env=uses_proxy)


def send(push: Push) -> int:
    """Sends a push and returns the status of the answer, or `UNREACHABLE`. It does not use the database."""
    import httpx

    # The owner may have changed ALPHA_PUSH_ORIGIN since the device subscribed.
    if service_of(push.endpoint) is None:
        return UNREACHABLE
    # The environment's proxy is for the real services, and not for a local stand-in.
    client = _client(uses_proxy=push.endpoint.startswith("https:"))
    try:
        # The answer's body is of no use, and a stream leaves it unread.
        with client.stream(
            "POST", push.endpoint, headers=push.headers, content=push.content, timeout=TIMEOUT_SECONDS
        ) as response:
            return response.status_code
    except (httpx.HTTPError, httpx.InvalidURL):
        return UNREACHABLE
