"""An upgrade ends the sessions that a GM's link could have started when such a link opened the whole account."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client

from accounts import links
from accounts.models import User
from tests.guests import join_as_guest, open_way_back, text_of


def upgrade():
    migration = import_module("accounts.migrations.0005_sign_out_guests")
    migration.sign_out_guests(apps, SimpleNamespace(connection=connection))


@pytest.fixture
def guest(cast):
    _, guest_id = join_as_guest(cast)
    return User.objects.get(id=guest_id)


def test_a_browser_that_opened_an_old_link_is_signed_out_and_told_the_ways_back(guest):
    # The session that an old link started was like any other.
    borrowed = Client()
    borrowed.force_login(guest, backend="django.contrib.auth.backends.ModelBackend")
    assert borrowed.get("/account/data/").status_code == 200
    upgrade()
    reply = borrowed.get("/account/data/", follow=True)
    assert reply.resolver_match.url_name == "sign_in"
    assert "open your personal link, or ask your GM for a sign-in link" in text_of(reply)


def test_a_guest_comes_back_by_each_kind_of_link(cast, guest):
    personal_link = links.personal_link_path(guest)
    upgrade()
    assert "篝火之夜" in text_of(open_way_back(cast, guest.id).get("/"))
    for link in (personal_link, links.issue_one_time_link(guest)):
        phone = Client()
        phone.post(link)
        assert phone.get("/account/data/").status_code == 200


def test_people_who_are_not_guests_or_have_a_password_stay_signed_in(cast):
    phone, _ = join_as_guest(cast)
    phone.post("/account/password/", {"username": "hua", "new_password": "a long enough phrase"})
    host = cast.gm.browser
    upgrade()
    assert [browser.get("/account/").status_code for browser in (phone, host)] == [200, 200]
