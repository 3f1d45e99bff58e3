import json

import pytest

from sheets.catalogue import editing
from tests.cast import at
from tests.entries import CRANE, HOUND, PISTOL, TIDES, page
from tests.sheets.catalogue.conftest import Shop

ALL = ["霜鴉短銃", "纸鹤引路", "潮汐血統"]


@pytest.fixture
def stocked(shop):
    return shop.paste(page(PISTOL, CRANE, TIDES))


def test_a_paste_is_shown_first_and_a_second_one_adds_nothing(shop):
    text = page(PISTOL, CRANE, TIDES)
    read = shop.gm.post(shop.catalogue, text=text, dry_run=True)["entries"]
    assert ([each["price"] for each in read], shop.names()) == (["C+1500", "D+500", "D+600"], [])
    shop.paste(text, leave_out=[1])
    assert shop.names() == ["霜鴉短銃", "潮汐血統"]
    shop.paste(text)
    assert sorted(shop.names()) == sorted(ALL)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("q=紙鶴", ["纸鹤引路"]),
        ("q=霜鸦", ["霜鴉短銃"]),
        ("q=月亮 鹽膚", ["潮汐血統"]),
        ("kind=bloodline", ["潮汐血統"]),
        ("rank=C", ["霜鴉短銃", "潮汐血統"]),
        ("affordable=true&buyer={buyer}", ["纸鹤引路"]),
        ("q=沒有這個", []),
    ],
)
def test_searching_in_either_script_and_filtering(shop, stocked, query, found):
    buyer = shop.make({"plots": {"D": 1}, "points": 500}, shop.mei)
    assert shop.names(query.format(buyer=buyer)) == found


def test_a_search_sees_each_edit_removal_and_undo(shop, stocked):
    shop.names()
    shop.gm.patch(f"{shop.catalogue}{stocked[0]}/", name="雪鴞短銃")
    assert (
        shop.names("q=雪鴞"),
        shop.gm.call("delete", f"{shop.catalogue}{stocked[0]}/") and shop.names("q=雪鴞"),
    ) == (
        ["雪鴞短銃"],
        [],
    )
    shop.undo()
    assert shop.names("q=雪鴞") == ["雪鴞短銃"]


def test_a_long_list_comes_in_pages(shop):
    shop.paste(page(*(f"繩{number}\n價格：{number + 1}分" for number in range(25))))
    first = shop.mei.get(shop.catalogue)
    rest = shop.mei.get(first["next"].partition("/api/v1/")[2])
    assert (first["count"], len(first["results"]), len(rest["results"]), rest["next"]) == (25, 20, 5, None)


def test_a_proposal_is_its_authors_and_the_gms_until_it_is_accepted(shop):
    [entry] = shop.mei.post(f"{shop.catalogue}proposals/", text=CRANE)["entries"]
    path = f"{shop.catalogue}{entry['id']}/"
    assert [shop.names(by=each) for each in (shop.gm, shop.mei, shop.jun)] == [["纸鹤引路"], ["纸鹤引路"], []]
    shop.mei.patch(path, name="紙鶴")
    assert shop.mei.refused(path, "patch", proposed_by=None) == (403, "gm_only")
    shop.gm.patch(path, proposed_by=None)
    assert shop.names(by=shop.jun) == ["紙鶴"]
    assert shop.mei.refused(path, "patch", name="x") == (403, "gm_only")


def test_a_purchase_is_undone_whole_and_outlives_its_entry(shop, stocked):
    hero = shop.make({"plots": {"D": 1}, "points": 600}, shop.mei)
    before = shop.state()
    shop.mei.do(at(hero), "buy_entry", entry=stocked[2])
    shop.undo(shop.mei)
    assert shop.state() == before
    shop.mei.do(at(hero), "buy_entry", entry=stocked[2])
    shop.gm.patch(f"{shop.catalogue}{stocked[2]}/", text="改過了")
    assert "take_update" in shop.mei.page(at(hero))
    shop.gm.call("delete", f"{shop.catalogue}{stocked[2]}/")
    assert ("take_update" in shop.mei.page(at(hero)), len(shop.mei.get(at(hero))["sheet"]["powers"])) == (False, 4)


def test_the_gm_takes_an_edit_for_all_its_owners(shop, stocked):
    hero = shop.make({"plots": {"D": 1}, "points": 600}, shop.mei)
    shop.mei.do(at(hero), "buy_entry", entry=stocked[2])
    entry = f"{shop.catalogue}{stocked[2]}/"
    shop.gm.patch(entry, text="改過了")
    assert [update["library"] for update in shop.mei.get(f"{at(hero)}updates/")["results"]] == [None]
    assert ("update_holders" in shop.gm.page(entry), "update_holders" in shop.mei.page(entry)) == (True, False)
    assert shop.gm.do(shop.campaign, "update_holders", entry=stocked[2])["characters"] == [hero]
    assert shop.mei.get(f"{at(hero)}updates/")["results"] == []


def test_an_entry_of_another_campaign_cannot_be_bought(shop, stocked):
    hero = Shop().make({"plots": {"D": 1}, "points": 600})
    assert shop.gm.refused(f"{at(hero)}commands/", type="buy_entry", entry=stocked[2])[0] == 404


def whole_entries(person, catalogue):
    entries = [person.get(f"{catalogue}{each['id']}/")["entry"] for each in person.get(catalogue)["results"]]
    return [entry | {"id": None} for entry in entries]


def test_a_pack_carries_every_entry_to_another_campaign_once(shop, stocked):
    shop.gm.patch(f"{shop.catalogue}{stocked[1]}/", secret=True)
    pack, other = shop.gm.request("get", f"{shop.catalogue}pack/").getvalue(), Shop()
    for content in (pack, b"\xef\xbb\xbf" + pack):
        assert other.gm.upload(f"{other.catalogue}pack/", content).json() == {"count": 3}
    assert whole_entries(other.gm, other.catalogue) == whole_entries(shop.gm, shop.catalogue)


def test_a_pack_with_one_bad_entry_adds_nothing_and_names_it(shop, stocked):
    pack, other = json.loads(shop.gm.request("get", f"{shop.catalogue}pack/").getvalue()), Shop()
    pack["entries"][2]["tiers"][1]["price"] = "cheap"
    reply = other.gm.upload(f"{other.catalogue}pack/", json.dumps(pack).encode()).json()
    assert (reply["code"], "tiers.1.price" in reply["detail"], other.names()) == ("bad_entry_in_pack", True, [])


def test_a_pack_that_was_edited_by_hand_is_refused_by_its_line_or_its_field(shop, stocked):
    text = shop.gm.request("get", f"{shop.catalogue}pack/").getvalue().decode()
    nameless = json.loads(text)
    nameless["entries"][0]["name"] = None
    for content, cause in ((text.replace("\n]}", ",\n]}"), "(line 5)"), (json.dumps(nameless), "at “name”.")):
        assert cause in shop.gm.upload(f"{shop.catalogue}pack/", content.encode()).json()["detail"]


def test_the_campaigns_file_has_the_catalogue_the_film_and_who_owns_what(shop, stocked):
    hero = shop.make({"plots": {"D": 1, "C": 1}, "points": 1800})
    shop.gm.do(at(hero), "buy_entry", entry=stocked[2])
    shop.gm.do(f"{shop.campaign}film/", "begin_film", title="霧港")
    mission = shop.gm.do(f"{shop.campaign}film/", "add_mission", name="活著", reward="D")["mission"]
    shop.gm.do(f"{shop.campaign}film/", "edit_mission", mission=mission, earners=[hero])
    exported = shop.gm.request("get", f"{shop.campaign}export/").getvalue()
    copy = f"campaigns/{shop.gm.upload('campaigns/import/', exported).json()['id']}/"
    assert whole_entries(shop.gm, f"{copy}catalogue/") == whole_entries(shop.gm, shop.catalogue)
    [twin] = shop.gm.get(f"{copy}characters/")["results"]
    assert shop.gm.get(f"{copy}film/")["missions"][0]["earners"] == [twin["id"]]
    [tree] = shop.gm.get(f"{copy}catalogue/?kind=bloodline")["results"]
    assert shop.gm.do(at(twin["id"]), "buy_entry", entry=tree["id"], force=True)["price"] == "C+1200"


def test_past_a_limit_nothing_is_added(shop, monkeypatch):
    assert shop.gm.refused(shop.catalogue, text="字" * 100_001)[0] == 400
    assert shop.gm.refused(shop.catalogue, text="長\n" + "字" * 60_000) == (413, "entry_too_long")
    monkeypatch.setattr(editing, "MOST_ENTRIES", 2)
    assert shop.gm.refused(shop.catalogue, text=page(PISTOL, CRANE, TIDES)) == (413, "catalogue_full")
    assert shop.names() == []


def test_stat_blocks_go_to_the_library_and_from_there_into_a_fight(shop):
    for _ in range(2):
        [key] = shop.gm.post(f"{shop.catalogue}foes/", text=HOUND)["foes"]
    assert shop.gm.page(f"{shop.campaign}library/foes/").count("<b>鐘樓獵犬") == 1
    shop.prepare()
    shop.step("add_foes", foe=key)
    [hound] = shop.gm.get(shop.fight)["order"]
    assert shop.gm.get(at(hound))["derived"]["defence"] == 6


def test_a_game_without_a_catalogue_has_no_such_pages(cast):
    assert [cast.gm.refused(f"{cast.campaign}{part}/", "get")[0] for part in ("catalogue", "film")] == [404, 404]


def test_a_secret_paste_of_an_open_entry_says_that_it_is_open(shop, stocked):
    assert [each["secret"] for each in shop.gm.post(shop.catalogue, text=PISTOL, secret=True)["entries"]] == [False]


def test_one_undo_takes_a_whole_pack_and_one_redo_brings_it_back(shop):
    pack = json.loads(shop.gm.request("get", f"{shop.catalogue}pack/").getvalue())
    pack["entries"] = [{"name": f"繩{number}", "kind": "item"} for number in range(1100)]
    shop.gm.upload(f"{shop.catalogue}pack/", json.dumps(pack).encode())
    undone = shop.undo()["revision"]
    assert shop.gm.get(shop.catalogue)["count"] == 0
    shop.undo(revision=undone)
    assert shop.gm.get(shop.catalogue)["count"] == 1100


def test_every_word_of_a_search_counts(shop):
    shop.paste("繩\n價格：5分\n效果：a b c d e f g h i j")
    assert shop.names("q=a b c d e f g h i j 沒有這個") == []


def open_every_page(shop, entry, buyer):
    for person in (shop.gm, shop.mei):
        person.get(f"{shop.catalogue}?buyer={buyer}")
        person.page(f"{shop.catalogue}?buyer={buyer}")
        person.page(at(buyer))
        assert person.page(f"{shop.catalogue}{entry}/?buyer={buyer}")


@pytest.mark.parametrize("times", [9, 5000])
def test_a_proposal_with_a_long_prerequisite_is_shown_whole(shop, times):
    requirement = "曾在燈塔守過一整夜，" * times
    [entry] = shop.mei.post(f"{shop.catalogue}proposals/", text=f"守燈\n價格：D+500\n前提：{requirement[:49_000]}")[
        "entries"
    ]
    open_every_page(shop, entry["id"], shop.make({}, shop.mei))
    assert requirement[:49_000] in shop.gm.page(f"{shop.catalogue}{entry['id']}/")


def test_an_entry_with_the_longest_names_can_be_shown_bought_and_edited(shop):
    name = "長" * 80
    tier = {
        "rank": "AA",
        "title": name,
        "price": "1",
        "requires": "前" * 600,
        "needs": {"strength": 1, "dexterity": 1},
        "grants": {"adjust": dict.fromkeys(("strength", "dexterity", "stamina", "resolve", "perception"), 99)},
        "weapons": [{"name": name, "damage": 9}],
        "armour": [{"name": name, "defence": 9}],
        "energies": [{"name": name, "first": "stamina"}],
        "powers": [{"name": name, "cost": 1, "pool": name, "effect": {"name": name}}],
    }
    [entry] = shop.gm.post(shop.catalogue, entry={"name": name, "kind": "technique", "tiers": [tier, tier]})["entries"]
    buyer = shop.make({"points": 2}, shop.mei, name)
    shop.mei.do(at(buyer), "buy_entry", entry=entry["id"])
    shop.gm.patch(f"{shop.catalogue}{entry['id']}/", name="短" * 80)
    open_every_page(shop, entry["id"], buyer)
    assert name in shop.mei.page(f"{at(buyer)}history/ledger/")
