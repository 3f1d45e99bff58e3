"""Moving a whole campaign: its people follow, and whatever exports, imports."""

import io
import json
from datetime import timedelta
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.utils import timezone

from campaigns.transfer import importing as campaign_import
from campaigns.transfer import limits as campaign_limits
from core.models import Campaign, Entry
from tests.cast import Person, at
from tests.pictures import picture
from tests.servers import Caller


def exported(person, here):
    return person.request("get", f"{here}export/").getvalue()


def moved(cast, content=None):
    reply = cast.outsider.upload("campaigns/import/", content or exported(cast.gm, cast.campaign))
    assert reply.status_code == 201, reply.content
    return f"campaigns/{reply.json()['id']}/"


def repacked(content, change):
    with ZipFile(io.BytesIO(content)) as old, ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as new:
        parts = {name: old.read(name) for name in old.namelist()}
        change(parts)
        for name, part in parts.items():
            new.writestr(name, part)
    return file.getvalue()


def as_format_1(parts):
    head = json.loads(parts["campaign.json"])
    notes, pages, versions = (
        [json.loads(line) for line in parts.pop(f"{name}.jsonl").splitlines()]
        for name in ("notes", "pages", "versions")
    )
    for page in pages:
        del page["author"]
        kept = ("title", "body", "author_name", "at", "public")
        page["versions"] = [
            {name: version[name] for name in kept} for version in versions if version["page"] == page["id"]
        ]
    del head["exported_by"]
    parts["campaign.json"] = json.dumps(head | {"format": 1, "notes": notes, "pages": pages})


@pytest.mark.parametrize("route", ["straight", "twice", "format 1"])
def test_a_player_who_is_matched_gets_her_character_her_diary_and_her_whispers(cast, route):
    hero = cast.hero(cast.mei)
    cast.gm.do(at(hero), "expose", exposure="seen")
    cast.mei.do(at(hero), "check", stat="PHY")
    cast.mei.post(f"{cast.campaign}pages/", title="Diary")
    cast.gm.do(cast.campaign, "say", text="for mei", to=[cast.mei.user.id])
    cast.gm.do(cast.campaign, "say", text="for jun", to=[cast.jun.user.id])
    content = exported(cast.gm, cast.campaign)
    if route == "twice":
        content = exported(cast.outsider, moved(cast))
    here, gm, mei = (
        moved(cast, repacked(content, as_format_1) if route == "format 1" else content),
        cast.outsider,
        Person("美"),
    )
    mei.post(f"invites/{gm.post(f'{here}invites/')['code']}/accept/")
    assert "<abbr" not in mei.page(here)
    [former] = [former["id"] for former in gm.get(f"{here}former-members/")["results"] if former["name"] == "mei"]
    gm.do(at(gm.get(f"{here}characters/")["results"][0]["id"]), "damage", amount=1)
    gm.post(f"{here}former-members/{former}/", user=mei.user.id)
    gm.post(f"{here}undo/")
    page = mei.page(f"{here}log/")
    assert ["for mei" in page, "for jun" in page, "<abbr" in page] == [True, False, True]
    assert mei.get(f"{here}characters/")["results"][0]["mine"]
    mei.patch(f"pages/{mei.get(f'{here}pages/')['results'][0]['id']}/", body="still mine")
    assert gm.refused(f"{here}former-members/{former}/", user=gm.user.id) == (404, "not_found")
    assert gm.refused(f"{here}undo/") == (409, "nothing_to_undo")


def test_what_was_shown_withdrawn_or_struck_out_stays_so(cast):
    page = cast.gm.post(f"{cast.campaign}pages/", title="x", body="standing")["id"]
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page})
    cast.gm.patch(f"pages/{page}/", body="burnt")
    cast.undo(revision=cast.gm.post(f"{cast.campaign}rolls/", expression="1d6 mistake")["revision"])
    here = moved(cast)
    replay = cast.outsider.page(f"{here}replay/")
    assert ["standing" in replay, "mistake" in replay] == [True, False]
    history = cast.outsider.get(f"pages/{cast.outsider.get(f'{here}pages/')['results'][0]['id']}/history/")
    assert [version["secret"] for version in history["results"]] == [False, True, True]


def test_only_images_in_use_travel(cast):
    old, used, _ = (cast.gm.upload(f"{cast.campaign}images/", picture((9, 9))).json() for _ in range(3))
    page = cast.gm.post(f"{cast.campaign}pages/", title="x", body=old["markdown"])["id"]
    cast.gm.patch(f"pages/{page}/", body=used["markdown"])
    names = ZipFile(io.BytesIO(exported(cast.gm, cast.campaign))).namelist()
    assert {name for name in names if "images/" in name} == {f"images/{image['id']}.webp" for image in (old, used)}


def test_a_pages_versions_do_not_count_against_the_part_that_is_read_whole(cast, monkeypatch):
    monkeypatch.setattr(campaign_limits, "LARGEST_PART_MEGABYTES", 1)
    page = cast.gm.post(f"{cast.campaign}pages/", title="x")["id"]
    for number in range(10):
        cast.gm.patch(f"pages/{page}/", body=f"{number}{'長' * 49_000}")
    [copy] = cast.outsider.get(f"{moved(cast)}pages/")["results"]
    assert len(cast.outsider.get(f"pages/{copy['id']}/history/")["results"]) == 11


def test_what_would_not_import_is_not_exported(cast, settings):
    settings.LARGEST_CAMPAIGN = 100
    assert cast.gm.refused(f"{cast.campaign}export/", "get") == (413, "too_large_to_export")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("campaign.json", b"[]," * 2_000_000, "too_many_values"),
        ("log.jsonl", b" " * (9 * 2**20), "line_too_long"),
        ("log.jsonl", b"{}", "damaged_campaign"),
    ],
    ids=["values", "line", "entry"],
)
def test_a_file_that_is_refused_leaves_no_row_behind(cast, name, content, code):
    cast.hero()
    file = repacked(exported(cast.gm, cast.campaign), lambda parts: parts.update({name: content}))
    assert cast.gm.upload("campaigns/import/", file).json()["code"] == code
    assert Campaign.objects.count() == 1


def test_a_table_plays_in_the_middle_of_an_import_that_nobody_can_see_yet(site, live_cast, monkeypatch):
    cast, seen = live_cast, []
    cast.hero()
    content, store = exported(cast.gm, cast.campaign), campaign_import._store

    def interrupted(model, rows):
        store(model, rows)
        if model is Entry:
            with Caller(site, cast.gm.token) as elsewhere:
                elsewhere.send_json(f"{cast.campaign}rolls/", expression="1d6")
                seen.extend([Campaign.objects.count(), len(elsewhere.read("campaigns/")["results"])])

    monkeypatch.setattr(campaign_import, "_store", interrupted)
    assert cast.gm.upload("campaigns/import/", content).status_code == 201
    assert seen == [2, 1]


def test_what_a_crash_left_of_an_import_is_cleared_by_a_later_one(cast):
    left = Campaign.objects.create(name="x", system="alpha", created=timezone.now() - timedelta(days=2))
    Campaign.objects.filter(id=cast.id).update(created=left.created)
    moved(cast)
    assert [Campaign.objects.filter(id=key).exists() for key in (left.id, cast.id)] == [False, True]


@pytest.mark.parametrize("folder", ["", "篝火之夜/", "篝火之夜\\"])
def test_a_file_that_was_unzipped_edited_and_zipped_again_imports_whole(cast, folder):
    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    cast.gm.post(f"{cast.campaign}pages/", title="x", body=f"![](image:{image})")
    cast.gm.do(cast.campaign, "say", text="still here")

    def by_hand(parts):
        for name in list(parts):
            part = parts.pop(name)
            path = folder + name.replace("/", folder[-1:] or "/")
            parts[path] = b"\xef\xbb\xbf" + part + b"\r\n" if part and ".json" in name else part

    here = moved(cast, repacked(exported(cast.gm, cast.campaign), by_hand))
    assert "still here" in cast.outsider.page(here)
    assert Campaign.objects.get(id=here.split("/")[1]).images.count() == 1
