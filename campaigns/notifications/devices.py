"""Adds, lists and removes a person's push subscriptions.

A device belongs to the session or the token that subscribed it. It hears only of the campaigns which that can reach,
and only for as long as that is good.
"""

from datetime import datetime
from typing import Annotated

from django.contrib.auth import HASH_SESSION_KEY
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic import Field

from accounts import limits
from accounts.models import User
from accounts.sessions import ALLOWED_CAMPAIGNS, campaigns_in_scope, visitor
from campaigns.notifications import push, sending
from campaigns.notifications.messages import TOPICS, Topic
from campaigns.notifications.models import Device
from campaigns.notifications.push import Notification
from core.seats import token_of
from core.web.language import in_language
from rules.core.base import Frozen, View
from rules.errors import InvalidError, MissingError, RuleError

MOST_DEVICES = 10
TESTS = limits.Limit("push-tests", most=5, seconds=limits.MINUTE)


class BrowserKeys(Frozen):
    """A browser makes these keys, so that only it can read its messages. They are in base64url."""

    p256dh: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{87}=?$")]
    auth: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{22}(==)?$")]


class NewDevice(Frozen):
    """This is a push subscription as a browser gives it. Messages are in the language of this request."""

    endpoint: str = Field(max_length=2000, description="It must be at one of the browsers' own push services.")
    keys: BrowserKeys
    expirationTime: float | None = Field(None, description="A browser adds this, and it is ignored.")
    topics: tuple[Topic, ...] = Field(
        TOPICS, min_length=1, max_length=len(TOPICS), description="`turn` covers declarations and plays of cards too."
    )


class DeviceView(View):
    """This is one of the caller's push subscriptions. Its endpoint is a secret, and is never shown."""

    id: str
    service: str | None
    topics: tuple[Topic, ...]
    created: datetime
    current: bool = Field(description="It was subscribed by the session or the token that is asking.")
    last_status: int | None = Field(description="This is the service's last answer, or 0 if it could not be reached.")

    @property
    def is_failing(self) -> bool:
        return self.last_status is not None and not sending.is_accepted(self.last_status)


def _credential(request: HttpRequest) -> dict[str, str | None]:
    """Returns the fields that tie a device to the request's token or session."""
    token = token_of(request)
    if token:
        return {"token_id": token.id, "session_id": None}
    return {"token_id": None, "session_id": request.session.session_key}


def _own_devices(request: HttpRequest) -> QuerySet[Device]:
    """Returns the caller's devices. A session or a token that is held to some campaigns gets only its own."""
    devices = Device.objects.filter(user=visitor(request))
    if campaigns_in_scope(request) is None:
        return devices
    return devices.filter(**_credential(request))


def _is_signed_in(device: Device) -> bool:
    """Returns whether a device's sign-in still holds. A new password ends sessions without deleting them."""
    if not device.user.is_active:
        return False
    if device.session is None:
        return True
    if device.session.expire_date <= timezone.now():
        return False
    return bool(device.session.get_decoded().get(HASH_SESSION_KEY) == device.user.get_session_auth_hash())


def _signed_in(devices: QuerySet[Device]) -> list[Device]:
    return [device for device in devices.select_related("user", "session", "token") if _is_signed_in(device)]


def _reaches(device: Device, campaign_id: str) -> bool:
    if device.token:
        return device.token.campaign in ("", campaign_id)
    assert device.session
    allowed_campaigns = device.session.get_decoded().get(ALLOWED_CAMPAIGNS)
    return allowed_campaigns is None or campaign_id in allowed_campaigns


def listening(user_id: str, campaign_id: str) -> list[Device]:
    """Returns those of a user's devices that may be told of a campaign."""
    devices = _signed_in(Device.objects.filter(user=user_id))
    return [device for device in devices if _reaches(device, campaign_id)]


def _view(request: HttpRequest, device: Device) -> DeviceView:
    credential = {"token_id": device.token_id, "session_id": device.session_id}
    return DeviceView(
        id=device.id,
        service=push.service_of(device.endpoint),
        topics=device.topics,
        created=device.created,
        current=credential == _credential(request),
        last_status=device.last_status,
    )


def listed(request: HttpRequest) -> list[DeviceView]:
    """Returns the caller's devices that are still signed in, oldest first."""
    return [_view(request, device) for device in _signed_in(_own_devices(request))]


def _test_notification() -> Notification:
    return Notification("Alpha Table", _("Notifications work on this device."), reverse("notifications"), "test")


def _check_subscription(new_device: NewDevice) -> None:
    """Raises InvalidError unless the endpoint is at a push service, and a message can be encrypted for the keys."""
    if push.service_of(new_device.endpoint) is None:
        raise InvalidError("not_a_push_service", field="endpoint")
    device = Device(endpoint=new_device.endpoint, p256dh=new_device.keys.p256dh, auth=new_device.keys.auth)
    try:
        push.encrypt(device, _test_notification())
    except ValueError:
        raise InvalidError("bad_push_keys", field="keys") from None


def _make_room(user: User, endpoint: str, session_key: str | None) -> None:
    """Deletes the devices that a new one replaces, or that are signed out. Raises RuleError if there are too many."""
    # Someone else may have used this browser before.
    Device.objects.filter(endpoint=endpoint).exclude(user=user).delete()
    others = Device.objects.filter(user=user).exclude(endpoint=endpoint)
    if session_key:
        others.filter(session=session_key).delete()
    kept_ids = [device.id for device in _signed_in(others)]
    others.exclude(id__in=kept_ids).delete()
    if len(kept_ids) >= MOST_DEVICES:
        raise RuleError("too_many_devices", most=MOST_DEVICES)


def subscribe(request: HttpRequest, new_device: NewDevice) -> DeviceView:
    """Adds a device for the caller. Sending the same endpoint again changes its topics and its language."""
    _check_subscription(new_device)
    user = visitor(request)
    credential = _credential(request)
    fields = {
        "user": user,
        "p256dh": new_device.keys.p256dh,
        "auth": new_device.keys.auth,
        "topics": [topic for topic in TOPICS if topic in new_device.topics],
        "language": get_language(),
        **credential,
    }
    with transaction.atomic():
        # The lock keeps two requests at once from both taking the last place.
        User.objects.select_for_update().get(id=user.id)
        _make_room(user, new_device.endpoint, credential["session_id"])
        device, _is_new = Device.objects.update_or_create(endpoint=new_device.endpoint, defaults=fields)
    return _view(request, device)


def remove(request: HttpRequest, device_id: str) -> None:
    """Ends one of the caller's subscriptions, if it is still there."""
    _own_devices(request).filter(id=device_id).delete()


def send_test(request: HttpRequest, device_id: str) -> None:
    """Sends a test message to one of the caller's devices. Raises RuleError if its service does not take it."""
    found = _signed_in(_own_devices(request).filter(id=device_id))
    if not found:
        raise MissingError
    device = found[0]
    TESTS.count(device.user_id)
    with in_language(device.language):
        test = push.encrypt(device, _test_notification())

    [status] = sending.send_and_wait([test])
    if status in sending.SUBSCRIPTION_IS_GONE:
        raise RuleError("push_gone")
    if status == push.UNREACHABLE:
        raise RuleError("push_unreachable")
    if not sending.is_accepted(status):
        raise RuleError("push_refused", status=status)


def follow_session(old_key: str, new_key: str, **signal_arguments: object) -> None:
    """Receives the signal that a session has a new key, and keeps its device subscribed."""
    Device.objects.filter(session=old_key).update(session=new_key)
