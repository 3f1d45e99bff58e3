"""What an exported adventure holds, and how its files are named."""

import io
import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from core.models import Entry
from table.adventures import contents
from table.adventures.names import UniqueNames, safe_name
from tests import fixtures
from tests.cast import STATS, Cast, at
from tests.combat.board.maps import ROOM
from tests.table.adventures.exported import exported, files_in, head


def png(size=(40, 30)):
    file = io.BytesIO()
    Image.linear_gradient("L").resize(size).convert("RGB").save(file, "PNG")
    return file.getvalue()


def page(cast, title, body="", by=None, **fields):
    fields.setdefault("visibility", "table" if by else "gm")
    return (by or cast.gm).post(f"{cast.campaign}pages/", title=title, body=body, **fields)["id"]


def image(cast):
    return cast.gm.upload(f"{cast.campaign}images/", png()).json()["id"]


def room(cast, name="Crypt"):
    map_id = cast.gm.post(f"{cast.campaign}maps/", name=name)["id"]
    cast.gm.do(f"maps/{map_id}/", "set_board", **ROOM)
    return map_id, f"maps/{map_id}/"


def test_nothing_of_the_players_is_exported(cast):
    page(cast, "Chapter one", "- [x] Find the key\n\n`[x]` stays", visibility="table")
    page(cast, "Diary", by=cast.mei)
    page(cast, "Last week", kind="night")
    cast.gm.patch(f"pages/{page(cast, 'Confession', by=cast.mei)}/", visibility="gm")
    widow = cast.foe("Widow")
    cast.start(cast.hero(cast.mei, "Wren"), cast.hero(name="Own hero"), widow)
    cast.gm.do(at(widow), "damage", amount=5)

    files = exported(cast)
    assert list(files) == ["adventure.json", "pages/Chapter one.md"]
    assert files["pages/Chapter one.md"] == '---\nid: "chapter-one"\n---\n- [ ] Find the key\n\n`[x]` stays'
    (character,) = files["adventure.json"]["characters"]
    assert (character["id"], "damage" in character["sheet"]) == ("widow", False)
    assert [each["character"] for each in files["adventure.json"]["encounters"][0]["combatants"]] == ["widow"]


def test_edits_between_evenings_are_kept_and_undone_ones_are_not(cast):
    widow = cast.foe("Stranger")
    cast.gm.do(at(widow), "edit", name="Widow")
    cast.gm.do(at(widow), "add_row", rows="items", values={"name": "Key"})
    cast.start(cast.hero(cast.mei), widow)
    cast.gm.do(at(widow), "damage", amount=5)
    cast.gm.do(at(widow), "edit", name="The mayor's wife", sheet={"money": 7})
    cast.step("finish")
    cast.step("close")
    cast.gm.do(at(widow), "add_row", rows="items", values={"name": "Knife"})
    cast.gm.do(at(widow), "edit", sheet={"stats": {"PHY": 3}, "damage": 1})
    cast.gm.do(at(widow), "edit", sheet={"money": 99})
    cast.undo()

    (character,) = head(cast)["characters"]
    sheet = character["sheet"]
    assert (character["name"], sheet["stats"]["PHY"]) == ("Widow", 3)
    assert sheet["items"] == [{"name": "Key"}, {"name": "Knife"}]
    assert not {"damage", "money"} & sheet.keys()


def test_a_ready_made_character_stays_as_the_gm_left_it(cast):
    hero = cast.hero(name="Scout")
    cast.gm.patch(at(hero), background="An orphan.")
    cast.gm.do(at(hero), "hand_over")
    before = head(cast)
    cast.mei.do(at(hero), "claim")
    cast.mei.do(at(hero), "edit", name="Wren", sheet={"money": 5})
    cast.mei.patch(at(hero), background="My own story.")
    cast.mei.patch(at(hero), notes="Private.")
    assert head(cast) == before
    assert [(each["name"], each["npc"], each["notes"]) for each in before["characters"]] == [
        ("Scout", False, {"background": "An orphan."})
    ]


def test_an_explored_map_has_its_secrets_back_and_keeps_what_was_drawn_since(cast):
    map_id, here = room(cast)
    hero = cast.hero(cast.mei)
    pin = cast.gm.do(here, "add_pin", cell=[2, 2], title="Cache", secret=True)["pin"]
    cast.gm.do(here, "paint", layer="fog", cell=[1, 1], to=[2, 2])
    cast.gm.do(here, "place_foes", foe="hound", count=2, cell=[9, 4])
    before = head(cast)

    cast.gm.do(here, "put", character=hero, cell=[4, 4])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.gm.do(here, "edit_pin", pin=pin, secret=False)
    cast.gm.do(here, "paint", layer="fog", cell=[0, 0], to=[11, 7], on=False)
    cast.gm.do(here, "door", door=0)
    cast.gm.do(here, "put", character=hero, cell=[8, 2])
    hound = next(each for each in cast.gm.get(f"{cast.campaign}characters/")["results"] if each["npc"])
    assert hound["name"][-1].isdigit()
    cast.gm.do(here, "put", character=hound["id"], cell=[1, 6])
    cast.gm.do(here, "edit_board", fog=False)
    assert head(cast) == before

    cast.gm.do(here, "edit_pin", pin=pin, title="Hoard")
    cast.gm.do(here, "paint", layer="cover", cell=[3, 3], to=[4, 5])
    (saved,) = head(cast)["maps"]
    assert saved["pins"] == [{"id": "hoard", "cell": [2, 2], "title": "Hoard", "secret": True}]
    assert [3, 3, 4, 5] in saved["cover"]


@pytest.mark.parametrize("keeps_openings", [True, False])
def test_a_campaign_whose_log_has_no_earlier_states_still_exports_fresh_foes(cast, keeps_openings):
    widow = cast.foe("Widow")
    cast.prepare(cast.hero(cast.mei, "Wren"), widow)
    (hound,) = cast.step("add_foes", foe="hound")["characters"]
    before = head(cast)
    cast.step("start")
    for foe in (widow, hound):
        cast.gm.do(at(foe), "damage", amount=5)
    cast.step("finish")
    cast.step("close")
    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/").streaming_content)
    cast.campaign = f"campaigns/{cast.gm.upload('campaigns/import/', file).json()['id']}/"
    if not keeps_openings:
        Entry.objects.latest("id").campaign.records.filter(kind="opening").delete()

    after = head(cast)
    assert after["characters"] == before["characters"]
    assert {each["character"] for each in after["encounters"][0]["combatants"]} == {
        each["id"] for each in before["characters"]
    }


@pytest.mark.parametrize("release", [1, 2])
@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_a_campaign_of_an_earlier_release_exports_no_player_character(cast, system, release):
    file = (Path(fixtures.__file__).parent / f"format-{release}" / f"{system}-campaign.zip").read_bytes()
    cast.campaign = f"campaigns/{cast.gm.upload('campaigns/import/', file).json()['id']}/"
    characters = contents.AdventureFile(**head(cast)).characters
    assert characters
    assert all(each.npc and not {"damage", "strain"} & each.sheet.keys() for each in characters)


def test_a_part_brings_along_whatever_it_links_to(cast):
    foes = {key: {"name": key.title(), "sheet": {"stats": STATS}} for key in ("ghoul", "unused")}
    cast.gm.patch(f"{cast.campaign}ruleset/", foes=foes)
    (crypt_id, crypt), (cellar_id, cellar) = room(cast), room(cast, "Cellar")
    room(cast, "Elsewhere")
    for title in ("Unrelated", "Lore"):
        page(cast, title)
    cast.foe("Widow")
    cast.foe("Bystander")
    cast.gm.do(crypt, "add_pin", cell=[1, 1], title="Stairs", leads_to={"map": cellar_id, "cell": [2, 2]})
    cast.gm.do(cellar, "add_pin", cell=[3, 3], title="Altar", page=page(cast, "Altar", "[[Lore]] and [[Widow]]"))
    cast.gm.do(cellar, "place_foes", foe="ghoul", cell=[9, 4])

    files = exported(cast, f"?only={crypt_id}&title=Below&author=Mo")
    part = files.pop("adventure.json")
    assert list(files) == ["pages/Altar.md", "pages/Lore.md"]
    assert [each["id"] for each in part["characters"]] == ["widow", "ghoul-a"]
    assert [each["id"] for each in part["maps"]] == ["crypt", "cellar"]
    assert part["maps"][0]["pins"][0]["leads_to"] == {"map": "cellar", "pin": "stairs"}
    assert (part["title"], part["author"], list(part["house_rules"]["foes"])) == ("Below", "Mo", ["ghoul"])
    assert part["encounters"][0]["map"] == "cellar"
    assert cast.gm.refused(f"{cast.campaign}adventure/?only={cast.hero(cast.mei)}", "get") == (400, "not_prepared")


def test_links_and_pictures_name_the_files(cast):
    cast.gm.patch(f"pages/{page(cast, 'Old name')}/", title="Who? Why?", folder="People/aux")
    page(cast, "Who* Why*")
    page(cast, "The well", f"[[Old name]] [[Who? Why?|him]] [[Nowhere]] `[[Old name]]` ![deep](image:{image(cast)})")
    files = exported(cast)
    assert files["pages/The well.md"].endswith(
        "[[Who_ Why_ 2]] [[Who_ Why_ 2|him]] [[Nowhere]] `[[Old name]]` ![deep](../pictures/The%20well.webp)"
    )
    assert 'title: "Who? Why?"' in files["pages/People/_aux/Who_ Why_ 2.md"]
    assert files["pictures/The well.webp"].startswith(b"RIFF")


def test_a_maps_picture_is_one_image_with_every_pixel(cast):
    _map_id, here = room(cast)
    picture = png((700, 600))
    assert cast.gm.upload(f"{here}board/", picture).status_code < 300
    joined = Image.open(io.BytesIO(exported(cast)["pictures/Crypt.webp"]))
    assert joined.tobytes() == Image.open(io.BytesIO(picture)).tobytes()


def test_the_page_exports_with_a_cover(cast):
    ticked = page(cast, "One")
    page(cast, "Two")
    assert ticked in cast.gm.page(f"{cast.campaign}adventure/export/")
    fields = {"title": "井", "summary": "Dry.", "_extent": "part", "only": ticked}
    reply = cast.gm.submit(f"{cast.campaign}adventure/export/", fields | {"file": SimpleUploadedFile("a.png", png())})
    files = files_in(b"".join(reply.streaming_content))
    assert list(files) == ["adventure.json", "pages/One.md", files["adventure.json"]["cover"]]
    assert cast.gm.submit(f"{cast.campaign}adventure/export/", fields | {"only": ""}).json()["code"] == "nothing_ticked"


def test_missions_are_undone_and_bought_entries_come_along(db):
    cast = Cast("infinity")
    film = f"{cast.campaign}film/"
    for name in ("護符", "沒人要"):
        cast.gm.post(f"{cast.campaign}catalogue/", text=f"名稱：{name}\n類型：物品\n價格：100")
    charm = cast.gm.get(f"{cast.campaign}catalogue/?q=護符")["results"][0]["id"]
    cast.gm.do(at(cast.foe()), "buy_entry", entry=charm, gift=True)
    cast.gm.do(film, "begin_film", title="霧港")
    mission = cast.gm.do(film, "add_mission", name="活下去", reward="D", secret=True)["mission"]
    cast.gm.do(film, "edit_mission", mission=mission, done=True)
    cast.gm.do(film, "return_home")

    saved = head(cast)
    assert saved["film"]["missions"] == [{"id": "mission-1", "name": "活下去", "reward": "D", "secret": True}]
    assert [(each["id"], each["name"]) for each in saved["catalogue"]] == [("entry-1", "護符")]
    assert '"entry": "entry-1"' in json.dumps(saved["characters"])


def test_names_are_safe_everywhere_and_never_alike():
    titles = ["a/b", "A\\B", "con", "NUL.txt", "..", "end. ", "é", "e\u0301", "井" * 80, "井" * 79, "#1 [x]", "a_b 2"]
    unique = UniqueNames(" ", reserved=titles)
    assert [unique.take(safe_name(title)) for title in titles] == [
        *("a_b", "A_B 3", "_con", "_NUL.txt", "_", "end", "é", "é 2", "井" * 50, "井" * 50 + " 2", "_1 _x_", "a_b 2")
    ]


def test_cells_are_written_as_blocks():
    areas = [(1, 0), (3, 0, 5, 2), (0, 2, 1, 2), (3, 4, 5, 4)]
    assert contents.areas_of(contents.cells_of(areas)) == areas


def test_a_gms_passage_is_written_as_obsidian_shows_it(cast):
    page(cast, "Inn", "---\nrole: spy\n---\nAle.\n:::gm\nPoison.\n:::\nBread :::gm stale:::.")
    text = exported(cast)["pages/Inn.md"]
    assert text == '---\nid: "inn"\nrole: spy\n---\nAle.\n> [!gm]\n> Poison.\n\nBread %%stale%%.'


def test_places_and_legs_that_were_revealed_before_a_campaign_moved_are_secret_again(cast):
    route = f"{cast.campaign}route/"
    town, inn = (cast.gm.do(route, "add_place", name=name, x=1, y=1)["place"] for name in ("Town", "Inn"))
    lair = cast.gm.do(route, "add_place", name="巢穴", x=9, y=1, secret=True)["place"]
    path = cast.gm.do(route, "add_leg", between=[town, inn], minutes=5, secret=True)["leg"]
    cast.gm.do(route, "add_leg", between=[inn, lair], minutes=5)
    before = head(cast)["route"]
    cast.gm.do(route, "edit_place", place=lair, secret=False)
    cast.gm.do(route, "edit_leg", leg=path, secret=False)
    assert head(cast)["route"] == before
    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/").streaming_content)
    cast.campaign = f"campaigns/{cast.gm.upload('campaigns/import/', file).json()['id']}/"
    assert head(cast)["route"] == before
