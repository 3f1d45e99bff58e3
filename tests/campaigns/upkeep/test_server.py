"""The server's owner, and the limits on storing and writing."""

import pytest
from django.test import Client

from accounts.models import User
from core.models import Campaign
from tests.cast import at
from tests.pictures import picture


@pytest.fixture
def owner(cast):
    User.objects.filter(id=cast.outsider.user.id).update(owner=True)
    return cast.outsider


def test_someone_who_is_shut_out_loses_every_way_in_and_nothing_else(cast, owner):
    hero, person = cast.hero(cast.mei), f"server/people/{cast.mei.user.id}/"
    link = owner.post(f"{person}link/")["url"]
    cast.mei.page("")
    owner.patch(person, active=False)
    assert cast.mei.refused("me/", "get")[0] == 401
    assert cast.mei.browser.get("/").status_code == 302
    assert Client().post(link).status_code == 404
    owner.patch(person, active=True)
    assert cast.mei.get(at(hero))["owner"] == cast.mei.user.id
    assert owner.refused(f"server/people/{owner.user.id}/", "patch", active=False) == (409, "owner_stays")


def test_the_owner_says_who_may_start_campaigns(cast, owner):
    owner.patch(f"server/people/{cast.mei.user.id}/", hosts=False)
    assert cast.mei.refused("campaigns/", name="x", system="alpha")[0] == 403
    assert "New campaign" not in cast.mei.page("")
    assert cast.mei.browser.get("/new-campaign/").status_code == 403
    owner.patch(f"server/people/{cast.outsider.user.id}/", hosts=False)
    assert "Play the demo" not in cast.outsider.page("")


def test_a_full_campaign_refuses_more_and_still_opens_exports_and_empties(cast, settings):
    hero = cast.hero(cast.mei)
    Campaign.objects.update(stored=settings.CAMPAIGN_MEGABYTES * 2**20)
    before = cast.state()
    assert cast.mei.refused(f"{at(hero)}commands/", type="damage", amount=1) == (413, "campaign_is_full")
    assert cast.gm.refused(f"{cast.campaign}pages/", title="x", body="y") == (413, "campaign_is_full")
    assert cast.gm.upload(f"{cast.campaign}images/", picture()).status_code == 413
    assert cast.state() == before
    assert "阿明" in cast.mei.page(at(hero))
    assert cast.gm.request("get", f"{cast.campaign}export/").status_code == 200
    cast.mei.do(at(hero), "archive")
    cast.mei.post(f"{cast.campaign}bin/", kind="character", id=hero)


def test_a_person_who_is_full_starts_no_campaign(cast, settings):
    Campaign.objects.update(stored=settings.PERSON_MEGABYTES * 2**20 + 1)
    assert cast.gm.refused("campaigns/", name="x", system="alpha") == (413, "person_is_full")
    assert cast.mei.post("campaigns/", name="x", system="alpha")["id"]


def test_writes_from_pages_have_a_rate_for_each_person(cast, settings):
    settings.API_RATE = "2/min"
    say = {"type": "say", "text": "hi"}
    assert [cast.mei.submit(f"{cast.campaign}do/", say).status_code < 300 for _ in range(2)] == [True, True]
    assert cast.mei.submit(f"{cast.campaign}do/", say).status_code == 429
    assert cast.mei.page(cast.campaign)
    assert cast.jun.submit(f"{cast.campaign}do/", say).status_code < 300


def test_a_full_campaign_takes_only_the_edits_that_free_something(cast, settings):
    hero, image = cast.hero(cast.mei), cast.gm.upload(f"{cast.campaign}images/", picture()).json()["markdown"]
    page = f"pages/{cast.gm.post(f'{cast.campaign}pages/', title='x', body=image)['id']}/"
    Campaign.objects.update(stored=settings.CAMPAIGN_MEGABYTES * 2**20)
    assert cast.gm.refused(page, "patch", title="y")[0] == 413
    assert cast.gm.refused(f"{cast.campaign}ruleset/", "patch", daylight={"dawn": 5})[0] == 413
    assert cast.gm.patch(page, body="l")["body"] == "l"
    assert cast.mei.request("delete", f"{at(hero)}portrait/").status_code == 200
