import io
import json
import re
from zipfile import ZipFile

import openpyxl
import pytest
from django.test import Client

from rules.registry import GAMES
from tests.cast import at
from tests.pictures import picture
from tests.sheets.test_characters import upload
from tests.sheets.test_pages import crawl
from tests.swapping import normalised


def fetched(person, path):
    return person.request("get", path).getvalue()


def test_a_character_imported_beside_its_original_is_independent_and_one_undo_removes_it(cast):
    hero = cast.hero(cast.mei)
    upload(cast.mei, hero, picture())
    cast.gm.patch(at(hero), notes="mine", gm_notes="traitor")
    cast.gm.do(at(hero), "add_effect", name="dread", until={"slot": (foe := cast.foe())})
    file = fetched(cast.mei, f"{at(hero)}export/json/")
    assert not any(secret.encode() in file for secret in ("traitor", foe))
    assert b"mine" not in fetched(cast.jun, f"{at(hero)}export/json/")
    before = cast.revision
    assert cast.mei.upload(f"{cast.campaign}imports/?preview=true", file).json()["characters"][0]["name"] == "阿明"
    assert cast.revision == before
    twin = cast.mei.upload(f"{cast.campaign}imports/", file).json()["characters"][0]["id"]
    assert normalised(fetched(cast.mei, f"{at(twin)}export/json/").decode()) == normalised(file.decode())
    cast.mei.do(at(twin), "damage", amount=5)
    assert (cast.hp(hero), cast.hp(twin)) == (18, 13)
    cast.undo(), cast.undo()
    assert cast.mei.refused(at(twin), "get") == (404, "not_found")


def test_a_preview_shows_the_text_as_it_was_read(cast):
    file = "姓名,體力,武器\n許功蓋,17,司爐斧\n".encode("cp950")
    reply = cast.gm.upload(f"{cast.campaign}imports/?preview=true", file).json()
    (card,), (summary,) = reply["characters"], reply["summaries"].values()
    assert card["name"] == "許功蓋"
    assert re.fullmatch(r"\w+ 17 · .* · Weapons Stoker's axe", summary)


def test_an_import_that_fails_at_its_last_character_changes_nothing(cast):
    before = cast.state()
    reply = cast.gm.upload(f"{cast.campaign}imports/", f"name,PHY,x\nA,1,\nB,2,{'長' * 50_001}".encode())
    assert (reply.json()["code"], cast.state()) == ("notes_too_long", before)


def test_a_name_stays_text_in_a_spreadsheet_and_in_a_header(cast):
    hero = cast.hero(name='=HYPERLINK("x")/\\')
    assert fetched(cast.gm, f"{cast.campaign}characters/export/csv/").splitlines()[1].startswith(b"\"'=HYPER")
    reply = cast.gm.request("get", f"{at(hero)}export/xlsx/")
    assert openpyxl.load_workbook(io.BytesIO(reply.content)).active["A2"].data_type == "s"
    assert reply["Content-Disposition"] == 'attachment; filename="=HYPERLINK(_x_)__.xlsx"'


def test_a_link_shows_the_sheet_without_its_secrets_until_it_is_revoked_or_its_maker_leaves(cast):
    hero = cast.hero(cast.mei)
    cast.gm.patch(at(hero), background="born poor", notes="in love", gm_notes="traitor")
    first, second = (cast.mei.post(f"{at(hero)}link/")["url"] for _ in range(2))
    page = Client().get(second).content.decode()
    assert [words in page for words in ("born poor", "in love", "traitor", cast.id)] == [True, False, False, False]
    assert Client().get(first).status_code == 404
    cast.gm.call("delete", f"{cast.campaign}members/{cast.mei.user.id}/")
    assert Client().get(second).status_code == 404


def everything_in(person, campaign):
    with ZipFile(io.BytesIO(fetched(person, f"campaigns/{campaign}/export/"))) as archive:
        head = json.loads(archive.read("campaign.json"))
        images = sorted(archive.read(name) for name in archive.namelist() if name.startswith("images/"))
        # The images are listed in the order of their random ids, which differs between two campaigns.
        head["images"] = len(head["images"])
        for name in ("notes", "pages", "versions"):
            head[name] = [json.loads(line) | {"author": None} for line in archive.read(f"{name}.jsonl").splitlines()]
        lines = archive.read("log.jsonl").decode().splitlines()
    # The import is itself an entry, so the copy is one revision further on.
    return normalised(json.dumps(head | {"players": None, "revision": None}, ensure_ascii=False)), images, lines


@pytest.mark.parametrize("system", GAMES)
def test_a_whole_campaign_travels_and_undo_stops_at_its_import(cast, system):
    demo = cast.gm.post("campaigns/", system=system, demo=True)["id"]
    here, hero = f"campaigns/{demo}/", cast.gm.get(f"campaigns/{demo}/characters/")["results"][0]["id"]
    upload(cast.gm, hero, picture())
    cast.gm.patch(at(hero), gm_notes="traitor")
    cast.gm.patch(f"{here}ruleset/", daylight={"dawn": 5})
    cast.gm.post(
        f"{here}pages/", title="Map", body=cast.gm.upload(f"{here}images/", picture((9, 9))).json()["markdown"]
    )
    cast.gm.do(f"{here}stash/", "stock", name="煤")
    cast.gm.do(here, "begin_night", name="One")
    cast.gm.do(here, "say", text="hush", secret=True)
    cast.gm.do(f"{here}clock/", "advance", minutes=5)
    cast.gm.do(f"{here}clock/", "advance", minutes=7)
    cast.gm.post(f"{here}undo/")
    copy = cast.outsider.upload("campaigns/import/", fetched(cast.gm, f"{here}export/")).json()["id"]
    (head, images, lines), (new_head, new_images, new_lines) = (
        everything_in(cast.gm, demo),
        everything_in(cast.outsider, copy),
    )
    assert (new_head, new_images, normalised("".join(new_lines[:-1]))) == (head, images, normalised("".join(lines)))
    assert hero not in "".join(new_lines)
    assert cast.outsider.refused(f"campaigns/{copy}/undo/") == (409, "nothing_to_undo")
    assert len(crawl(cast.outsider, copy)) > 20
    cast.jun.post(f"invites/{cast.outsider.post(f'campaigns/{copy}/invites/')['code']}/accept/")
    assert "hush" not in cast.jun.page(f"campaigns/{copy}/log/")


def test_imported_characters_wait_for_their_players(cast):
    cast.hero(cast.mei)
    copy = cast.gm.upload("campaigns/import/", fetched(cast.gm, f"{cast.campaign}export/")).json()["id"]
    hero = at(cast.gm.get(f"campaigns/{copy}/characters/")["results"][0]["id"])
    cast.jun.post(f"invites/{cast.gm.post(f'campaigns/{copy}/invites/')['code']}/accept/")
    assert cast.jun.refused(f"{hero}commands/", type="claim") == (409, "not_free")
    cast.gm.do(hero, "hand_over", user=cast.jun.user.id)
    assert cast.jun.get(hero)["mine"]
    assert "was played by mei" in cast.gm.page(f"campaigns/{copy}/log/")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda head: head["records"].pop(0), "damaged_campaign"),
        (lambda head: head["records"][0]["state"].update(sheet=3), "damaged_campaign"),
        (lambda head: head.update(house_rules={"stances": 1}), "damaged_campaign"),
        (lambda head: head.update(format=99), "newer_format"),
    ],
)
def test_a_campaign_file_that_does_not_hold_together_leaves_nothing_behind(cast, change, code):
    cast.start(cast.hero())
    with (
        ZipFile(io.BytesIO(fetched(cast.gm, f"{cast.campaign}export/"))) as old,
        ZipFile(file := io.BytesIO(), "w") as new,
    ):
        change(head := json.loads(old.read("campaign.json")))
        new.writestr("campaign.json", json.dumps(head))
        for name in set(old.namelist()) - {"campaign.json"}:
            new.writestr(name, old.read(name))
    assert cast.gm.upload("campaigns/import/", file.getvalue()).json()["code"] == code
    assert len(cast.gm.get("campaigns/")["results"]) == 1
