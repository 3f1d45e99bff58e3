"""What the ways in tell a guest whom they would sign out, and someone who is shut out."""

import pytest
from django.test import Client

from accounts import links
from accounts.models import Site, User
from tests.guests import join_as_guest, open_way_back, text_of

WARNING = "Going on will sign 小華 out here."
SHUT_OUT = "has shut this account out"


@pytest.mark.parametrize("way_in", ["personal link", "one-time link", "password", "new account"])
def test_a_guest_is_shown_their_link_before_another_sign_in_takes_their_browser(cast, way_in):
    Site.objects.create(pk=1, sign_up_open=True)
    phone, guest = join_as_guest(cast)
    other = User.objects.get(id=join_as_guest(cast, "阿強")[1])
    paths = {
        "personal link": links.personal_link_path(other),
        "one-time link": links.issue_one_time_link(other),
        "password": "/sign-in/",
        "new account": "/sign-up/",
    }
    page = text_of(phone.get(paths[way_in]))
    assert WARNING in page
    assert links.personal_link_path(User.objects.get(id=guest)) in page


def test_nobody_is_warned_who_has_nothing_to_lose(cast):
    phone, guest = join_as_guest(cast)
    link = links.personal_link_path(User.objects.get(id=guest))
    for browser in (phone, Client(), cast.mei.browser):
        assert "Going on will sign" not in text_of(browser.get(link))


def test_a_session_from_a_gms_link_is_warned_without_being_shown_the_personal_link(cast):
    guest = join_as_guest(cast)[1]
    page = text_of(open_way_back(cast, guest).get(links.issue_one_time_link(cast.mei.user)))
    assert WARNING in page
    assert links.personal_link_path(User.objects.get(id=guest)) not in page


def test_someone_who_is_shut_out_is_told_so_if_they_give_the_right_password(db):
    User.objects.create_user("mei", "the right one", is_active=False)
    browser = Client()
    assert SHUT_OUT not in text_of(browser.post("/sign-in/", {"username": "mei", "password": "a wrong one"}))
    page = text_of(browser.post("/sign-in/", {"username": "Mei", "password": "the right one"}))
    assert SHUT_OUT in page
    assert "password is wrong" not in page
    assert browser.get("/").status_code == 302


def test_a_guest_who_is_shut_out_is_told_so_by_their_link(db):
    browser = Client()
    link = links.personal_link_path(User.objects.create_user("guest-1", guest=True, is_active=False))
    assert SHUT_OUT in text_of(browser.post(link))
    assert "_auth_user_id" not in browser.session
