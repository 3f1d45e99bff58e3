"""Each group of a split party has its own fog, fight, cards and acquaintances, which are pooled if they share."""

import pytest
from django.urls import reverse

from core.live import relay
from tests.cast import Cast, at
from tests.combat.board.maps import ROOM
from tests.pictures import picture

LEFT, RIGHT, FAR = (1, 1), (7, 1), (10, 1)


class Tower:
    """Three rooms in a row with shut doors between. Mei's hero is in the left one, and Jun's in the middle one."""

    def __init__(self, cast, with_picture=False):
        self.cast = cast
        self.hero, self.scout = cast.hero(cast.mei, "甲"), cast.hero(cast.jun, "乙")
        self.id = cast.gm.post(f"{cast.campaign}maps/", name="Tower")["id"]
        self.path = f"maps/{self.id}/"
        if with_picture:
            cast.gm.upload(f"{self.path}board/", picture((240, 160)))
            self.do("align_board", across=12)
        self.do("set_board", **ROOM)
        self.do("draw_wall", line=[8, 0, 8, 8])
        self.do("draw_door", line=[8, 4, 8, 5])
        self.do("put", character=self.hero, cell=[4, 4])
        self.do("put", character=self.scout, cell=[7, 4])
        cast.gm.do(f"{cast.campaign}stage/", "show_map", map=self.id)
        self.group = cast.gm.do(cast.campaign, "split", name="斥候", characters=[self.scout])["group"]

    def do(self, command, by=None, **fields):
        return (by or self.cast.gm).do(self.path, command, **fields)

    def board(self, person):
        return person.get(f"{self.path}board/")

    def has(self, person, cell, which="known"):
        return any(y == cell[1] and first <= cell[0] <= last for y, first, last in self.board(person)[which])

    def far_door(self, is_open=True):
        self.do("door", self.cast.jun, character=self.scout, line=[8, 4, 8, 5], open=is_open, walk=True)

    def rejoin(self, **fields):
        self.cast.gm.do(self.cast.campaign, "rejoin", group=self.group, **fields)


@pytest.fixture
def tower(cast):
    return Tower(cast)


def knows(person, path):
    return person.request("get", path).status_code == 200


def health(person, character):
    return person.get(at(character))["derived"]["hp"]["current"]


def test_each_group_keeps_what_was_seen_together_and_sees_on_by_itself(cast, tower):
    assert [tower.has(cast.mei, RIGHT), tower.has(cast.mei, RIGHT, "in_sight")] == [True, False]
    assert [tower.has(cast.jun, LEFT), tower.has(cast.jun, LEFT, "in_sight")] == [True, False]
    tower.far_door()
    assert [tower.has(person, (10, 4)) for person in (cast.mei, cast.jun)] == [False, True]
    assert list(tower.board(cast.mei)["tokens"]) == [tower.hero]
    assert [door["open"] for door in tower.board(cast.mei)["doors"]] == [False, False]

    tower.do("door", cast.mei, character=tower.hero, door=0)
    assert set(tower.board(cast.mei)["tokens"]) == {tower.hero, tower.scout}
    assert [door["open"] for door in tower.board(cast.mei)["doors"]] == [True, True]


@pytest.mark.parametrize("share", [False, True])
def test_what_a_group_explored_is_pooled_only_if_it_is_shared(cast, tower, share):
    tower.far_door()
    tower.do("move", cast.jun, character=tower.scout, to=[9, 4])
    tower.do("move", cast.jun, character=tower.scout, to=[7, 4])
    tower.far_door(is_open=False)
    before = cast.state()
    tower.rejoin(share=share)
    assert [tower.has(person, FAR) for person in (cast.mei, cast.spectator, cast.jun)] == [share, share, True]
    assert '"apart"' not in "".join(cast.state().values())
    cast.undo()
    assert cast.state() == before


def test_a_new_group_knows_what_the_one_that_it_comes_from_does(cast, tower):
    tower.far_door()
    tower.far_door(is_open=False)
    cast.gm.do(cast.campaign, "split", name="又一組", characters=[tower.scout])
    assert [tower.has(person, (10, 4)) for person in (cast.mei, cast.jun)] == [False, True]


def test_a_foe_is_revealed_to_each_group_as_it_sees_it(cast, tower):
    rat = tower.do("place_foes", foe="rat", cell=[10, 4])["characters"][0]
    lurker = cast.foe("Lurker")
    tower.do("put", character=lurker, cell=[6, 0])
    tower.far_door()
    assert [knows(person, at(rat)) for person in (cast.mei, cast.jun)] == [False, True]
    assert [knows(person, at(lurker)) for person in (cast.mei, cast.jun)] == [False, True]

    tower.do("move", cast.jun, character=tower.scout, to=[7, 7])
    tower.do("door", cast.mei, character=tower.hero, door=0)
    assert knows(cast.mei, at(rat))
    assert tower.do("move", cast.mei, character=tower.hero, to=[7, 2])["stopped"] == "foe"
    assert [sum("Lurker" in line for line in cast.said(person)) for person in (cast.mei, cast.jun)] == [1, 1]

    stranger = cast.foe("Stranger")
    cast.gm.do(at(stranger), "expose", exposure="seen", group=tower.group)
    assert not knows(cast.mei, at(stranger))
    tower.rejoin()
    assert [knows(cast.mei, at(each)) for each in (rat, lurker, stranger)] == [True, True, False]


def listed(cast, person):
    return [each["name"] for each in person.get(f"{cast.campaign}characters/")["results"] if each["npc"]]


def test_whom_a_group_met_stays_with_its_players_until_the_others_meet_them(cast, tower):
    npc = cast.foe("Warden")
    cast.gm.do(at(npc), "expose", exposure="open", group=tower.group)
    unhurt = cast.hp(npc)
    tower.rejoin(share=True)
    assert listed(cast, cast.mei) == ["Warden"]
    cast.undo()
    tower.rejoin()
    cast.gm.do(at(npc), "edit", name="Ghost")
    cast.gm.do(at(npc), "damage", amount=2)
    assert [listed(cast, person) for person in (cast.mei, cast.spectator, cast.jun)] == [[], [], ["Warden"]]
    for page in (f"{cast.campaign}characters/", f"{cast.campaign}search/?q=ard"):
        assert ["Warden" in person.page(page) for person in (cast.mei, cast.jun)] == [False, True]
    assert "Ghost" not in cast.jun.page(at(npc))
    assert health(cast.jun, npc) == unhurt

    group = cast.gm.do(cast.campaign, "split", name="又一組", characters=[tower.hero])["group"]
    cast.gm.do(at(npc), "expose", exposure="seen", group=group)
    assert (health(cast.jun, npc), listed(cast, cast.mei)) == (unhurt, ["Ghost"])
    cast.gm.do(cast.campaign, "rejoin", group=group)
    cast.start(tower.hero, tower.scout, npc)
    assert [listed(cast, person) for person in (cast.mei, cast.spectator, cast.jun)] == [["Ghost"]] * 2 + [["Warden"]]
    assert health(cast.jun, npc) == unhurt - 2


def test_those_who_come_back_meet_whoever_is_in_the_scene_or_the_fight(cast, tower):
    host, foe, gone = cast.foe("Host"), cast.foe("Foe"), cast.foe("Gone")
    for npc in (gone, host):
        scene = cast.gm.post(f"{cast.campaign}scenes/", title="Hall", cast=[npc])["id"]
        cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene, group="rest")
    cast.start(tower.scout, foe)
    tower.rejoin()
    assert [listed(cast, person) for person in (cast.mei, cast.jun)] == [["Host", "Foe", "Gone"], ["Host", "Foe"]]


def test_a_foe_that_one_group_saw_on_a_map_is_revealed_when_the_party_sees_it(cast, tower):
    rat = tower.do("place_foes", foe="rat", cell=[10, 4])["characters"][0]
    tower.far_door()
    tower.far_door(is_open=False)
    tower.rejoin()
    assert [knows(person, at(rat)) for person in (cast.mei, cast.jun)] == [False, True]
    tower.far_door()
    assert rat in tower.board(cast.mei)["tokens"]


def test_wiped_fog_and_a_sprung_trap_are_not_told_of_by_rejoining(cast, tower):
    tower.do("add_pin", cell=[6, 1], title="Pit", trap=True)
    tower.do("move", cast.jun, character=tower.scout, to=[6, 1])
    tower.far_door()
    tower.do("move", cast.jun, character=tower.scout, to=[9, 4])
    tower.far_door(is_open=False)
    tower.do("paint", layer="fog", cell=FAR)
    tower.do("paint", layer="fog", cell=FAR, on=False, group=tower.group)
    tower.rejoin()
    assert [tower.has(person, FAR) for person in (cast.mei, cast.jun)] == [False, True]
    assert tower.board(cast.mei)["pins"] == []
    tower.do("paint", layer="fog", cell=FAR)
    assert not tower.has(cast.jun, FAR)


def test_someone_who_moves_to_another_group_keeps_what_they_knew(cast, tower):
    npc = cast.foe("Warden")
    cast.gm.do(at(npc), "expose", exposure="seen", group=tower.group)
    tower.far_door()
    tower.far_door(is_open=False)
    cast.gm.do(cast.campaign, "regroup", group="rest", characters=[tower.scout])
    assert [knows(person, at(npc)) for person in (cast.mei, cast.jun)] == [False, True]
    assert [tower.has(person, (10, 4)) for person in (cast.mei, cast.jun)] == [False, True]


def test_a_ping_reaches_only_the_group_that_it_is_made_in(cast, tower, monkeypatch):
    signals = []
    monkeypatch.setattr(relay, "pass_on", lambda _campaign, signal: signals.append(signal.readers))
    pings = [(cast.jun, ""), (cast.jun, "?group=rest"), (cast.gm, f"?group={tower.group}"), (cast.mei, "")]
    for person, query in [*pings, (cast.gm, "")]:
        person.post(f"{tower.path}board/ping/{query}", cell=[1, 1])
    the_rest = tuple(sorted([cast.mei.user.id, cast.spectator.user.id]))
    assert signals == [(cast.jun.user.id,)] * 3 + [the_rest, None]


def test_the_foes_of_a_fight_that_was_not_told_of_stay_with_those_who_fought(cast, tower):
    foe = cast.foe("Lurker")
    cast.start(tower.scout, foe)
    cast.step("finish")
    cast.step("close")
    tower.rejoin()
    assert [knows(person, at(foe)) for person in (cast.mei, cast.jun)] == [False, True]
    assert "Lurker" in str(cast.jun.get(cast.fight))
    assert "Lurker" in cast.jun.page(cast.fight)


def test_a_trap_that_one_group_sprang_is_harmless_to_the_other_and_known_once_seen(cast, tower):
    tower.do("add_pin", cell=[6, 1], title="Pit", trap=True)
    assert tower.do("move", cast.jun, character=tower.scout, to=[6, 1])["stopped"] == "trap"
    tower.do("move", cast.jun, character=tower.scout, to=[7, 7])
    assert [len(tower.board(person)["pins"]) for person in (cast.mei, cast.jun)] == [0, 1]
    tower.do("door", cast.mei, character=tower.hero, door=0)
    assert tower.do("move", cast.mei, character=tower.hero, to=[6, 1])["stopped"] is None
    assert [pin["sprung"] for pin in tower.board(cast.mei)["pins"]] == [True]


def test_followers_the_hold_and_wiped_fog_are_one_groups(cast, tower):
    tower.do("follow", cast.jun, character=tower.scout)
    tower.do("door", cast.mei, character=tower.hero, door=0)
    assert tower.do("move", cast.mei, character=tower.hero, to=[3, 4], lead=True)["followers"] == {}
    tower.do("hold", group=tower.group)
    tower.do("paint", layer="fog", cell=FAR, on=False, group=tower.group)
    assert [tower.board(person)["held"] for person in (cast.mei, cast.jun)] == [False, True]
    assert [tower.has(person, FAR) for person in (cast.mei, cast.jun)] == [False, True]
    tower.do("hold", held=False)
    tower.do("forget")
    assert [tower.board(cast.jun)["held"], tower.has(cast.jun, FAR)] == [False, False]


def test_two_groups_fight_their_own_fights_on_one_map(cast, tower):
    fights = []
    for cell, person in (([7, 1], cast.jun), ([1, 1], cast.mei)):
        tower.do("move", cast.mei, character=tower.hero, to=[4, 3 + len(fights)])
        cast.fight = f"encounters/{tower.do('place_foes', foe='rat', cell=cell)['encounter']}/"
        cast.step("start")
        cast.declare_all()
        assert len(person.get(cast.fight)["order"]) == 2
        fights.append(cast.fight)
    assert [knows(person, fight) for person in (cast.jun, cast.mei) for fight in fights] == [True, False, False, True]
    for group, shown, other in ((tower.group, *fights), ("rest", *reversed(fights))):
        regions = cast.gm.page(f"{cast.campaign}live/table_page/?as=gm&poll&group={group}")
        assert (f"{shown}do/" in regions, f"{other}do/" in regions) == (True, False)
    assert not cast.gm.get(fights[0])["secret"]


def test_someone_who_joins_another_groups_fight_brings_their_group_into_it(cast, tower):
    foe = cast.foe("Lurker")
    cast.start(tower.scout, foe)
    assert not knows(cast.mei, cast.fight)
    cast.step("join", character=tower.hero, side="party")
    assert set(cast.mei.get(cast.fight)["order"]) == {tower.hero, tower.scout, foe}
    cast.gm.do(at(tower.scout), "damage", amount=2)
    assert health(cast.mei, tower.scout) == cast.hp(tower.scout)
    assert "乙 takes 2 damage" in cast.said(cast.mei)


@pytest.mark.parametrize("share", [False, True])
def test_a_fight_that_is_over_is_told_of_only_if_the_groups_share(cast, tower, share):
    cast.prepare(group=tower.group)
    assert [knows(person, cast.fight) for person in (cast.mei, cast.jun)] == [False, True]
    cast.step("set_board", **ROOM)
    board = next(row["id"] for row in cast.jun.get(f"{cast.campaign}maps/")["results"] if not row["lasting"])
    cast.step("finish")
    cast.step("close")
    tower.rejoin(share=share)
    for path in (cast.fight, f"maps/{board}/board/"):
        assert [knows(person, path) for person in (cast.mei, cast.jun)] == [share, True]


def test_a_name_that_one_group_learns_is_its_own_until_it_shares(cast, tower):
    npc = cast.foe("Stranger")
    cast.gm.do(at(npc), "expose", exposure="seen")
    cast.gm.do(at(npc), "edit", name="Duke", group=tower.group)
    cast.gm.do(at(npc), "damage", amount=1, group="rest")
    assert [person.get(at(npc))["name"] for person in (cast.mei, cast.jun)] == ["Stranger", "Duke"]
    tower.rejoin()
    assert [person.get(at(npc))["name"] for person in (cast.mei, cast.jun)] == ["Stranger", "Duke"]
    cast.undo()
    tower.rejoin(share=True)
    assert cast.mei.get(at(npc))["name"] == "Duke"


def test_a_campaigns_file_keeps_what_each_group_knows(cast, tower):
    tower.far_door()
    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/").streaming_content)
    copy = f"campaigns/{cast.gm.upload('campaigns/import/', file).json()['id']}/"
    board = f"maps/{cast.gm.get(f'{copy}maps/')['results'][0]['id']}/board/"
    groups = cast.gm.get(f"{copy}groups/")["results"]
    known = [cast.gm.get(f"{board}?group={group['id']}")["known"] for group in groups]
    assert known == [tower.board(person)["known"] for person in (cast.mei, cast.jun)]


def test_another_groups_character_is_as_last_seen_until_seen_again(cast, tower):
    unhurt = cast.hp(tower.scout)
    cast.gm.do(at(tower.scout), "damage", amount=2)
    assert [health(person, tower.scout) for person in (cast.mei, cast.jun, cast.gm)] == [unhurt, unhurt - 2, unhurt - 2]
    for is_open in (True, False):
        tower.do("door", cast.mei, character=tower.hero, door=0, open=is_open)
    cast.gm.do(at(tower.scout), "damage", amount=1)
    assert health(cast.mei, tower.scout) == unhurt - 2
    tower.rejoin()
    assert health(cast.mei, tower.scout) == unhurt - 3


def test_the_shared_screens_picture_has_nothing_that_one_group_alone_sees(cast):
    scout = cast.hero(cast.jun)
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Tower")["id"]
    path = f"maps/{map_id}/"
    cast.gm.upload(f"{path}board/", picture((240, 160)))
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    group = cast.gm.do(cast.campaign, "split", name="斥候", characters=[scout])["group"]
    tile = reverse("board_tile", args=[map_id, 0], query={"eyes": 1})
    cast.gm.do(path, "paint", layer="fog", cell=[0, 0], on=False)
    before = cast.gm.browser.get(tile).content
    cast.gm.do(path, "put", character=scout, cell=[1, 1])
    assert cast.gm.browser.get(tile).content == before
    assert cast.gm.browser.get(f"{tile}&group={group}").content != before


def test_a_step_is_undone_whatever_the_other_group_has_done_since(cast, tower):
    tower.do("move", cast.mei, character=tower.hero, to=[3, 4])
    tower.far_door()
    cast.undo(cast.mei)
    assert tower.board(cast.mei)["tokens"] == {tower.hero: [4, 4]}


def test_each_group_has_its_own_contest_and_the_cards_are_all_there_on_rejoining(db):
    cast = Cast("arcana")
    cards, heroes = f"{cast.campaign}cards/", [cast.hero(cast.mei), cast.hero(cast.jun)]
    group = cast.gm.do(cast.campaign, "split", name="斥候", characters=heroes[1:])["group"]
    for hero, card in zip(heroes, ("cups-2", "cups-7"), strict=True):
        cast.gm.do(cards, "deal", character=hero, main=[card])
        cast.gm.do(cards, "contest", active={"character": hero, "skill": "acting"}, passive={"values": [3]})
    assert [person.get(cards)["contest"]["active"]["character"] for person in (cast.mei, cast.jun)] == heroes
    assert cast.gm.refused(f"{cast.campaign}commands/", type="rejoin", group=group) == (409, "contests_collide")

    cast.jun.do(cards, "play", character=heroes[1], main=["cups-7"])
    cast.gm.do(cards, "resolve", group=group)
    assert [person.get(cards)["discard"] for person in (cast.mei, cast.jun)] == [[], ["cups-7"]]
    cast.gm.do(cast.campaign, "rejoin", group=group)
    table = cast.jun.get(cards)
    assert (table["contest"]["active"]["character"], table["last"]) == (heroes[0], None)
    assert cast.mei.get(cards)["discard"] == ["cups-7"]


def test_redoing_a_rejoining_leaves_a_group_its_own_lines(cast, tower):
    npc = cast.foe("Warden")
    cast.gm.do(at(npc), "expose", exposure="seen", group=tower.group)
    cast.gm.do(cast.campaign, "say", text="Halt", character=npc, group=tower.group)
    tower.rejoin()
    cast.undo(revision=cast.undo()["revision"])
    assert ["Warden" in str(cast.log(person)) for person in (cast.mei, cast.jun)] == [False, True]
    assert [knows(person, at(npc)) for person in (cast.mei, cast.jun)] == [False, True]
