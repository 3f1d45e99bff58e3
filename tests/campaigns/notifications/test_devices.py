"""Which push subscriptions are taken, and when they end."""

import io
import json
from zipfile import ZipFile

import pytest
from django.test import Client
from django.utils import timezone

from accounts import tokens
from accounts.sessions import ALLOWED_CAMPAIGNS
from campaigns.notifications import devices, push
from campaigns.notifications.models import Device, Mention, Retry
from campaigns.upkeep.deletion import erase_account
from core.models import Membership
from tests.campaigns.notifications.watching import deliver, notice_changes, subscribe, subscribe_browser, whisper
from tests.cast import Cast, Person


@pytest.mark.parametrize(
    ("endpoint", "service"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", "Google"),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", "Mozilla"),
        ("https://web.push.apple.com/a", "Apple"),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", "Microsoft"),
        ("http://fcm.googleapis.com/a", None),
        ("https://fcm.googleapis.com:8443/a", None),
        ("https://fcm.googleapis.com.example.test/a", None),
        ("https://fcm.googleapis.com@example.test/a", None),
        ("https://example.test/.push.apple.com/a", None),
        ("https://web.push.apple.com/a\nb", None),
        ("/a", None),
    ],
)
def test_only_the_browsers_own_services_are_known(endpoint, service):
    assert push.service_of(endpoint) == service


def test_a_subscription_is_checked_listed_without_its_endpoint_and_removed(cast, push_service):
    good = push_service.subscriber().subscription
    for endpoint in (f"{push_service.origin}0/a", f"{push_service.origin}@example.test/a"):
        assert cast.mei.refused("me/push/", **good | {"endpoint": endpoint}) == (400, "not_a_push_service")
    not_on_the_curve = good["keys"] | {"p256dh": "B" + "A" * 86}
    assert cast.mei.refused("me/push/", **good | {"keys": not_on_the_curve}) == (400, "bad_push_keys")

    device_id = cast.mei.post("me/push/", **good)["id"]
    cast.mei.post("me/push/", **good, topics=["name"])
    [listed] = cast.mei.get("me/push/")["results"]
    assert (listed["id"], listed["topics"]) == (device_id, ["name"])
    assert "/push/0" not in str(listed) + cast.mei.page("notifications/")

    cast.jun.call("delete", f"me/push/{device_id}/")
    assert cast.jun.refused(f"me/push/{device_id}/test/")[0] == 404
    assert Device.objects.count() == 1
    cast.mei.call("delete", f"me/push/{device_id}/")
    assert not Device.objects.exists()


def test_one_device_too_many_is_refused(cast, push_service):
    for _ in range(devices.MOST_DEVICES):
        last = subscribe(push_service, cast.mei)
    assert cast.mei.refused("me/push/", **push_service.subscriber().subscription) == (409, "too_many_devices")
    cast.mei.post("me/push/", **last.subscription)


def test_a_test_message_says_what_the_service_answered_and_follows_no_redirect(cast, push_service):
    phone = subscribe(push_service, cast.mei)
    path = f"me/push/{phone.id}/test/"
    cast.mei.post(path)
    phone.status = 307
    assert cast.mei.refused(path) == (409, "push_refused")
    assert phone.texts == ["Notifications work on this device."] * 2
    phone.status = 410
    assert cast.mei.refused(path) == (409, "push_gone")


@pytest.mark.parametrize(("status", "left"), [(404, []), (410, []), (429, [429]), (500, [500])])
def test_only_a_subscription_that_is_gone_is_dropped(cast, push_service, status, left):
    phone = subscribe(push_service, cast.mei)
    phone.status = status
    whisper(cast, cast.mei, "psst")
    deliver()
    deliver()
    assert [device["last_status"] for device in cast.mei.get("me/push/")["results"]] == left
    assert len(phone.requests) == 1


def retry_now():
    Retry.objects.update(due=timezone.now())
    deliver()


@pytest.mark.parametrize(("status", "tries"), [(400, 1), (429, 5), (503, 5)])
def test_a_service_that_is_busy_is_tried_a_few_times_more(cast, push_service, status, tries):
    phone = subscribe(push_service, cast.mei)
    phone.status = status
    whisper(cast, cast.mei, "psst")
    for _ in range(6):
        retry_now()
    assert len(phone.requests) == tries


def test_a_push_that_could_not_be_sent_goes_later_as_it_then_reads_and_only_where_it_was_missed(cast, push_service):
    phone, laptop = subscribe(push_service, cast.mei), subscribe(push_service, cast.mei)
    retracted, amended = whisper(cast, cast.mei, "oops"), whisper(cast, cast.mei, "tpyo")
    phone.status = None
    deliver()
    assert cast.mei.get("me/push/")["results"][0]["last_status"] == 0

    cast.gm.do(cast.campaign, "retract", revision=retracted)
    cast.gm.do(cast.campaign, "amend", revision=amended, text="typo")
    phone.status = 201
    phone.requests.clear()
    retry_now()
    retry_now()
    assert (phone.texts, len(laptop.texts)) == (["Whisper · gm: typo"], 2)


def test_my_data_holds_my_devices_and_mentions_but_no_means_to_send_to_them(cast, push_service):
    phone = subscribe(push_service, cast.mei, topics=["whisper"])
    subscribe(push_service, cast.jun)
    for person, discord_id in ((cast.mei, "1" * 18), (cast.jun, "2" * 18)):
        Mention.objects.create(member=Membership.objects.get(user=person.user), discord_id=discord_id, topics=["turn"])
    with ZipFile(io.BytesIO(cast.mei.request("get", "me/data/").getvalue())) as archive:
        text = archive.read("notifications.json").decode()
    [device], [mention] = json.loads(text).values()
    assert (device["topics"], mention["campaign"], mention["discord_id"]) == (["whisper"], cast.id, "1" * 18)
    assert phone.subscription["endpoint"] not in text
    assert phone.subscription["keys"]["auth"] not in text


def test_a_device_hears_nothing_once_it_is_signed_out(cast, push_service):
    browsers = [Person("mei").browser for _ in range(3)]
    leaving, changing, other = (subscribe_browser(push_service, browser) for browser in browsers)
    by_token = subscribe(push_service, cast.mei)

    browsers[0].post("/sign-out/")
    cast.mei.user.tokens.all().delete()
    whisper(cast, cast.mei, "first")
    deliver()
    form = {"username": "mei", "new_password": "a new long password"}
    assert browsers[1].post("/account/password/", form).status_code == 302
    whisper(cast, cast.mei, "second")
    deliver()
    assert [len(device.requests) for device in (leaving, by_token, changing, other)] == [0, 0, 2, 1]

    erase_account(cast.mei.user)
    assert not Device.objects.exists()


def test_a_member_who_is_removed_gets_no_more(cast, push_service):
    phone = subscribe(push_service, cast.mei)
    whisper(cast, cast.mei, "psst")
    notice_changes()
    cast.gm.call("delete", f"{cast.campaign}members/{cast.mei.user.id}/")
    deliver()
    assert phone.requests == []


def test_a_session_or_a_token_that_is_held_to_one_campaign_hears_only_of_that(cast, push_service):
    elsewhere = Cast()
    whole_account = subscribe(push_service, elsewhere.mei)
    cast.mei.token = tokens.issue(cast.mei.user, "held", campaign=cast.id)
    by_token = subscribe(push_service, cast.mei)
    browser = Client()
    browser.force_login(cast.mei.user, "django.contrib.auth.backends.ModelBackend")
    session = browser.session
    session[ALLOWED_CAMPAIGNS] = {cast.id: cast.gm.user.id}
    session.save()
    by_session = subscribe_browser(push_service, browser)

    cast.mei.call("delete", f"me/push/{whole_account.id}/")
    assert [device["id"] for device in cast.mei.get("me/push/")["results"]] == [by_token.id]
    whisper(cast, cast.mei, "here")
    whisper(elsewhere, cast.mei, "there")
    deliver()
    assert by_token.texts == by_session.texts == ["Whisper · gm: here"]
    assert len(whole_account.texts) == 2
