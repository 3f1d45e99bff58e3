"""What each group and each player knows outlasts a change to the map or to the groups, and reaches nobody else."""

import pytest

from core.live import relay
from tests.cast import at
from tests.combat.test_groups_apart import FAR, Tower, knows
from tests.pictures import picture

BEYOND = (10, 4)


@pytest.fixture
def tower(cast):
    return Tower(cast)


@pytest.fixture
def painted_tower(cast):
    return Tower(cast, with_picture=True)


def who_has(tower, cell):
    return [tower.has(person, cell) for person in (tower.cast.mei, tower.cast.jun)]


def who_knows(cast, path):
    return [knows(person, path) for person in (cast.mei, cast.jun)]


@pytest.mark.parametrize("turned_to", ["all", "rest", "scouts"])
def test_a_new_grid_leaves_each_group_its_own_fog_traps_and_hold(cast, painted_tower, turned_to):
    tower = painted_tower
    tower.do("add_pin", cell=[6, 1], title="Pit", trap=True)
    tower.do("move", cast.jun, character=tower.scout, to=[6, 1])
    tower.far_door()
    tower.far_door(is_open=False)
    tower.do("paint", layer="fog", cell=[11, 0], on=False, group=tower.group)
    tower.do("paint", layer="fog", cell=[9, 0], on=False, group="rest")
    tower.do("hold", group=tower.group)
    group = tower.group if turned_to == "scouts" else turned_to

    tower.do("align_board", across=24, group=group)
    assert [who_has(tower, cell) for cell in ((22, 0), (18, 0), (20, 8))] == [[0, 1], [1, 0], [0, 1]]
    boards = [tower.board(person) for person in (cast.mei, cast.jun)]
    assert [(len(board["pins"]), board["held"]) for board in boards] == [(0, False), (1, True)]
    tower.do("edit_board", width=30, group=group)
    assert who_has(tower, (22, 0)) == [False, True]
    cast.gm.upload(f"{tower.path}board/", picture((480, 320)))
    assert tower.board(cast.mei)["known"] == tower.board(cast.jun)["known"] == []


@pytest.mark.parametrize("turned_to", ["all", "rest"])
def test_fog_that_is_painted_again_covers_what_was_wiped_for_one_group(tower, turned_to):
    tower.do("paint", layer="fog", cell=FAR)
    tower.do("paint", layer="fog", cell=FAR, on=False, group=tower.group)
    tower.do("paint", layer="fog", cell=FAR, group=turned_to)
    assert who_has(tower, FAR) == [False, False]


def test_a_copy_of_one_groups_encounter_has_none_of_its_wiped_fog(cast, tower):
    cast.prepare(group=tower.group)
    cast.step("set_board", width=12, height=8, fog=True)
    cast.step("paint", layer="fog", cell=FAR, on=False, group=tower.group)
    cast.fight = f"encounters/{cast.step('reuse', group=tower.group)['encounter']}/"
    assert cast.gm.get(f"{cast.fight}board/?group=rest")["known"] == []


def test_setting_one_trap_again_tells_nobody_of_another_and_makes_nobody_forget_it(cast, tower):
    pins = [tower.do("add_pin", cell=[6, y], title="Pit", trap=True)["pin"] for y in (1, 0)]
    for y in (1, 0):
        tower.do("move", cast.jun, character=tower.scout, to=[6, y])
    tower.far_door()
    tower.do("move", cast.jun, character=tower.scout, to=[9, 4])
    tower.far_door(is_open=False)
    tower.do("remove_pin", pin=pins[0])
    assert [len(tower.board(person)["pins"]) for person in (cast.mei, cast.jun)] == [0, 1]


def scout_ahead(cast, tower):
    """The scout looks through the far door, meets someone and wins a fight. Returns the paths of those two."""
    npc = cast.foe("Warden")
    cast.gm.do(at(npc), "expose", exposure="seen", group=tower.group)
    tower.far_door()
    tower.far_door(is_open=False)
    cast.start(tower.scout, cast.foe("Lurker"))
    cast.step("finish")
    cast.step("close")
    return at(npc), cast.fight


@pytest.mark.parametrize("move", ["scout goes back", "hero follows", "both go on"])
@pytest.mark.parametrize("share", [False, True])
def test_moving_hands_on_nothing_from_before_until_it_is_shared(cast, tower, move, share):
    paths = scout_ahead(cast, tower)
    if move == "scout goes back":
        cast.gm.do(cast.campaign, "regroup", group="rest", characters=[tower.scout])
    elif move == "hero follows":
        cast.gm.do(cast.campaign, "regroup", group=tower.group, characters=[tower.hero])
    else:
        last = cast.gm.do(cast.campaign, "split", name="兩人", characters=[tower.hero, tower.scout])["group"]
    assert [who_has(tower, BEYOND), *(who_knows(cast, path) for path in paths)] == [[False, True]] * 3
    assert "Lurker" in str(cast.jun.get(cast.fight))
    cast.undo(revision=cast.undo()["revision"])

    tower.rejoin(share=share)
    if move == "both go on":
        cast.gm.do(cast.campaign, "rejoin", group=last, share=share)
    assert [who_has(tower, BEYOND), *(who_knows(cast, path) for path in paths)] == [[share, True]] * 3


def test_a_newcomer_has_the_groups_view_and_open_fight_and_brings_no_other(cast, tower):
    rat = tower.do("place_foes", foe="rat", cell=[7, 1])["characters"][0]
    cast.prepare(group="rest")
    left_behind = cast.fight
    foe = cast.foe("Lurker")
    cast.start(tower.scout, foe)
    tower.do("hold", group="rest")
    heard = cast.said(cast.jun)
    cast.gm.do(cast.campaign, "regroup", group=tower.group, characters=[tower.hero])
    assert [who_knows(cast, path) for path in (at(rat), at(foe), cast.fight)] == [[True, True]] * 3
    assert not knows(cast.jun, left_behind)
    assert not tower.board(cast.jun)["held"]
    assert len(cast.said(cast.jun)) == len(heard) + 1


def test_sharing_tells_nothing_that_was_kept_quiet_after_an_earlier_split(cast, tower):
    paths = scout_ahead(cast, tower)
    tower.rejoin()
    tower.group = cast.gm.do(cast.campaign, "split", name="又一組", characters=[tower.scout])["group"]
    cast.gm.do(cast.campaign, "regroup", group=tower.group, characters=[tower.hero])
    tower.rejoin(share=True)
    assert [who_has(tower, BEYOND), *(who_knows(cast, path) for path in paths)] == [[False, True]] * 3


def test_a_ping_reaches_a_group_that_sees_the_sender_and_the_spot_or_shares_the_fight(cast, tower, monkeypatch):
    signals = []
    monkeypatch.setattr(relay, "pass_on", lambda _campaign, signal: signals.append(signal))

    def reaches_mei(path, cell):
        cast.jun.post(f"{path}board/ping/", cell=cell)
        return cast.mei.user.id in signals[-1].readers

    assert not reaches_mei(tower.path, [1, 1])
    tower.do("door", cast.mei, character=tower.hero, door=0)
    assert [reaches_mei(tower.path, cell) for cell in ([1, 1], FAR)] == [True, False]
    cast.start(tower.scout, cast.foe("Lurker"))
    cast.step("set_board", width=12, height=8, fog=True)
    assert not reaches_mei(cast.fight, FAR)
    cast.step("join", character=tower.hero, side="party")
    assert reaches_mei(cast.fight, FAR)


@pytest.mark.parametrize("command", ["rejoin", "regroup"])
def test_someone_who_comes_from_another_map_is_put_beside_those_whom_they_join(cast, tower, command):
    cellar = cast.gm.post(f"{cast.campaign}maps/", name="Cellar")["id"]
    stairs = tower.do("add_pin", cell=[7, 5], title="Stairs", leads_to={"map": cellar, "cell": [3, 3]})["pin"]
    tower.do("take_way_out", cast.jun, character=tower.scout, pin=stairs)
    assert [group["place"] for group in cast.gm.get(f"{cast.campaign}groups/")["results"]] == ["Tower", "Cellar"]
    before = cast.state()
    if command == "rejoin":
        tower.rejoin()
    else:
        cast.gm.do(cast.campaign, "regroup", group="rest", characters=[tower.scout])
    x, y = tower.board(cast.jun)["tokens"][tower.scout]
    assert (x, y) in [(3, 3), (3, 4), (3, 5), (4, 3), (4, 5)]
    assert cast.gm.get(f"maps/{cellar}/board/")["tokens"] == {}
    assert not knows(cast.mei, f"maps/{cellar}/board/")
    cast.undo()
    assert cast.state() == before
