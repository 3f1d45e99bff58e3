"""The demo's expedition, through the API."""

from collections import Counter
from random import Random

import pytest

from core.storage import commands
from rules.dice.source import Dice
from tests.cast import at
from tests.pictures import picture


@pytest.fixture
def demo(cast):
    cast.id = cast.gm.post("campaigns/", system="alpha", demo=True, opening=True)["id"]
    cast.campaign = f"campaigns/{cast.id}/"
    cast.route, cast.stash = f"{cast.campaign}route/", f"{cast.campaign}stash/"
    cast.places = {each["name"]: each["id"] for each in cast.gm.get(cast.route)["places"]}
    cast.fight = f"encounters/{cast.gm.get(f'{cast.campaign}encounters/')['results'][0]['id']}/"
    return cast


def test_the_demo_has_a_real_choice_of_roads(demo):
    quick, long = (
        demo.gm.post(f"{demo.route}preview/", to=demo.places["The dead station"], via=demo.places[via])
        for via in ("Broken bridge", "Water tower")
    )
    assert (quick["arrives"]["time"], quick["tables"], quick["obstacles"]) == ("05:30", ["On the railway"], [])
    assert (long["minutes_in_the_sun"], long["tables"], len(long["obstacles"])) == (120, [], 1)


def test_the_demos_fight_is_a_contest(demo):
    forecast = demo.gm.post(f"{demo.fight}forecast/", fights=400, seed=1)
    assert 0.55 < forecast["wins"]["party"] < 0.8


def test_the_roads_table_stops_the_party_at_the_encounter_that_it_links_to(demo, monkeypatch):
    met = set()
    for seed in range(8):
        monkeypatch.setattr(commands, "new_dice", lambda seed=seed: Dice(Random(seed)))
        met.add(demo.gm.do(demo.route, "travel", to=demo.places["The dead station"])["met"])
        demo.undo()
    [station] = [each for each in demo.gm.get(demo.route)["places"] if each["scenes"]]
    assert met == {station["scenes"][0], demo.gm.get(f"{demo.campaign}encounters/")["results"][1]["id"]}


def test_drawing_on_the_chart_does_not_block_the_undo_of_a_journey(demo):
    before = demo.gm.get(demo.stash), demo.gm.get(f"{demo.campaign}clock/")
    demo.gm.do(demo.route, "travel", to=demo.places["Water tower"])
    journey = demo.revision
    demo.gm.do(demo.route, "edit_place", place=demo.places["Old mine"], secret=False)
    demo.undo(revision=journey)
    assert (demo.gm.get(demo.stash), demo.gm.get(f"{demo.campaign}clock/")) == before


def test_the_campaigns_file_keeps_the_route_and_its_picture(demo):
    image = demo.gm.upload(f"{demo.campaign}images/", picture()).json()["id"]
    demo.gm.do(demo.route, "set_sheet", image=image)
    file = demo.gm.request("get", f"{demo.campaign}export/").getvalue()
    copy = f"campaigns/{demo.gm.upload('campaigns/import/', file).json()['id']}/route/"
    route = demo.gm.get(copy)
    plan = demo.gm.post(f"{copy}preview/", to=route["bound"])
    assert (len(route["places"]), plan["minutes"], plan["tables"]) == (5, 390, ["On the railway"])
    assert demo.gm.request("get", route["picture"].removeprefix("/api/v1/")).status_code == 200


@pytest.mark.parametrize("seed", range(4))
def test_goods_and_money_are_conserved_through_journeys_markets_loot_and_undo(demo, seed):
    """The books are kept from what each command says of itself, and an undo takes its line out of them."""
    random, market = Random(seed), f"{demo.route}places/{demo.places['Cinder Town']}/market/"

    def owned():
        stash, found = demo.gm.get(demo.stash), Counter()
        for row in stash["goods"]:
            found[row["values"]["name"]["en"]] += row["values"].get("count", 1)
        return +(found + Counter(money=stash["money"]))

    def travel():
        body = {"to": demo.places[random.choice(["Cinder Town", "Cinder Town", "Water tower"])]}
        plan = demo.gm.post(f"{demo.route}preview/", **body)
        return demo.route, "travel", body, {each["name"]: each["left"] - each["held"] for each in plan["supplies"]}

    def buy():
        good, count = random.choice(demo.gm.get(market)["sells"][:3]), random.randint(1, 9)
        return (
            demo.route,
            "buy_goods",
            {"goods": good["id"], "count": count},
            {good["name"]["en"]: count, "money": -count * good["price"]},
        )

    def sell():
        row = random.choice(demo.gm.get(market)["buys"] or [{"id": "none", "name": {"en": ""}, "price": 0}])
        return demo.route, "sell_goods", {"row": row["id"], "count": 1}, {row["name"]["en"]: -1, "money": row["price"]}

    def loot():
        spoil = random.choice(spoils)
        return demo.fight, "loot", {"take": [spoil["id"]]}, {spoil["name"]["en"]: spoil["count"]}

    demo.gm.do(demo.stash, "fund", amount=200)
    demo.gm.do(demo.route, "set_vehicle", vehicle={"hold": None})
    demo.step("finish")
    spoils, books, done = demo.gm.get(f"{demo.fight}loot/")["results"], [dict(owned())], Counter()
    for _ in range(45):
        path, kind, body, change = random.choice([travel, buy, buy, sell, loot])()
        if demo.gm.request("post", f"{path}commands/", {"type": kind, **body}).status_code == 200:
            books.append(change)
            done[kind] += 1
        if len(books) > 1 and random.random() < 0.25:
            demo.undo()
            books.pop()
        expected = Counter()
        for line in books:
            expected.update(line)
        assert owned() == expected
    assert len(done) == 4


@pytest.mark.parametrize("form", ["ccfolia", "csv", "json"])
def test_a_campaigns_own_values_and_abilities_go_out_and_come_back(cast, form):
    own = {"hunger": {"name": "飽食", "starts_at": 8}, "oath": {"name": "誓言", "shown_as": "own_text"}}
    cast.gm.patch(f"{cast.campaign}ruleset/", own_values=own)
    hero = cast.hero(cast.mei)
    cast.mei.do(
        at(hero),
        "improve",
        sheet={"own_numbers": {"hunger": 3}, "own_texts": {"oath": "不回頭"}},
        ability="venom",
        reason="x",
    )
    file = cast.mei.request("get", f"{at(hero)}export/{form}/").getvalue()
    [copy] = cast.mei.upload(f"{cast.campaign}imports/", file).json()["characters"]
    sheets = [cast.mei.get(at(each))["sheet"] for each in (hero, copy["id"])]
    for sheet in sheets:
        sheet["abilities"][0].pop("id")
    assert sheets[0] == sheets[1]
    assert form == "json" or "飽食" in file.decode()


def test_a_journey_is_not_undone_from_under_a_purchase(demo):
    station = demo.places["The dead station"]
    demo.gm.do(demo.route, "set_at", place=station)
    moved = demo.revision
    [coal] = demo.gm.get(f"{demo.route}places/{station}/market/")["sells"]
    demo.gm.do(demo.route, "buy_goods", goods=coal["id"])
    assert demo.gm.refused(f"{demo.campaign}undo/", revision=moved)[0] == 409


def test_redoing_a_first_drawing_makes_no_second_chart(cast):
    route = f"{cast.campaign}route/"
    cast.gm.do(route, "add_place", name="舊", x=1, y=1, secret=True)
    cast.undo()
    undone = cast.revision
    cast.gm.do(route, "add_place", name="新", x=1, y=1, secret=True)
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=undone)[0] == 409


def test_one_save_edits_a_place_and_adds_a_leg(demo):
    mine, town = demo.places["The dead station"], demo.gm.get(demo.route)["at"]
    legs = len(demo.gm.get(demo.route)["legs"])
    assert demo.gm.submit(f"{demo.route}places/{mine}/", {"name": "終點", "near": town, "hours": "2"}).status_code < 300
    assert len(demo.gm.get(demo.route)["legs"]) == legs + 1
