"""An adventure keeps its secrets, its places and its links on the way in and on the way out."""

import json
import re
from dataclasses import replace

import pytest

from campaigns.models import Sound
from core.models import Record
from table.adventures import demos
from tests.cast import STATS, Cast, at
from tests.table.adventures.exported import exported, head, moved, zip_of
from tests.table.adventures.test_arriving_secret import keys_as_written, rules_of, with_own_content
from tests.table.adventures.test_bringing import HEAD, adventure, bring, by_name, take_out, zipped
from tests.table.adventures.test_evenings import begin
from tests.table.adventures.test_exporting import room
from tests.table.adventures.test_taking_out import write_page


def start_from(cast, file, share):
    upload = cast.gm.upload("adventure-uploads/", file).json()["upload"]
    brought = cast.gm.post(f"adventure-uploads/{upload}/", share=share)
    cast.campaign = f"campaigns/{brought['campaign']}/"
    return brought


def invite_mei(cast):
    code = cast.gm.post(f"{cast.campaign}invites/")["code"]
    cast.mei.post(f"invites/{code}/accept/")


def share(cast, brought, part):
    cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part=part)


@pytest.mark.parametrize(
    ("system", "section"), [("alpha", "archetypes"), ("arcana", "races"), ("infinity", "conditions")]
)
def test_a_new_campaign_publishes_only_the_entries_that_its_offered_characters_need(db, system, section):
    cast = Cast(system)
    before = rules_of(cast, cast.mei)
    brought = start_from(cast, with_own_content(cast), ["characters"])
    invite_mei(cast)
    assert keys_as_written(cast, cast.mei, section) - before[section].keys() == {"hers"}
    assert "theirs" not in json.dumps(rules_of(cast, cast.mei))
    cast.gm.page(at(by_name(cast, "characters")["Widow"]["id"]))
    share(cast, brought, "library")
    assert keys_as_written(cast, cast.mei, section) - before[section].keys() == {"hers", "theirs"}


def test_a_new_campaign_takes_the_options_and_a_library_that_replaces_the_games(cast):
    stances = rules_of(cast, cast.gm)["stances"]
    replaced = dict.fromkeys(stances) | {"odd": stances["steady"] | {"name": "Odd"}}
    start_from(cast, adventure(house_rules=HEAD["house_rules"] | {"stances": replaced, "allies_swap_freely": True}), [])
    rules = rules_of(cast, cast.gm)
    assert (list(rules["stances"]), rules["allies_swap_freely"]) == (["odd"], True)
    assert "bucket" not in rules["items"]


def test_a_demo_keeps_its_library_secret(cast, monkeypatch):
    evening_of = demos.evening_of

    def with_a_secret(game, language):
        evening = evening_of(game, language)
        return replace(evening, head=evening.head.but(house_rules={"items": {"stake": {"name": "Stake"}}}))

    monkeypatch.setattr(demos, "evening_of", with_a_secret)
    begin(cast)
    invite_mei(cast)
    assert "stake" not in rules_of(cast, cast.mei)["items"]


def with_places():
    tokens = {"leech": {"cell": [2, 2]}, "wren": {"cell": [7, 7]}}
    fighters = [{"character": "wren", "side": "party"}, {"character": "leech"}]
    return adventure(
        scenes=[HEAD["scenes"][0] | {"cast": ["widow", "wren"]}],
        maps=[HEAD["maps"][0] | {"tokens": tokens}],
        encounters=[HEAD["encounters"][0] | {"combatants": fighters}],
    )


def places_of_wren(cast):
    """Returns whether an export has Wren in its scene and in its fight, and her token."""
    saved = head(cast)
    fighters = [fighter["character"] for fighter in saved["encounters"][0].get("combatants", ())]
    return "wren" in saved["scenes"][0].get("cast", ()), "wren" in fighters, saved["maps"][0]["tokens"].get("wren")


def test_prepared_places_are_exported_before_and_after_the_offer(cast):
    brought = bring(cast, with_places())
    assert places_of_wren(cast) == (True, True, {"cell": [7, 7]})
    before = exported(cast)
    share(cast, brought, "characters")
    assert exported(cast) == before
    wren = by_name(cast, "characters")["Wren"]["id"]
    cast.mei.do(at(wren), "claim")
    cast.gm.do(f"maps/{by_name(cast, 'maps')['Cellar']['id']}/", "put", character=wren, cell=[4, 4])
    assert exported(cast) == before
    cast.campaign = moved(cast.gm, cast.campaign)
    assert exported(cast) == before
    start_from(cast, zip_of(cast.gm, cast.campaign), ["characters"])
    assert places_of_wren(cast) == (True, True, {"cell": [7, 7]})


def test_the_places_that_a_gm_gives_an_unclaimed_character_are_exported(cast):
    wren = cast.hero(name="Wren")
    cast.gm.do(at(wren), "hand_over")
    cast.gm.post(f"{cast.campaign}scenes/", title="Inn", cast=[wren])
    cast.gm.post("encounters/", campaign=cast.id, name="Brawl", with_party=True)
    _map_id, crypt = room(cast)
    cast.gm.do(crypt, "put", character=wren, cell=[3, 3])
    assert places_of_wren(cast) == (True, True, {"cell": [3, 3]})


@pytest.mark.parametrize(("obstacle", "cells"), [("foe", [[6, 7], [7, 6]]), ("edge", [[5, 5]])])
def test_an_offered_character_whose_cell_is_gone_takes_the_nearest(cast, obstacle, cells):
    brought = bring(cast, with_places())
    cellar = f"maps/{by_name(cast, 'maps')['Cellar']['id']}/"
    if obstacle == "foe":
        cast.gm.do(cellar, "place_foes", foe="hound", count=1, cell=[7, 7])
    else:
        board = Record.objects.get(kind="board")
        board.state = json.dumps(json.loads(board.state) | {"width": 6, "height": 6})
        board.stamp += 1
        board.save()
    share(cast, brought, "characters")
    tokens = json.loads(Record.objects.get(kind="placement").state)["tokens"]
    assert tokens[by_name(cast, "characters")["Wren"]["id"]]["cell"] in cells


def test_a_character_who_is_offered_on_arrival_shares_no_cell(cast):
    tokens = {"wren": {"cell": [0, 0]}, "leech": {"cell": [0, 0]}}
    start_from(cast, adventure(maps=[HEAD["maps"][0] | {"tokens": tokens}]), ["characters"])
    tokens = json.loads(Record.objects.get(kind="placement").state)["tokens"]
    assert tokens[by_name(cast, "characters")["Wren"]["id"]]["cell"] in ([0, 1], [1, 0])


def test_an_offer_after_the_map_was_shown_changes_no_export(cast):
    brought = bring(cast, with_places())
    before = exported(cast)
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=by_name(cast, "maps")["Cellar"]["id"])
    share(cast, brought, "characters")
    assert exported(cast) == before


def test_running_again_tells_its_warnings_to_a_retry_and_in_a_dialog(cast):
    begin(cast)
    Record.objects.filter(kind="scene").delete()
    path, body, key = f"{cast.campaign}run-again/", {"name": "Second"}, {"Idempotency-Key": "k"}
    first = cast.gm.request("post", path, body, **key).json()
    assert first["warnings"]
    assert cast.gm.request("post", path, body, **key).json() == first

    reply = cast.gm.browser.post(f"/{path}", body, headers={"HX-Request": "true"})
    assert reply.headers.get("HX-Retarget") == "#dialog-body"
    assert "Cinder" in reply.content.decode()


@pytest.mark.parametrize("name", ["Widow", "Crypt", "Leech"])
def test_what_the_gms_own_page_links_to_stays(cast, name):
    brought = bring(cast)
    write_page(cast, f"See [[{name.lower()}]].")
    assert take_out(cast, brought, force=True).get(name) == "in_use"
    assert ("leech" in rules_of(cast, cast.gm)["foes"]) == (name == "Leech")


def test_a_renamed_sound_stays(cast):
    brought = bring(cast)
    cast.gm.patch(f"{cast.campaign}sounds/{Sound.objects.get().id}/", name="Drizzle")
    cast.gm.patch(f"pages/{by_name(cast, 'pages')['Chapter']['id']}/", body="Silence.")
    assert take_out(cast, brought, force=True) == {"Drizzle": "in_use"}
    assert Sound.objects.get().name == "Drizzle"


def test_a_link_leads_to_an_npc_who_was_renamed_in_play(cast):
    stranger = cast.foe("Stranger")
    cast.start(cast.hero(cast.mei), stranger)
    cast.gm.do(at(stranger), "edit", name="Widow")
    write_page(cast, "Ask [[Widow]], or [[widow|her]].")
    cast.gm.post(f"{cast.campaign}scenes/", title="Inn", text="[[Widow]] waits.")
    files = exported(cast)
    assert files["adventure.json"]["characters"][0]["name"] == "Stranger"
    assert "Ask [[Stranger]], or [[Stranger|her]]." in files["pages/Mine.md"]
    assert files["adventure.json"]["scenes"][0]["text"] == "[[Stranger]] waits."


@pytest.mark.parametrize("system", ["alpha", "arcana", "infinity"])
def test_a_new_campaigns_secret_entries_get_keys_that_nobody_can_guess_and_a_second_copy_finds_them(db, system):
    cast = Cast(system)
    file = with_own_content(cast)
    start_from(cast, file, [])
    withheld = rules_of(cast, cast.gm)["withheld"]
    section = {"alpha": "archetypes", "arcana": "races", "infinity": "conditions"}[system]
    [key] = [key for key in withheld[section] if key.startswith("theirs--")]
    assert key in json.dumps(cast.gm.get(at(by_name(cast, "characters")["Widow"]["id"]))["sheet"])
    bring(cast, file)
    assert rules_of(cast, cast.gm)["withheld"] == withheld


MONK = {"stats": STATS, "archetype": "monk", "skills": {"hex": 2}}
NAMING_EACH_OTHER = {
    "alpha": {
        "skills": {"hex": {"name": "Hex", "stat": "MND"}},
        "archetypes": {"monk": {"name": "Monk", "skills": {"hex": 1}}},
        "foes": {"abbot": {"name": "Abbot", "sheet": MONK}},
    },
    "arcana": {
        "traits": {"aura": {"name": "Aura"}},
        "skills": {"hex": {"name": "Hex", "trait": "aura"}},
        "races": {"monk": {"name": "Monk", "traits": {"aura": 2}}},
    },
}
SHEETS = {
    "alpha": MONK,
    "arcana": {"race": "monk", "skills": {"hex": 2}},
    "infinity": {"conditions": [{"kind": "hex", "name": "Hex", "points": 1}]},
}


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize("system", SHEETS)
def test_all_that_names_a_secret_entry_follows_its_new_key(db, system, is_new):
    cast = Cast(system)
    characters = [{"id": "og", "name": "Og", "sheet": SHEETS[system]}]
    rules = NAMING_EACH_OTHER.get(system)
    if system == "infinity":
        rules = {"conditions": {"hex": rules_of(cast, cast.gm)["conditions"]["fear"] | {"name": "Hex"}}}
    contents = {"format": 1, "system": system, "title": "Hills", "house_rules": rules, "characters": characters}
    file = zipped({"adventure.json": json.dumps(contents)})
    brought = start_from(cast, file, []) if is_new else bring(cast, file)
    og = at(by_name(cast, "characters")["Og"]["id"])
    assert "Hex" in cast.gm.page(og)
    share(cast, brought, "library")
    assert not re.search('"(hex|monk|aura)"', json.dumps([rules_of(cast, cast.gm), cast.gm.get(og)]))
