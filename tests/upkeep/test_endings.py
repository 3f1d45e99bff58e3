"""The bin, and deleting for good."""

import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from accounts.models import User
from alpha_site import backups
from campaigns.models import Campaign, Image
from tests.cast import Cast, at
from tests.pictures import picture
from tests.sheets.test_characters import upload
from upkeep import housekeeping


@pytest.fixture
def wait(monkeypatch):
    def days_later(days):
        then = timezone.now() + timedelta(days=days)
        monkeypatch.setattr(timezone, "now", lambda: then)
        housekeeping.tidy()

    return days_later


def furnished(cast, word, size):
    hero = cast.hero(cast.mei, word)
    upload(cast.mei, hero, picture(size))
    cast.mei.patch(at(hero), notes=word)
    cast.mei.do(cast.campaign, "say", text=word)
    cast.gm.post(f"{cast.campaign}pages/", title=word, body=word)
    return hero


def exported(cast):
    with ZipFile(io.BytesIO(cast.gm.request("get", f"{cast.campaign}export/").getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_deleted_campaign_is_gone_for_all_and_comes_back_whole(cast, wait):
    hero = furnished(cast, "甲", (9, 9))
    before = cast.state(), cast.said()
    cast.gm.request("delete", cast.campaign)
    for person in (cast.gm, cast.mei):
        assert [person.refused(path, "get")[0] for path in (cast.campaign, at(hero))] == [404, 404]
    assert cast.outsider.refused(f"invites/{cast.code}/accept/")[0] >= 400
    wait(29)
    assert cast.mei.refused(f"{cast.campaign}restore/")[0] >= 400
    cast.gm.post(f"{cast.campaign}restore/")
    assert (cast.state(), cast.said()) == before


def test_the_bin_is_emptied_after_thirty_days(cast, wait):
    other = Cast()
    hero, page = other.hero(other.mei), other.gm.post(f"{other.campaign}pages/", title="x")["id"]
    other.mei.do(at(hero), "archive")
    other.gm.patch(f"pages/{page}/", archived=True)
    for kind, key in (("character", hero), ("page", page)):
        other.gm.post(f"{other.campaign}bin/", kind=kind, id=key)
    cast.gm.request("delete", cast.campaign)
    assert [each["id"] for each in other.mei.get(f"{other.campaign}bin/")["results"]] == [hero]
    wait(31)
    assert list(Campaign.objects.values_list("id", flat=True)) == [other.id]
    assert other.gm.get(f"{other.campaign}bin/")["results"] == []
    assert "阿明" not in str(other.state())
    assert (
        other.gm.upload("campaigns/import/", other.gm.request("get", f"{other.campaign}export/").getvalue()).status_code
        == 201
    )


def test_only_what_is_archived_goes_to_the_bin_and_it_comes_back(cast):
    thing = {"kind": "character", "id": cast.hero(cast.mei)}
    archive = f"{cast.campaign}characters/?archived=true"
    assert cast.mei.refused(f"{cast.campaign}bin/", **thing) == (409, "archive_it_first")
    cast.mei.do(at(thing["id"]), "archive")
    cast.mei.post(f"{cast.campaign}bin/", **thing)
    assert (cast.gm.get(archive)["results"], cast.gm.refused(at(thing["id"]), "get")[0]) == ([], 404)
    cast.mei.post(f"{cast.campaign}bin/restore/", **thing)
    assert len(cast.gm.get(archive)["results"]) == 1


def test_an_unused_image_is_collected_and_the_space_comes_back(cast, wait):
    used, _ = (cast.gm.upload(f"{cast.campaign}images/", picture((90, 90))).json() for _ in range(2))
    cast.gm.post(f"{cast.campaign}pages/", title="x", body=used["markdown"])
    assert cast.gm.refused(f"{cast.campaign}bin/", kind="image", id=used["id"]) == (409, "image_is_in_use")
    before = cast.gm.get(f"{cast.campaign}storage/")["used"]["images"]
    wait(0)
    assert Image.objects.count() == 2
    wait(31)
    assert [each.id for each in Image.objects.all()] == [used["id"]]
    assert cast.gm.get(f"{cast.campaign}storage/")["used"]["images"] == before / 2


def test_a_campaign_is_not_erased_from_under_its_players_unasked(cast):
    cast.hero(cast.mei)
    cast.gm.request("delete", cast.campaign)
    assert cast.gm.refused(f"{cast.campaign}erase/") == (409, "players_have_characters")


def test_a_new_backup_holds_nothing_of_what_was_deleted_for_good(live_cast, tmp_path, settings):
    settings.DATA_DIR = tmp_path
    staying, going, leaver = live_cast, Cast(), live_cast.outsider
    furnished(staying, "留下來的字", (30, 30))
    furnished(going, "要刪掉的字", (40, 40))
    own = leaver.post("vault/", system="arcana", name="要刪掉的字")["id"]
    upload(leaver, own, picture((50, 50)))
    leaver.post("campaigns/", name="要刪掉的字", system="infinity")
    gone = [bytes(each.webp) for each in Image.objects.exclude(campaign=staying.id)]
    gone += [text.encode() for text in ("要刪掉的字", "outsider", leaver.user.id, going.id)]
    before = exported(staying)

    def found_in_a_backup(name):
        backups.back_up(tmp_path / name)
        return [each in (tmp_path / name).read_bytes() for each in gone]

    assert all(found_in_a_backup("before"))
    going.gm.request("delete", going.campaign)
    going.gm.post(f"{going.campaign}erase/", force=True)
    assert leaver.submit("account/erase/", {"proof": "outsider"}).status_code == 200
    assert not any(found_in_a_backup("after"))
    assert exported(staying) == before


def test_an_account_that_runs_a_table_for_others_is_not_deleted(cast):
    assert cast.mei.submit("account/erase/", {"proof": "jun"}).status_code == 400
    assert cast.gm.submit("account/erase/", {"proof": "gm"}).status_code == 409
    hero = cast.hero(cast.mei)
    cast.mei.submit("account/erase/", {"proof": "mei"})
    assert not User.objects.filter(username="mei").exists()
    cast.jun.do(at(hero), "claim")


def test_a_persons_data_has_what_is_theirs(cast):
    furnished(cast, "我的", (9, 9))
    cast.mei.post("vault/", system="arcana", name="旅人")
    cast.jun.do(cast.campaign, "say", text="別人的")
    with ZipFile(io.BytesIO(cast.mei.request("get", "me/data/").getvalue())) as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode()
    assert ["我的" in text, "旅人" in text, "別人的" in text] == [True, True, False]
