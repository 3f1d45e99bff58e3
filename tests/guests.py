"""Guests, who have a browser and no password."""

from django.test import Client


def join_as_guest(cast, name="小華", phone=None):
    """Returns the guest's browser and their id."""
    phone = phone or Client()
    phone.post(cast.gm.post(f"{cast.campaign}invites/")["url"], {"name": name})
    return phone, phone.session["_auth_user_id"]


def open_way_back(cast, guest, browser=None, by=None):
    """Returns a browser that has opened a GM's sign-in link for the guest."""
    browser = browser or Client()
    browser.post((by or cast.gm).post(f"{cast.campaign}members/{guest}/link/")["url"])
    return browser


def text_of(reply):
    return reply.getvalue().decode(errors="replace")
