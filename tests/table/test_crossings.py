"""Groups, maps, sounds, formulas, skills, offers and adventures, all in use at once."""

import json
import re

import pytest

from tests.campaigns.notifications.watching import deliver, notice_changes, subscribe, whisper
from tests.campaigns.transfer.test_people import join, match
from tests.cast import STATS, at
from tests.secret_stories.maps import lay_map
from tests.sounds import add_sound
from tests.swapping import normalised
from tests.table.adventures.exported import exported, files_in, moved, zip_of
from tests.table.adventures.test_arriving_secret import with_own_content
from tests.table.adventures.test_bringing import bring, by_name, take_out


@pytest.fixture
def tower(cast):
    """A prepared campaign. Mei's Scout and Jun's Guard stand in a hall, whose stairs lead to a crypt with two rats."""
    gm = cast.gm
    gm.patch(f"{cast.campaign}ruleset/", formulas={"HP": "50+VIT"}, skills={"locks": {"name": "Locks", "stat": "DEX"}})
    sheet = {"archetype": "scholar", "stats": STATS, "skills": {"locks": 2}}
    cast.scout, cast.guard = cast.make(sheet, cast.mei, "Scout"), cast.make(sheet, cast.jun, "Guard")
    cast.gun = cast.mei.do(at(cast.scout), "add_row", rows="weapons", template="revolver")["row"]
    gm.patch(f"{cast.campaign}ruleset/", weapons={"revolver": {"damage": "1d2"}})
    cast.brought = bring(cast, with_own_content(cast))

    hall_id, cast.hall = lay_map(cast, "Hall", cast.scout)
    crypt_id = gm.post(f"{cast.campaign}maps/", name="Crypt")["id"]
    cast.crypt, cast.stage, cast.drums = f"maps/{crypt_id}/", f"{cast.campaign}stage/", add_sound(cast, "Drums")
    gm.do(cast.crypt, "edit_map", music=cast.drums)
    cast.fight = f"encounters/{gm.do(cast.crypt, 'place_foes', foe='rat', count=2, cell=[6, 3])['encounter']}/"
    stairs = {"cell": [3, 4], "title": "Stairs", "leads_to": {"map": crypt_id, "cell": [3, 3]}}
    cast.stairs = gm.do(cast.hall, "add_pin", **stairs)["pin"]
    gm.do(cast.hall, "put", character=cast.guard, cell=[1, 1])
    gm.do(cast.stage, "show_map", map=hall_id)
    return cast


def go_down(cast, split=True):
    """The Scout takes the stairs, and has the first turn against the rats."""
    if split:
        cast.group = cast.gm.do(cast.campaign, "split", name="Below", characters=[cast.scout])["group"]
    cast.mei.do(cast.hall, "take_way_out", character=cast.scout, pin=cast.stairs)
    cast.step("start")
    cast.step("set_initiative", character=cast.scout, total=99)
    cast.declare_all()
    assert cast.gm.get(cast.fight)["active"] == cast.scout


def open_pages(cast, *people):
    for person in people:
        for page in ("", "table/", "log/", "characters/"):
            person.page(cast.campaign + page)
        for character in person.get(f"{cast.campaign}characters/")["results"]:
            assert person.browser.get(f"/{at(character['id'])}").status_code < 500


def hears(cast, person, sound):
    return person.request("get", f"{cast.campaign}sounds/{sound}/file/").status_code == 200


def test_a_split_on_a_map_leaves_no_trace_in_the_adventure_which_can_come_and_go_meanwhile(tower):
    prepared = exported(tower, "?title=Tower")
    go_down(tower)
    tower.gm.do(tower.stage, "play_sound", sound=tower.drums, once=True, group="rest")
    tower.gm.do(tower.hall, "door", door=0, open=True, group="rest")
    tower.gm.do(at(by_name(tower, "characters")["Widow"]["id"]), "expose", exposure="open", group=tower.group)
    tower.gm.do(at(tower.gm.get(tower.fight)["order"][-1]), "damage", amount=99)
    assert exported(tower, "?title=Tower") == prepared

    again = f"campaigns/{tower.gm.post(f'{tower.campaign}run-again/', name='Again')['campaign']}/"
    assert tower.gm.get(f"{again}groups/")["results"] == []
    assert (
        files_in(zip_of(tower.gm, again, "?title=Tower"))["adventure.json"]["maps"]
        == prepared["adventure.json"]["maps"]
    )

    second = bring(tower, zip_of(tower.gm, tower.campaign))
    assert take_out(tower, second) == {}
    tower.gm.post(f"{tower.campaign}adventures/{tower.brought['id']}/share/", part="characters")
    wren = by_name(tower, "characters", tower.jun)["Wren"]["id"]
    tower.jun.do(at(wren), "claim")
    assert take_out(tower, tower.brought).keys() >= {"Widow", "Wren"}
    assert "Widow" not in by_name(tower, "characters", tower.jun)
    tower.gm.do(tower.campaign, "rejoin", group=tower.group, share=True)
    assert "Monk archetypes theirs" in tower.jun.page(at(by_name(tower, "characters", tower.jun)["Widow"]["id"]))
    open_pages(tower, tower.gm, tower.mei, tower.jun)


def test_a_rewind_takes_back_a_groups_fight_and_an_update_and_leaves_a_new_formula(tower):
    go_down(tower)
    rules, updates = f"{tower.campaign}ruleset/", f"{at(tower.scout)}updates/"
    tower.gm.do(at(tower.scout), "damage", amount=30)
    hit = tower.revision
    tower.jun.do(tower.hall, "move", character=tower.guard, to=[2, 2])
    tower.gm.patch(rules, formulas={"HP": "VIT", "MOV": "1"}, skills={"locks": None})
    rewritten = tower.revision
    # The Guard's player still has the Scout as they parted, unhurt.
    assert (tower.hp(tower.scout), tower.jun.get(at(tower.scout))["derived"]["hp"]["current"]) == (0, 13)
    tower.mei.do(at(tower.scout), "take_update", row=tower.gun, entry="revolver")
    tower.step("end_turn", character=tower.scout)
    open_pages(tower, tower.gm, tower.mei, tower.jun)
    upstairs = tower.jun.get(f"{tower.hall}board/")["tokens"]

    tower.undo(revision=hit, rewind=True)
    assert (tower.hp(tower.scout), tower.gm.get(tower.fight)["active"]) == (13, tower.scout)
    assert len(tower.mei.get(updates)["results"]) == 1
    assert tower.jun.get(f"{tower.hall}board/")["tokens"] == upstairs
    step = {"type": "move", "character": tower.scout, "to": [3, 7]}
    assert tower.mei.refused(f"{tower.fight}commands/", **step) == (409, "no_way")
    tower.mei.do(at(tower.scout), "check", skill="locks")

    tower.undo(revision=rewritten)
    assert tower.hp(tower.scout) == 63
    tower.mei.post(f"{tower.fight}commands/", **step)
    assert not re.search("Crypt|[Rr]at\\b", " ".join(tower.said(tower.jun)))


@pytest.mark.parametrize("split", [False, True])
def test_a_member_is_removed_on_their_turn_and_another_player_takes_their_token(tower, push_service, split):
    phone = subscribe(push_service, tower.mei)
    go_down(tower, split)
    whisper(tower, tower.mei, "psst")
    notice_changes()
    assert hears(tower, tower.mei, tower.drums)
    tower.gm.call("delete", f"{tower.campaign}members/{tower.mei.user.id}/")
    removed = tower.revision
    tower.gm.do(tower.fight, "move", character=tower.scout, to=[3, 4])
    tower.gm.patch(f"{tower.campaign}ruleset/", weapons={"revolver": {"damage": "1d3"}})
    tower.undo(revision=removed + 1, rewind=True)
    tower.gm.do(tower.campaign, "call_check", skill="locks")
    deliver()
    assert phone.requests == []
    assert not hears(tower, tower.mei, tower.drums)
    for path in (f"{tower.crypt}board/", tower.fight, tower.stage, at(tower.scout), f"{tower.campaign}groups/"):
        assert tower.mei.refused(path, "get")[0] == 404
    open_pages(tower, tower.gm, tower.jun, tower.spectator)
    if split:
        assert tower.jun.refused(tower.fight, "get")[0] == 404
        assert "Crypt" not in tower.jun.page(f"{tower.campaign}table/") + tower.jun.page(f"{tower.campaign}log/")

    newcomer = join(tower.gm, tower.campaign, tower.outsider)
    tower.gm.do(at(tower.scout), "hand_over", user=newcomer.user.id)
    assert hears(tower, newcomer, tower.drums)
    assert "psst" not in " ".join(tower.said(newcomer))
    newcomer.do(at(tower.scout), "take_update", row=tower.gun, entry="revolver")
    newcomer.do(tower.fight, "move", character=tower.scout, to=[3, 4])
    newcomer.do(tower.fight, "end_turn", character=tower.scout)
    open_pages(tower, newcomer)


def all_in_play(person, campaign):
    """Returns what a person is given of the game, without the ids and the revisions, which a move changes."""
    replies = [person.get(f"{campaign}{part}/") for part in ("ruleset", "stage", "groups")]
    if replies[1]["map"]:
        replies.append(person.get(f"maps/{replies[1]['map']}/board/"))
    for fight in person.get(f"{campaign}encounters/")["results"]:
        replies.append(person.get(f"encounters/{fight['id']}/"))
    for character in person.get(f"{campaign}characters/")["results"]:
        replies.append(person.get(at(character["id"])))
        replies.append(person.request("get", f"{at(character['id'])}updates/").json())
    text = re.sub(r'"revision": \d+', "", json.dumps(replies, indent=1))
    return normalised(text).splitlines()


def test_a_campaign_moves_in_the_middle_of_everything_and_is_played_on(tower):
    go_down(tower)
    tower.mei.do(tower.campaign, "say", text="down-here")
    tower.gm.do(at(tower.scout), "damage", amount=5)
    gm, mei, jun = people = tower.gm, tower.mei, tower.jun
    before, prepared = [all_in_play(person, tower.campaign) for person in people], exported(tower, "?title=Tower")

    old, tower.campaign = tower.campaign, moved(gm, tower.campaign)
    gm.call("delete", old)
    gm.post(f"{old}erase/", force=True)
    for person in (mei, jun):
        match(gm, tower.campaign, person.user.username, join(gm, tower.campaign, person))
    for person, seen in zip(people, before, strict=True):
        assert all_in_play(person, tower.campaign) == seen
    assert exported(tower, "?title=Tower") == prepared
    assert ["down-here" in " ".join(tower.said(person)) for person in (mei, jun)] == [True, False]
    [drums] = gm.get(f"{tower.campaign}sounds/")["results"]
    assert [hears(tower, person, drums["id"]) for person in (mei, jun)] == [True, False]

    scout = by_name(tower, "characters")["Scout"]["id"]
    [offer] = mei.get(f"{at(scout)}updates/")["results"]
    mei.do(at(scout), "take_update", row=offer["row"], entry=offer["entry"], edition=offer["edition"])
    mei.do(at(scout), "check", skill="locks")
    [fight] = mei.get(f"{tower.campaign}encounters/")["results"]
    mei.do(f"encounters/{fight['id']}/", "move", character=scout, to=[3, 4])
    mei.do(f"encounters/{fight['id']}/", "end_turn", character=scout)
    tower.undo()
    [arrival] = gm.get(f"{tower.campaign}adventures/")["results"]
    gm.post(f"{tower.campaign}adventures/{arrival['id']}/share/", part="characters")
    assert "Monk archetypes hers" in jun.page(at(by_name(tower, "characters", jun)["Wren"]["id"]))
    [below] = [group for group in gm.get(f"{tower.campaign}groups/")["results"] if group["name"] == "Below"]
    gm.do(tower.campaign, "rejoin", group=below["id"], share=True)
    assert "down-here" in " ".join(tower.said(jun))
    assert "Widow" not in take_out(tower, arrival)
    open_pages(tower, *people)
