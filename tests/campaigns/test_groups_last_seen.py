"""Each group of a split party is shown the others' characters, and the NPCs that are elsewhere, as it last saw them."""

import pytest

from tests.cast import Cast, at
from tests.combat.test_groups_apart import Tower, knows, listed
from tests.pictures import picture
from tests.swapping import played_both_ways, tries


def split(cast, *characters):
    return cast.gm.do(cast.campaign, "split", name="Cellar", characters=list(characters))["group"]


def known_npc(cast, name="Warden"):
    npc = cast.foe(name)
    cast.gm.do(at(npc), "expose", exposure="open")
    return npc


def put_in_the_bin(cast, character):
    cast.gm.post(f"{cast.campaign}bin/", kind="character", id=character)


def party_of(cast, person):
    return [each["name"] for each in person.get(f"{cast.campaign}characters/")["results"] if not each["npc"]]


def who_is_archived(cast, hero, other, secret):
    """The tellings archive, restore and delete different characters, so that they take as many steps."""
    npcs = [known_npc(cast, name) for name in ("Warden", "Cook")]
    retired = [cast.hero(cast.jun, name) for name in ("Old", "Older")]
    second = cast.hero(cast.jun, "Second")
    for character in retired:
        cast.gm.do(at(character), "archive")
    group = split(cast, other, second)

    dead = [other, second][secret]
    cast.gm.do(at(dead), "archive")
    put_in_the_bin(cast, dead)
    cast.gm.do(at(npcs[secret]), "archive", group=group)
    cast.jun.do(at(retired[secret]), "archive", archived=False)
    put_in_the_bin(cast, retired[1 - secret])
    for opponent in (other, retired[0]):
        tries(cast, "mei", f"{at(hero)}odds/", type="check", stat="PHY", opponent=opponent)
    tries(cast, "mei", f"{at(hero)}odds/", type="check", stat="PHY", opponent=npcs[0])
    return [npcs[0], retired[0]]


def names_faces_texts_and_newcomers(cast, hero, other, secret):
    word = ["butler", "priest"][secret]
    npc = known_npc(cast)
    cast.jun.patch(at(other), background="A sailor")
    cast.gm.post(f"{cast.campaign}pages/", title="Who", body="[[butler]] [[priest]] [[乙]]", visibility="table")
    group = split(cast, other)

    cast.jun.patch(at(other), name=word, background=word, metadata={"is": word})
    cast.jun.do(at(other), "set_look", colour=["teal", None][secret])
    cast.jun.upload(f"{at(other)}portrait/", picture((9, 9 + secret)))
    cast.gm.do(at(other), "expose", exposure=["open", "hidden"][secret], group=group)
    cast.gm.patch(f"{at(npc)}?group={group}", name=word, background=word)
    cast.gm.do(at(npc), "set_look", colour=["teal", None][secret], group=group)
    made = cast.hero(cast.jun, word)
    file = cast.jun.request("get", f"{at(made)}export/json/").content
    assert cast.jun.upload(f"{cast.campaign}imports/", file).status_code < 300
    tries(cast, "mei", f"{at(other)}commands/", type="damage", amount=1)
    tries(cast, "mei", f"{at(hero)}odds/", type="check", stat="PHY", opponent=made)
    return [npc, made]


def effects_that_time_ends(cast, hero, other, secret):
    npc = known_npc(cast)
    group = split(cast, other)
    for minutes, audience in ((60, "all"), (120, "rest")):
        for character in (other, npc):
            until = {"minutes": 10 + 900 * secret}
            cast.gm.do(at(character), "add_effect", name=["butler", "priest"][secret], until=until, group=group)
        cast.gm.do(f"{cast.campaign}clock/", "advance", minutes=minutes, group=audience)
    return [npc]


@pytest.mark.parametrize("story", [who_is_archived, names_faces_texts_and_newcomers, effects_that_time_ends])
def test_changing_a_character_in_one_group_changes_no_byte_for_the_other(db, monkeypatch, story):
    assert played_both_ways(monkeypatch, "alpha", [story], ["mei"])["mei"][:3] == []


def test_a_group_learns_what_became_of_the_others_when_they_rejoin(cast):
    cast.hero(cast.mei, "Guard")
    scout, mule = cast.hero(cast.jun, "Scout"), cast.hero(cast.jun, "Mule")
    group = split(cast, scout, mule)
    cast.jun.patch(at(scout), name="Spy", background="Turned")
    cast.jun.do(at(mule), "archive")
    put_in_the_bin(cast, mule)
    newcomer = cast.hero(cast.jun, "Newcomer")

    def known_by(person):
        return party_of(cast, person), person.get(at(scout))["background"]

    before, after = (["Guard", "Scout", "Mule"], ""), (["Guard", "Spy", "Newcomer"], "Turned")
    assert [known_by(person) for person in (cast.mei, cast.jun, cast.gm)] == [before, after, after]
    assert not knows(cast.mei, at(newcomer))
    assert "Spy" not in cast.gm.page(f"{cast.campaign}screen/")
    assert cast.gm.refused(f"{cast.campaign}bin/erase/", kind="character", id=mule) == (409, "still_remembered")

    copy = cast.gm.upload("campaigns/import/", cast.gm.request("get", f"{cast.campaign}export/").getvalue()).json()
    cast.gm.do(cast.campaign, "rejoin", group=group)
    assert known_by(cast.mei) == after
    cast.undo()
    assert known_by(cast.mei) == before

    copy_path = f"campaigns/{copy['id']}/"
    cast.mei.post(f"invites/{cast.gm.post(f'{copy_path}invites/', role='player')['code']}/accept/")
    copied = cast.mei.get(f"{copy_path}characters/")["results"][1]
    assert (copied["name"], cast.mei.get(at(copied["id"]))["background"]) == ("Scout", "")


def test_a_player_in_two_groups_does_not_give_away_one_character_to_those_with_the_other(cast):
    cast.hero(cast.mei, "Guard")
    cast.hero(cast.jun, "Porter")
    scout = cast.hero(cast.jun, "Scout")
    split(cast, scout)
    cast.jun.patch(at(scout), name="Spy")
    members = f"{cast.campaign}members/?group=rest"
    assert ["Spy" in person.page(members) for person in (cast.mei, cast.jun)] == [False, True]


def test_a_group_that_comes_to_where_someone_stood_sees_that_they_are_gone(cast):
    tower = Tower(cast)
    npc = known_npc(cast)
    tower.do("put", character=npc, cell=[6, 4])
    cast.gm.do(at(npc), "archive", group=tower.group)
    assert [listed(cast, person) for person in (cast.mei, cast.jun)] == [["Warden"], []]
    tower.do("door", cast.mei, character=tower.hero, door=0)
    assert (listed(cast, cast.mei), npc in tower.board(cast.mei)["tokens"]) == ([], False)


@pytest.mark.parametrize("meeting", ["share", "keep_quiet", "one_fight"])
def test_foes_that_two_groups_gave_one_number_are_told_apart_when_they_meet(cast, meeting):
    tower = Tower(cast)
    theirs = tower.do("place_foes", foe="rat", cell=[7, 1], group=tower.group)
    tower.do("place_foes", foe="rat", cell=[1, 1], group="rest")
    [name] = listed(cast, cast.mei)
    assert listed(cast, cast.jun) == [name]
    if meeting == "one_fight":
        cast.fight = f"encounters/{theirs['encounter']}/"
        cast.step("start")
        cast.step("join", character=tower.hero, side="party")
    else:
        tower.rejoin(share=meeting == "share")
    for person in (cast.mei, cast.jun):
        names = listed(cast, person)
        assert len(set(names)) == len(names)
    assert len(listed(cast, cast.mei)) == 2


def what_is_bought(cast, hero, other, secret):
    catalogue = f"{cast.campaign}catalogue/"
    for name in ("Rope", "Lamp"):
        cast.gm.post(catalogue, text=f"{name}\n價格：0分")
    entry = cast.gm.get(catalogue)["results"][secret]["id"]
    split(cast, other)
    cast.gm.do(at(other), "buy_entry", entry=entry, force=True)
    return []


def missions_given_and_done(cast, hero, other, secret):
    film = f"{cast.campaign}film/"
    cast.gm.do(film, "begin_film", title="Fog")
    common = [cast.gm.do(film, "add_mission", name=name, reward="100")["mission"] for name in ("Live", "Flee")]
    group = split(cast, other)
    cast.gm.do(film, "add_mission", name=["butler", "priest"][secret], reward="50", group=group)
    cast.gm.do(film, "edit_mission", mission=common[secret], done=True, group=group)
    return []


def test_one_groups_missions_and_purchases_change_no_byte_for_the_other(db, monkeypatch):
    stories = [what_is_bought, missions_given_and_done]
    assert played_both_ways(monkeypatch, "infinity", stories, ["mei"])["mei"][:3] == []


def test_what_any_group_has_done_is_paid_for_and_can_be_reopened_for_all(db):
    cast = Cast("infinity")
    film = f"{cast.campaign}film/"
    missions_given_and_done(cast, cast.hero(cast.mei), cast.hero(cast.jun), 0)

    def done_for(person):
        return [mission["done"] for mission in person.get(film)["missions"]]

    assert [done_for(cast.mei), done_for(cast.jun)] == [[False, False], [True, False, False]]
    cast.gm.do(film, "edit_mission", mission=cast.gm.get(film)["missions"][0]["id"], done=False)
    assert done_for(cast.jun) == [False] * 3
    cast.undo()
    cast.gm.do(film, "return_home")
    assert done_for(cast.mei) == done_for(cast.jun) == [True, False, False]


def test_the_route_is_never_changed_as_if_for_one_group(cast):
    route = f"{cast.campaign}route/"
    place = cast.gm.do(route, "add_place", name="Camp", x=1, y=1)["place"]
    group = split(cast, cast.hero(cast.jun))
    refusal = cast.gm.refused(f"{route}commands/", type="remove_place", place=place, group=group)
    assert refusal == (409, "common_to_all_groups")
    cast.gm.post(f"{route}commands/?group={group}", type="add_supply", name="Water", amount=1, every=60, per="person")
    assert cast.said(cast.mei)[-1] == cast.said(cast.jun)[-1]
