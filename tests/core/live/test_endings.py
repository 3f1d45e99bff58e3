"""A stream, and what is kept for it, ends when its campaign, its session or its time does."""

from itertools import islice

from django.contrib.sessions.models import Session
from django.utils import timezone

from core.live import hub, looking
from core.live.feed import Feed
from core.live.messages import Subscription
from tests.sockets import page_socket

PAGE = Subscription(campaign="gone", user="u", role="player", language="en", page="table_page", name="mei")


def test_a_campaign_that_was_deleted_has_no_more_entries(transactional_db):
    assert Feed("gone").entries(PAGE.but(page=None, after=0), 0, 7) == (7, b"")


def test_a_socket_ends_when_its_session_expires_though_nothing_happens(live_cast, site, monkeypatch):
    monkeypatch.setattr(hub, "HEARTBEAT_SECONDS", 0.1)
    key = live_cast.mei.browser.session.session_key
    with page_socket(site, f"{live_cast.campaign}live/table_page/?as=player", key) as socket:
        next(message for message in socket if "regions" in message)
        Session.objects.filter(pk=key).update(expire_date=timezone.now())
        assert {"gone": True} in islice(socket, 200)


def test_the_reports_of_a_campaign_that_has_gone_idle_are_forgotten(db, monkeypatch):
    monkeypatch.setattr(looking, "_reports", {})
    for now, campaign_id in ((0, "idle"), (990, "busy"), (1000, "new")):
        monkeypatch.setattr(looking, "monotonic", lambda now=now: now)
        looking.note_poll(PAGE.but(campaign=campaign_id))
    assert set(looking._reports) == {"busy", "new"}
