"""The bin, and deleting for good."""

import io
from datetime import timedelta
from unittest.mock import Mock
from zipfile import ZipFile

import pytest
from django.utils import timezone

from accounts.models import User
from alpha_site import backups
from campaigns.models import Image
from campaigns.upkeep import deletion, housekeeping
from core.models import Campaign
from core.storage import write_priority
from tests.cast import Cast, at
from tests.pictures import picture
from tests.sheets.test_characters import upload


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


def test_a_new_backup_holds_nothing_of_what_was_deleted_for_good(live_cast, tmp_path, settings, django_db_blocker):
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
        with django_db_blocker.unblock():  # PostgreSQL is copied through a connection to the new file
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


def binned(cast, character):
    cast.gm.do(at(character), "archive")
    cast.gm.post(f"{cast.campaign}bin/", kind="character", id=character)


def test_undo_goes_on_through_the_bin(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.gm.do(at(hero), "damage", amount=2)
    binned(cast, foe)
    cast.undo()
    cast.undo()
    assert (cast.hp(hero), cast.gm.get(at(foe))["name"], cast.gm.get(f"{cast.campaign}bin/")["results"]) == (
        18,
        "Brute",
        [],
    )


def test_what_an_erased_character_did_is_not_undone_in_name_only(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(foe, hero)
    cast.step("attack", character=foe, target=hero, damage="2", hit=True)
    attack = cast.revision
    cast.step("leave", character=foe)
    binned(cast, foe)
    cast.gm.post(f"{cast.campaign}bin/erase/", kind="character", id=foe)
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=attack) == (409, "cannot_undo")


def test_an_image_that_an_undo_has_put_back_is_kept(cast, wait):
    hero = cast.hero(cast.mei)
    upload(cast.mei, hero, picture())
    cast.mei.request("delete", f"{at(hero)}portrait/")
    cast.gm.post(f"{cast.campaign}bin/", kind="image", id=Image.objects.get().id)
    cast.undo()
    wait(31)
    assert cast.mei.request("get", f"{at(hero)}portrait/").status_code == 200


def test_an_archived_character_is_offered_too(cast):
    cast.mei.do(at(cast.hero(cast.mei)), "archive")
    assert "Keep 阿明" in cast.mei.page(f"{cast.campaign}leave/")
    cast.gm.request("delete", cast.campaign)
    assert "Keep 阿明" in cast.mei.page("")


def test_a_deletion_that_was_cut_off_is_finished_later(cast, monkeypatch):
    cast.outsider.post("vault/", system="arcana", name="旅人")
    with monkeypatch.context() as patch:
        patch.setattr(write_priority, "give_way", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            deletion.erase_account(cast.outsider.user)
    housekeeping.tidy()
    assert list(Campaign.objects.values_list("id", flat=True)) == [cast.id]


def test_no_card_goes_to_the_bin(db):
    cast = Cast("arcana")
    hero = cast.hero(cast.mei)
    cast.gm.do(f"{cast.campaign}cards/", "deal", character=hero)
    cast.gm.do(at(hero), "archive")
    assert cast.gm.refused(f"{cast.campaign}bin/", kind="character", id=hero) == (409, "holds_cards")


def test_a_handout_in_the_bin_is_in_no_replay(cast):
    page = cast.gm.post(f"{cast.campaign}pages/", title="信", body="午夜見", visibility="table")["id"]
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page})
    assert "午夜見" in cast.mei.page(f"{cast.campaign}replay/?form=markdown")
    cast.gm.patch(f"pages/{page}/", archived=True)
    cast.gm.post(f"{cast.campaign}bin/", kind="page", id=page)
    assert "午夜見" not in cast.mei.page(f"{cast.campaign}replay/?form=markdown")
