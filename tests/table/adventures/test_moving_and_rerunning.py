"""What was prepared outlasts a move, a split party, further films and new names."""

import io
import json
from zipfile import ZipFile

from campaigns.models import Page
from campaigns.upkeep.deletion import erase_character
from core.models import Record
from tests.cast import Cast, at
from tests.table.adventures.exported import exported, head, moved, zip_of
from tests.table.adventures.test_bringing import bring, by_name, take_out, zipped
from tests.table.adventures.test_evenings import begin, listed, start_as_seen
from tests.table.adventures.test_exporting import page, room


def reveal_a_pin_and_a_place(cast):
    """Returns the adventure from before that."""
    map_id, crypt = room(cast)
    cast.gm.do(crypt, "add_pin", cell=[3, 3], title="Pit", secret=True)
    route = f"{cast.campaign}route/"
    lair = cast.gm.do(route, "add_place", name="Cave", x=9, y=1, secret=True)["place"]
    cast.gm.do(route, "edit_place", place=lair, name="Lair")
    before = exported(cast)
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.gm.do(crypt, "edit_pin", pin=pin_on(map_id), secret=False)
    cast.gm.do(f"{cast.campaign}stage/", "show_route")
    cast.gm.do(route, "edit_place", place=lair, secret=False)
    return before


def pin_on(map_id):
    return json.loads(Record.objects.get(key=map_id).state)["pins"][0]["id"]


def test_secrets_and_ready_made_characters_outlast_two_moves(cast):
    begin(cast)
    before = reveal_a_pin_and_a_place(cast)
    for _ in range(2):
        cast.campaign = moved(cast.gm, cast.campaign)
        assert exported(cast) == before


def test_a_file_that_does_not_say_what_was_prepared_gives_secrets(cast):
    reveal_a_pin_and_a_place(cast)
    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/").streaming_content)
    with ZipFile(io.BytesIO(file)) as archive:
        files = {path: archive.read(path) for path in archive.namelist()}
    saved = json.loads(files["campaign.json"])
    saved["records"] = [record for record in saved["records"] if record["kind"] != "history"]
    reply = cast.gm.upload("campaigns/import/", zipped(files | {"campaign.json": json.dumps(saved)}))
    cast.campaign = f"campaigns/{reply.json()['id']}/"
    for _ in range(2):
        adventure = head(cast)
        assert adventure["maps"][0]["pins"][0].get("secret")
        assert adventure["route"]["places"][0].get("secret")
        cast.campaign = moved(cast.gm, cast.campaign)


def test_a_map_that_only_one_group_saw_keeps_its_secrets(cast):
    scout = cast.hero(cast.mei)
    cast.hero(name="Other")
    map_id, crypt = room(cast)
    cast.gm.do(crypt, "add_pin", cell=[3, 3], title="Pit", secret=True)
    before = exported(cast)
    group = cast.gm.do(cast.campaign, "split", name="Scouts", characters=[scout])["group"]
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.gm.do(crypt, "edit_pin", pin=pin_on(map_id), secret=False)
    assert exported(cast) == before
    cast.gm.do(cast.campaign, "rejoin", group=group)
    assert exported(cast) == before
    cast.campaign = moved(cast.gm, cast.campaign)
    assert exported(cast) == before


def test_every_film_travels_and_they_begin_in_turn(db):
    cast = Cast("infinity")
    for title in ("Fog", "Ward", "Fog"):
        cast.gm.do(f"{cast.campaign}film/", "begin_film", title=title)
        cast.gm.do(f"{cast.campaign}film/", "add_mission", name=f"Survive the {title}", reward="D")
        cast.gm.do(f"{cast.campaign}film/", "return_home")
    before = head(cast)
    file = zip_of(cast.gm, cast.campaign)
    cast.campaign = f"campaigns/{cast.gm.post('campaigns/', system='infinity', name=before['title'])['id']}/"
    share = f"{cast.campaign}adventures/{bring(cast, file)['id']}/share/"
    cast.gm.post(share, part="film")
    cast.undo()
    for title in ("Fog", "Ward", "Fog"):
        cast.gm.post(share, part="film")
        assert cast.gm.get(f"{cast.campaign}film/")["title"] == title
        assert head(cast) == before
        cast.gm.do(f"{cast.campaign}film/", "return_home")
    assert cast.gm.request("post", share, {"part": "film"}).json()["code"] == "nothing_to_share"


def run_again(cast):
    brought = cast.gm.post(f"{cast.campaign}run-again/", name="Second")
    cast.campaign = f"campaigns/{brought['campaign']}/"
    return brought["warnings"]


def test_a_demo_starts_the_same_whatever_has_been_renamed(cast):
    begin(cast)
    first = start_as_seen(cast)
    cast.gm.patch(at(listed(cast.gm, f"{cast.campaign}characters/")["Old Anvil"]), name="Tongs")
    route = f"{cast.campaign}route/"
    for number, place in enumerate(cast.gm.get(route)["places"]):
        cast.gm.do(route, "edit_place", place=place["id"], name=f"Place {number}")
    cast.campaign = moved(cast.gm, cast.campaign)
    assert run_again(cast) == []
    assert start_as_seen(cast) == first


def test_the_gm_is_told_what_a_demo_starts_without(cast):
    begin(cast)
    Record.objects.filter(kind="scene").delete()
    (warning,) = run_again(cast)
    assert "Cinder" in warning


def test_a_link_follows_a_page_that_was_renamed_in_the_folder(cast):
    files = {
        "adventure.json": json.dumps({"format": 1, "title": "x"}),
        "pages/Start.md": "---\nid: start\n---\n[[Old well]] [[Old mill]]",
        "pages/Shaft.md": "---\nid: old-well\n---\n",
        "pages/Wheel.md": "---\nid: p7\n---\n",
    }
    (warning,) = bring(cast, zipped(files))["warnings"]
    assert Page.objects.get(title="Start").body.startswith("[[Shaft")
    assert "Old mill" in warning


def test_a_scenes_link_follows_a_page_that_was_renamed_in_the_journal(cast):
    well = page(cast, "Old well")
    cast.gm.do(f"{cast.campaign}stage/", "create_scene", title="Yard", text="See [[Old well]].")
    cast.gm.patch(f"pages/{well}/", title="Shaft")
    assert head(cast)["scenes"][0]["text"].startswith("See [[Shaft")


def test_erasing_a_character_erases_the_history_that_was_carried(cast):
    widow = cast.foe("Stranger")
    cast.gm.do(at(widow), "edit", name="Widow")
    cast.campaign = moved(cast.gm, cast.campaign)
    histories = Record.objects.filter(kind="history", state__contains="Stranger")
    copy = Record.objects.get(campaign=histories.get().campaign, kind="character")
    cast.gm.do(at(copy.key), "archive")
    cast.gm.post(f"{cast.campaign}bin/", kind="character", id=copy.key)
    erase_character(copy.campaign, copy.key)
    assert not histories.exists()


def test_a_moved_route_gains_and_loses_an_adventures_places(cast):
    route = f"{cast.campaign}route/"
    for name in ("Town", "Inn"):
        cast.gm.do(route, "add_place", name=name, x=1, y=1)
    cast.campaign = moved(cast.gm, cast.campaign)
    before = head(cast)["route"]["places"]
    lair = {"id": "lair", "name": "Lair", "x": 5, "y": 5, "secret": True}
    bring(cast, zipped({"adventure.json": json.dumps({"format": 1, "title": "x", "route": {"places": [lair]}})}))
    assert head(cast)["route"]["places"] == [*before, lair]
    cast.campaign = moved(cast.gm, cast.campaign)
    take_out(cast, by_name(cast, "adventures")["x"])
    assert head(cast)["route"]["places"] == before
