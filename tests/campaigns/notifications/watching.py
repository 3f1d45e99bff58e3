"""Runs the watcher by hand, and subscribes the people of a test."""

from django.utils import timezone

from campaigns.notifications import watcher
from campaigns.notifications.models import Notice
from campaigns.notifications.sending import Sender
from tests.campaigns.discord import delivering


def notice_changes():
    """One round of the watcher, in which nothing new is due yet."""
    watcher.watch_once(Sender())


def pass_the_grace(sender):
    watcher.watch_once(sender)
    Notice.objects.filter(settled=False).update(due=timezone.now())
    watcher.watch_once(sender)


def deliver():
    """Sends all that there is to send, as a process that has just started would."""
    sender = Sender()
    pass_the_grace(sender)
    sender.finish()
    delivering.deliver()


def subscribe(service, person, language="en", **choices):
    subscriber = service.subscriber()
    reply = person.request("post", "me/push/", subscriber.subscription | choices, **{"Accept-Language": language})
    assert reply.status_code == 201, reply.content
    subscriber.id = reply.json()["id"]
    return subscriber


def subscribe_browser(service, browser):
    subscriber = service.subscriber()
    keys = {f"keys.{name}": key for name, key in subscriber.subscription["keys"].items()}
    form = {"endpoint": subscriber.subscription["endpoint"], "topics[]": ["whisper"], **keys}
    assert browser.post("/notifications/devices/", form, headers={"HX-Request": "true"}).status_code == 200
    return subscriber


def say(cast, person, text, **fields):
    return person.post(f"{cast.campaign}commands/", type="say", text=text, **fields)["revision"]


def whisper(cast, person, text):
    return say(cast, cast.gm, text, to=[person.user.id])
