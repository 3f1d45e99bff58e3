"""Export, bring it into a new campaign, and export again: the two adventures are equal."""

from pathlib import Path

import pytest

from tests import fixtures
from tests.improvised import Evening, Exploration
from tests.table.adventures.exported import files_in, zip_of
from tests.table.adventures.test_exporting import png
from tests.table.adventures.test_play_leaves_no_trace import Table


def add_files_and_rules(gm, campaign, system):
    image = gm.upload(f"{campaign}images/", png()).json()["id"]
    mp3 = min(Path(fixtures.__file__).parent.glob("sounds/*.mp3"))
    sound = gm.upload(f"{campaign}sounds/", mp3.read_bytes(), "雨?.mp3")
    gm.patch(f"{campaign}ruleset/", effects={"dread": {"name": "Dread"}}, allies_swap_freely=False)
    body = f":::gm\n---\naliases: [Her]\n---\n:::\n![a](image:{image}) [[Tasks|x]] [[Her]] [[Dread]] ![[雨?.mp3]]"
    notes = gm.post(f"{campaign}pages/", title="Who? Why?", body=body, folder="人物/鎮", tags=["npc"], kind="person")
    gm.post(f"{campaign}pages/", title="Index", body="[[Who? Why?]] [[Who? Why?#Top|her]]")
    fields = {"image": image, "notes": notes["id"], "music": sound.json()["id"], "leads_to": "route"}
    gm.do(f"{campaign}stage/", "create_scene", title="Crypt", **fields)
    place = gm.get(f"{campaign}route/")["places"][0]["id"]
    gm.do(f"{campaign}route/", "list_goods", place=place, rows="items", name="繩", price=3)
    map_id = gm.post(f"{campaign}maps/", name="Cellar")["id"]
    gm.upload(f"maps/{map_id}/board/", png((600, 300)))
    other_id = gm.post(f"{campaign}maps/", name="Attic")["id"]
    gm.do(f"maps/{map_id}/", "add_pin", cell=[1, 1], title="Up", leads_to={"map": other_id, "cell": [2, 2]})
    if system == "infinity":
        npc = gm.post("characters/", campaign=campaign.split("/")[1], name="商人", npc=True)["id"]
        entry = gm.get(f"{campaign}catalogue/")["results"][0]["id"]
        gm.do(f"characters/{npc}/", "buy_entry", entry=entry, gift=True, force=True)


@pytest.mark.parametrize(("sort", "system"), [(Exploration, "alpha"), (Evening, "infinity"), (Evening, "arcana")])
def test_an_adventure_comes_back_as_it_went(db, sort, system):
    table = Table()
    table.prepare(sort(system, table.send))
    gm, campaign = table.gm, table.evening.campaign
    add_files_and_rules(gm, campaign, system)
    first = zip_of(gm, campaign, "?title=Same")

    other = f"campaigns/{gm.post('campaigns/', name='Other', system=system)['id']}/"
    reply = gm.upload(f"{other}adventure/", first, "a.zip")
    assert reply.status_code < 300, reply.content
    assert files_in(zip_of(gm, other, "?title=Same")) == files_in(first)
