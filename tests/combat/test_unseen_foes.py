"""Players know of a foe only once they have seen it, and know it only as they last saw it."""

import pytest

from tests.cast import at
from tests.combat.board.maps import GUN, ROOM
from tests.swapping import played_both_ways

OPEN_DOOR = [{"line": [5, 4, 5, 5], "open": True}]


def order(cast, by=None):
    return [row["character"]["name"] for row in (by or cast.mei).get(cast.fight)["combatants"]]


def row(cast, character):
    return next(row for row in cast.gm.get(cast.fight)["combatants"] if row["character"]["id"] == character)


def stand(cast, character, cell, total, **more):
    cast.step("join", character=character, side=character, **more)
    cast.step("put", character=character, cell=cell)
    cast.step("set_initiative", character=character, total=total)


def round_the_corner(cast, mine=(4, 0), theirs=(9, 4), foe_first=False, secret=False, hidden=False, **board):
    """Starts a fight in which a wall stands between Mei's character and a foe."""
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    cast.gm.do(at(hero), "add_row", rows="weapons", values=GUN)
    cast.prepare(secret=secret)
    cast.step("set_board", **ROOM | board)
    stand(cast, hero, mine, 10)
    stand(cast, foe, theirs, 20 if foe_first else 1, hidden=hidden)
    cast.step("start")
    return hero, foe


def a_foe_that_waits_under_fog(cast, hero, other, secret):
    foe = cast.foe(["Lurker", "Stalker"][secret])
    cast.prepare(secret=True)
    cast.step("set_board", **ROOM)
    stand(cast, foe, [9, 4 + secret], 20)
    stand(cast, hero, [1, 1], 10)
    cast.step("start")
    cast.step("add_foes", foe=["rat", "hound"][secret])
    for character in cast.gm.get(cast.fight)["to_declare"]:
        stance = "dash" if secret and character == foe else "steady"
        cast.step("declare", character=character, stance=stance)
    cast.gm.do(at(foe), "damage", amount=1 + 9 * secret)
    return [foe]


def one_foe_that_is_added_under_fog(cast, hero, other, secret):
    foe = cast.foe(["Lurker", "Stalker"][secret])
    cast.start(hero, other)
    cast.step("set_board", **ROOM)
    cast.step("put", character=hero, cell=[1, 1])
    stand(cast, foe, [9, 4 + secret], 1)
    cast.gm.do(at(foe), "damage", **{"amount" if cast.system == "alpha" else "L": 1 + secret})
    return [foe]


def a_known_villain_who_is_hurt_in_hiding(cast, hero, other, secret):
    villains = [cast.foe("Villain"), cast.foe("Henchman")]
    for villain, exposure in zip(villains, ("seen", "open"), strict=True):
        cast.gm.do(at(villain), "expose", exposure=exposure)
    cast.start(hero, *villains, hidden=villains)
    for villain in villains:
        cast.gm.do(at(villain), "damage", **{"amount" if cast.system == "alpha" else "L": 1 + 50 * secret})
        cast.gm.do(at(villain), "add_effect", name=["cursed", "burning"][secret], public=True)
    cast.step("finish")
    return villains


@pytest.mark.parametrize(
    ("system", "story"),
    [
        ("alpha", one_foe_that_is_added_under_fog),
        ("infinity", one_foe_that_is_added_under_fog),
        ("alpha", a_foe_that_waits_under_fog),
        ("alpha", a_known_villain_who_is_hurt_in_hiding),
        ("infinity", a_known_villain_who_is_hurt_in_hiding),
    ],
)
def test_what_nobody_has_seen_changes_nothing_that_a_player_receives(db, monkeypatch, system, story):
    differences = played_both_ways(monkeypatch, system, [story], ["mei"])
    assert differences["mei"] == []


@pytest.mark.parametrize("secret", [False, True])
def test_a_foe_is_unknown_until_it_is_seen_and_then_keeps_its_place(cast, secret):
    hero, foe = round_the_corner(cast, secret=secret)
    assert order(cast) == ["阿明"]
    assert cast.mei.refused(f"{cast.fight}odds/", type="attack", character=hero, target=foe) == (404, "not_found")
    assert row(cast, foe)["unseen"]
    cast.step("put", character=foe, cell=[3, 3])
    assert "Lurker appears" in cast.said(cast.mei)
    cast.step("put", character=foe, cell=[9, 4])
    assert order(cast) == ["阿明", "Lurker"]


def test_undoing_the_step_that_showed_a_foe_makes_it_unknown_again(cast):
    _, foe = round_the_corner(cast)
    cast.step("put", character=foe, cell=[3, 3])
    cast.undo()
    assert order(cast) == ["阿明"]
    assert cast.mei.refused(at(foe), "get") == (404, "not_found")


@pytest.mark.parametrize(
    "command", [{"type": "door", "door": 0}, {"type": "edit_board", "fog": False}, {"type": "remove_board"}]
)
def test_whatever_brings_a_foe_into_view_reveals_it(cast, command):
    round_the_corner(cast, mine=(4, 4))
    cast.step(**command)
    assert order(cast) == ["阿明", "Lurker"]


def test_painted_fog_keeps_a_new_foe_unknown(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    cast.start(hero)
    cast.step("set_board", width=9, height=9)
    cast.step("paint", layer="fog", cell=[5, 0], to=[8, 8])
    stand(cast, foe, [6, 6], 1)
    assert order(cast) == ["阿明"]
    cast.step("paint", layer="fog", cell=[6, 6], on=False)
    assert order(cast) == ["阿明", "Lurker"]


def test_a_foe_that_a_player_glimpses_in_passing_is_known_and_the_move_cannot_be_taken_back(cast):
    hero, foe = round_the_corner(cast, doors=OPEN_DOOR)
    cast.declare_all()
    cast.mei.do(cast.fight, "move", character=hero, to=[4, 7])
    assert foe not in cast.mei.get(f"{cast.fight}board/")["tokens"]
    assert order(cast) == ["阿明", "Lurker"]
    assert cast.mei.refused(f"{cast.campaign}undo/") == (403, "undo_not_yours")


def test_a_foe_that_runs_past_a_doorway_is_known_and_offers_a_watcher_the_shot(cast):
    hero, foe = round_the_corner(cast, mine=(1, 4), theirs=(7, 0), foe_first=True, doors=OPEN_DOOR)
    for character in cast.gm.get(cast.fight)["to_declare"]:
        cast.step("declare", character=character, stance="overwatch" if character == hero else "steady")
    cast.step("move", character=foe, to=[7, 7])
    assert order(cast) == ["Lurker", "阿明"]
    assert [offer["kind"] for offer in cast.mei.get(cast.fight)["panel"]["offers"]] == ["overwatch"]


def test_a_hidden_foe_under_fog_first_stops_hiding_and_can_then_be_revealed_unseen(cast):
    _, foe = round_the_corner(cast, hidden=True)
    cast.step("hide", character=foe, hidden=False)
    assert order(cast) == ["阿明"]
    assert not any("Lurker" in line for line in cast.said(cast.mei))
    cast.step("hide", character=foe, hidden=False)
    assert order(cast) == ["阿明", "Lurker"]


def test_an_unseen_foes_lantern_still_spills_its_light(cast):
    _, foe = round_the_corner(cast, mine=(4, 0), theirs=(7, 4), doors=OPEN_DOOR, dark=True)
    cast.step("carry_light", character=foe)
    assert order(cast) == ["阿明"]
    assert cast.mei.get(f"{cast.fight}board/")["lit"]


def test_no_gap_in_the_numbers_gives_an_unseen_foe_away(cast):
    hero = cast.hero(cast.mei)
    cast.prepare(secret=True)
    cast.step("set_board", **ROOM)
    stand(cast, hero, [1, 1], 10)
    rats = cast.step("add_foes", foe="rat", count=3)["characters"]
    kind = row(cast, rats[0])["character"]["name"].removesuffix(" 1")
    for rat, cell in zip(rats, ([9, 1], [9, 2], [2, 2]), strict=True):
        cast.step("put", character=rat, cell=cell)
    cast.step("start")
    assert set(order(cast)) == {"阿明", f"{kind} 1"}
    cast.step("put", character=rats[1], cell=[3, 3])
    assert set(order(cast)) == {"阿明", f"{kind} 1", f"{kind} 2"}


def test_a_foe_gets_the_next_number_after_its_kind_has_left_the_library(cast):
    cast.gm.patch(f"{cast.campaign}ruleset/", foes={"rat": {"name": "Rat"}})
    cast.prepare()
    rats = cast.step("add_foes", foe="rat", count=3, hidden=True)["characters"]
    cast.gm.patch(f"{cast.campaign}ruleset/", foes={"rat": {"name": "Vole"}})
    cast.step("hide", character=rats[2], hidden=False)
    assert order(cast) == ["Rat 1"]


def test_an_unseen_npc_that_is_handed_to_a_player_joins_the_party_at_once(cast):
    _, foe = round_the_corner(cast)
    stand(cast, cast.foe("Jailer"), [9, 6], 0)
    cast.gm.do(at(foe), "hand_over", user=cast.jun.user.id)
    assert order(cast) == ["阿明", "Lurker", "Jailer"]


def test_a_name_that_the_gm_gave_is_kept_when_the_foe_appears(cast):
    cast.prepare(secret=True)
    [rat] = cast.step("add_foes", foe="rat")["characters"]
    cast.gm.patch(at(rat), name="Mister X")
    cast.step("start")
    assert order(cast) == ["Mister X"]


def test_in_a_secret_encounter_a_foes_label_says_how_it_will_begin_and_hide_works(cast):
    foe = cast.foe("Lurker")
    cast.prepare(foe, secret=True)
    dialog = f"{cast.fight}combatants/{foe}/"
    assert not row(cast, foe)["hidden"]
    assert "Appears at the start" in cast.gm.page(cast.fight)
    assert ">Hide<" in cast.gm.page(dialog)
    cast.step("set_board", **ROOM)
    assert "Unknown to players until seen" in cast.gm.page(cast.fight)
    cast.step("remove_board")
    cast.step("hide", character=foe)
    assert "Stays hidden at the start" in cast.gm.page(cast.fight)
    assert "Stop hiding it" in cast.gm.page(dialog)
    cast.step("start")
    assert order(cast) == []
    assert "Hidden from players" in cast.gm.page(cast.fight)


def test_hiding_a_known_npc_in_a_secret_encounter_leaves_it_in_the_players_list(cast):
    foe = cast.foe("Villain")
    cast.gm.do(at(foe), "expose", exposure="seen")
    cast.prepare(foe, secret=True)
    cast.step("hide", character=foe)
    assert cast.mei.get(at(foe))["name"] == "Villain"


@pytest.fixture
def hurt_in_hiding(cast):
    foe = cast.foe("Villain")
    cast.gm.do(at(foe), "expose", exposure="seen")
    cast.start(cast.hero(cast.mei), foe, hidden=[foe])
    cast.gm.do(at(foe), "damage", amount=2)
    return foe


def health(person, character):
    return person.get(at(character))["health"]["id"]


def test_the_health_word_catches_up_when_the_npc_appears(cast, hurt_in_hiding):
    assert (health(cast.mei, hurt_in_hiding), health(cast.gm, hurt_in_hiding)) == ("unhurt", "hurt")
    cast.step("hide", character=hurt_in_hiding, hidden=False)
    assert health(cast.mei, hurt_in_hiding) == "hurt"


def test_search_and_odds_go_by_an_open_sheet_as_it_was_last_seen(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Villain")
    cast.gm.do(at(foe), "expose", exposure="open")
    cast.start(hero, foe, hidden=[foe])
    contest = {"type": "opposed", "stat": "AGI", "opponent": foe, "opponent_stat": "AGI"}
    odds = cast.mei.post(f"{at(hero)}odds/", **contest)
    cast.gm.patch(at(foe), sheet={"stats": {"AGI": 3}})
    cast.gm.do(at(foe), "add_row", rows="weapons", values=GUN | {"name": "Blunderbuss"})
    assert cast.mei.post(f"{at(hero)}odds/", **contest) == odds != cast.gm.post(f"{at(hero)}odds/", **contest)
    search = f"{cast.campaign}search/?q=Blunderbuss"
    assert "Villain" in str(cast.gm.get(search))
    assert "Villain" not in str(cast.mei.get(search))


@pytest.mark.parametrize("how", ["scene", "public wound", "next fight"])
def test_the_health_word_outlasts_the_fight_until_the_npc_is_met_again(cast, hurt_in_hiding, how):
    cast.step("finish")
    cast.step("close")
    assert health(cast.mei, hurt_in_hiding) == "unhurt"
    if how == "scene":
        scene = cast.gm.post(f"{cast.campaign}scenes/", title="Inn", cast=[hurt_in_hiding])["id"]
        cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    elif how == "public wound":
        cast.gm.do(at(hurt_in_hiding), "damage", amount=1)
    else:
        cast.prepare(hurt_in_hiding)
    assert health(cast.mei, hurt_in_hiding) == "hurt"


@pytest.mark.parametrize(
    "query", ["to=9,4", "to=2,2", "to=4,1", "tool=circle&start=8,4&to=0,0", "tool=place&to=1,1", "start=9,4&to=8,4"]
)
def test_a_pick_through_the_players_eyes_names_nothing_that_they_do_not_get(cast, query):
    round_the_corner(cast, doors=[{"line": [5, 1, 5, 2], "secret": True}])
    stand(cast, cast.foe("Lurker in sight"), [2, 2], 2, hidden=True)
    cast.step("join", character=cast.foe("Lurker to come"), side="foes")
    path = f"{cast.fight}board/pick/?{query}"
    for_gm, for_players = cast.gm.page(path), cast.gm.page(f"{path}&eyes=1")
    assert "Lurker" in for_gm or "Door" in for_gm
    assert "Lurker" not in for_players
    assert "Door" not in for_players


def test_the_bar_under_the_players_eyes_does_not_name_the_hidden_foe_who_is_acting(cast):
    round_the_corner(cast, foe_first=True)
    cast.declare_all()
    assert "Lurker" not in str(regions(cast, cast.gm, "eyes=1")["turn"])


def regions(cast, person, options=""):
    role = "gm" if person is cast.gm else "player"
    return person.browser.get(f"/{cast.campaign}live/table_page/?poll&as={role}&{options}").json()["regions"]


@pytest.mark.parametrize("declared", [False, True])
def test_a_foes_token_tells_the_players_eyes_no_more_than_it_tells_a_player(cast, declared):
    hero, foe = round_the_corner(cast, theirs=(3, 3), foe_first=True)
    cast.gm.do(at(foe), "damage", amount=1)
    cast.gm.do(at(foe), "add_effect", name="Cursed", public=False)
    if cast.gm.get(cast.fight)["due"] == hero:
        cast.step("declare", character=hero, stance="steady")
    assert cast.gm.get(cast.fight)["due"] == foe
    if declared:
        cast.declare_all()
    for_player = regions(cast, cast.jun)
    for_eyes = regions(cast, cast.gm, "eyes=1")
    assert "Cursed" in str(regions(cast, cast.gm)["map"])
    assert str(for_eyes["map"]).replace(" data-mine", "") == str(for_player["map"])
    assert ("Lurker" in str(for_eyes["turn"])) == ("Lurker" in str(for_player["turn"])) == declared


def test_a_door_does_not_tell_the_players_eyes_whether_it_is_locked(cast):
    round_the_corner(cast, mine=(4, 4), doors=[{"line": [5, 4, 5, 5], "locked": True}])
    path = f"{cast.fight}board/pick/?to=4,4"
    assert "Unlock it" in cast.gm.page(path)
    for_eyes = cast.gm.page(f"{path}&eyes=1")
    assert "Open it" in for_eyes
    assert "Unlock it" not in for_eyes
    assert "Lock it" not in for_eyes
