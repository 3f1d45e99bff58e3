"""The first evenings that ship with the games."""

import re
from random import Random

import pytest
from django.utils.html import escape

from campaigns.models import Page
from combat.forecasting import plan_for
from core.models import Campaign, Role
from core.seats import Seat
from core.storage import commands
from rules.dice.source import Dice
from rules.registry import GAMES
from table.adventures.evenings import evening_of
from tests.cast import at
from tests.table.stage.test_notes import beside_the_stage

LANGUAGES = {"en": "en", "hant": "zh-Hant", "hans": "zh-Hans"}


def begin(cast, system="alpha", language="en"):
    wanted = {"system": system, "demo": True, "opening": True}
    reply = cast.gm.request("post", "campaigns/", wanted, **{"Accept-Language": LANGUAGES[language]})
    assert reply.status_code == 201, reply.json()
    cast.campaign = f"campaigns/{reply.json()['id']}/"


def listed(person, path, by="name"):
    return {row[by]: row["id"] for row in person.get(f"{path}?limit=100")["results"]}


@pytest.mark.parametrize("system", GAMES)
def test_every_language_has_the_same_pages(system):
    outlines = [[(page.id, page.kind) for page in evening_of(GAMES[system], each).pages] for each in LANGUAGES]
    assert outlines[0] == outlines[1] == outlines[2]


@pytest.mark.parametrize("system", GAMES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_link_in_an_evening_leads_somewhere(cast, system, language):
    begin(cast, system, language)
    pages = listed(cast.gm, f"{cast.campaign}pages/", "title")
    assert set(pages) == {page.title for page in evening_of(GAMES[system], language).pages}
    for title, key in pages.items():
        notes = beside_the_stage(cast, key)
        assert escape(title) in notes
        assert (title, re.findall('class="unlinked">([^<]*)', notes)) == (title, [])


@pytest.mark.parametrize("system", ["alpha", "infinity"])
def test_a_forecasts_batches_add_up_to_one_run_and_each_demo_favours_the_party(cast, system):
    campaign = Campaign.objects.get(id=cast.gm.post("campaigns/", system=system, demo=True)["id"])
    seat = Seat(campaign, cast.gm.user, Role.GM)
    (fight,) = [encounter for encounter in seat.stored.collection("encounters") if encounter.running]
    demo = plan_for(seat, fight.id)
    whole = demo.play_out(7, 0, 400)
    assert demo.play_out(7, 0, 150).plus(demo.play_out(7, 150, 250)) == whole != demo.play_out(8, 0, 400)
    assert 0.65 < whole.wins["party"] / 400 < 0.97


def fight_it_out(cast, fight, foes):
    """Starts a fair fight, lets the party win it, and closes it."""
    cast.gm.do(fight, "start")
    assert 0.55 < cast.gm.post(f"{fight}forecast/", fights=300, seed=1)["wins"]["party"] < 0.95
    for foe in foes:
        cast.gm.do(at(foe), "damage", amount=99)
    cast.gm.do(fight, "finish")
    cast.gm.do(fight, "close")


def test_alphas_evening_from_the_town_to_the_two_fires(cast, monkeypatch):
    random = Random(1)
    monkeypatch.setattr(commands, "new_dice", lambda: Dice(random))
    begin(cast)
    gm, mei, here = cast.gm, cast.mei, cast.campaign
    stage, route = f"{here}stage/", f"{here}route/"
    mei.post(f"invites/{gm.post(f'{here}invites/')['code']}/accept/")
    people, fights = listed(gm, f"{here}characters/"), listed(gm, f"{here}encounters/")
    scenes, maps = listed(gm, f"{here}scenes/", "title"), listed(gm, f"{here}maps/")
    hero = people["Marguerite"]
    mei.do(at(hero), "claim")

    # The players begin with the townsfolk and two pages, and know nothing of what is to come.
    assert set(listed(mei, f"{here}characters/")) == {
        *("Marguerite", "Old Anvil", "Lady Sumire"),
        *("Mother Kiln", "Tallow", "Pip"),
    }
    assert set(listed(mei, f"{here}pages/", "title")) == {"What every child in the shelter knows", "The dead station"}
    assert listed(mei, f"{here}encounters/") == listed(mei, f"{here}maps/") == {}

    # The long road needs coal from the market, and ends after sunrise.
    gm.do(stage, "show_route")
    places = {place["name"]: place["id"] for place in mei.get(route)["places"]}
    coal = mei.get(f"{route}places/{places['Cinder Town']}/market/")["sells"][0]
    journey = {"to": places["The dead station"], "via": places["Water tower"]}
    assert gm.refused(f"{route}commands/", type="travel", **journey)[0] == 409
    mei.do(route, "buy_goods", goods=coal["id"], count=2)
    assert gm.do(route, "travel", **journey)["met"] == scenes["The last platform"]

    gm.do(stage, "show", scene=scenes["The last platform"])
    pack = [key for name, key in people.items() if "hound" in name or "lurker" in name]
    fight_it_out(cast, f"encounters/{fights['Night raid at the dead station']}/", pack)

    gm.do(stage, "show", scene=scenes["First light"])
    vaults, cellar = f"maps/{maps['Under the station']}/", f"maps/{maps['The boiler cellar']}/"
    gm.do(stage, "show_map", map=maps["Under the station"])
    gm.do(vaults, "put_party", cell=[3, 7])

    def pins(path):
        return {pin["title"]: pin["id"] for pin in mei.get(f"{path}board/")["pins"]}

    def walk(path, *cell):
        return mei.do(path, "move", character=hero, to=cell)["stopped"]

    def open_door(path, *line):
        return mei.do(path, "door", character=hero, line=line, walk=True)

    assert set(pins(vaults)) == {"1 Foot of the stairs"}
    open_door(vaults, 6, 6, 6, 7)
    open_door(vaults, 9, 6, 10, 6)
    walk(vaults, 11, 3)
    assert "Ada" in listed(mei, f"{here}characters/")
    assert "5 Stationmaster's room" not in pins(vaults)
    assert mei.refused(f"{vaults}commands/", type="door", character=hero, line=[13, 3, 13, 4], walk=True)[0] >= 400
    gm.do(vaults, "door", line=[13, 3, 13, 4])
    walk(vaults, 14, 3)
    assert "5 Stationmaster's room" in pins(vaults)

    gm.do(vaults, "draw_door", line=[11, 8, 12, 8], locked=False)
    open_door(vaults, 11, 8, 12, 8)
    walk(vaults, 11, 10)
    open_door(vaults, 17, 6, 17, 7)
    assert walk(vaults, 18, 6) == "trap"
    walk(vaults, 19, 6)
    gm.do(vaults, "send_party", pin=pins(vaults)["Stairs down"])

    # The party can sleep in the bunker, as its notes say, before it meets the porter.
    gm.do(f"{here}clock/", "advance", hours=8, fed=True, shelter="large_bonfire")
    assert "Number Four" not in listed(mei, f"{here}characters/")
    open_door(cellar, 7, 5, 7, 6)
    walk(cellar, 8, 5)
    assert "Number Four" in listed(mei, f"{here}characters/")
    moths = [key for name, key in people.items() if "moth" in name]
    fight_it_out(cast, f"encounters/{fights['The last porter']}/", [people["Number Four"], *moths])

    gm.do(stage, "show", scene=scenes["Two fires"])
    assert [each["name"] for each in mei.get(stage)["scene"]["cast"]] == ["Ada"]


def start_as_seen(cast):
    campaign = Campaign.objects.get(id=cast.campaign.split("/")[1])
    stored = Seat(campaign, cast.gm.user, Role.GM).stored
    fights = {each.name: len(each.combatants) for each in stored.collection("encounters")}
    pages = set(campaign.pages.filter(visibility="table").values_list("title", flat=True))
    kinds = ("clock", "stash", "stage", "route")
    states = [record.state for kind in kinds for record in campaign.records.filter(kind=kind)]
    return fights, pages, [re.sub(r'"([a-z2-9]{16}|[0-9a-f]{32})"', "ID", state) for state in states]


@pytest.mark.parametrize("system", GAMES)
def test_another_group_gets_the_start_that_the_first_did(cast, system):
    begin(cast, system, "hant")
    first = start_as_seen(cast)
    for name in ("Second", "Third"):
        cast.gm.do(f"{cast.campaign}clock/", "set_clock", day=2, time="05:00")
        cast.campaign = f"campaigns/{cast.gm.post(f'{cast.campaign}run-again/', name=name)['campaign']}/"
        assert start_as_seen(cast) == first


def test_another_group_starts_without_what_the_gm_has_hidden(cast):
    begin(cast)
    page = listed(cast.gm, f"{cast.campaign}pages/", "title")["The dead station"]
    Page.objects.filter(id=page).update(visibility="gm")
    cast.campaign = f"campaigns/{cast.gm.post(f'{cast.campaign}run-again/', name='Second')['campaign']}/"
    _fights, pages, states = start_as_seen(cast)
    assert pages == {"What every child in the shelter knows"}
    assert "coal" in "".join(states)


def test_mother_kiln_is_drawn_as_a_veiled_woman():
    drawings = {each.id: each.drawing for each in evening_of(GAMES["alpha"], "en").head.characters}
    assert drawings["kiln"] == "medium"


@pytest.mark.parametrize("system", GAMES)
def test_a_demo_that_skipped_to_the_action_runs_again_from_its_first_scene(cast, system):
    begin(cast, system)
    _fights, *opening = start_as_seen(cast)
    demo = cast.gm.post("campaigns/", system=system, demo=True)["id"]
    cast.campaign = f"campaigns/{cast.gm.post(f'campaigns/{demo}/run-again/', name='Second')['campaign']}/"
    _fights, *second = start_as_seen(cast)
    assert second == opening
