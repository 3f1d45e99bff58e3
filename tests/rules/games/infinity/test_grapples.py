"""Size in a contest, when a hold ends, and what a contest tells of a closed sheet."""

import pytest

from rules.games.infinity.combat import holds
from tests.rules.table import MEI, refused

WRESTLER = {"strength": 5, "skills": {"brawl": 3}}


def wrestle(table, own_size=5, their_size=5):
    """Starts a fight between two pools of 8, on the turn of Mei's character."""
    hero = table.person(by=MEI, sheet={"size": own_size}, **WRESTLER)
    foe = table.person(npc=True, sheet={"size": their_size}, **WRESTLER)
    table.start(hero, foe)
    return hero, foe


def details(table, code):
    return next(event.details for event in table.events if event.code == code)


def grab(table, hero, foe, resisted=0):
    """Wins a grapple with eight successes."""
    faces = iter([8] * resisted + [2] * 99)
    table.random.randint = lambda low, high: next(faces)
    return table.do("manoeuvre", hero, MEI, target=foe, kind="grapple", faces=[8] * 8)


@pytest.mark.parametrize(
    ("kind", "own_size", "their_size", "pools"),
    [
        ("grapple", 5, 5, (8, 8)),
        ("grapple", 5, 8, (5, 8)),
        ("grapple", 7, 5, (8, 6)),
        ("trip", 5, 8, (5, 5)),
        ("shove", 8, 5, (8, 5)),
    ],
)
def test_the_smaller_side_loses_the_difference_in_size(whole, kind, own_size, their_size, pools):
    hero, foe = wrestle(whole, own_size, their_size)
    whole.do("manoeuvre", hero, target=foe, kind=kind)
    assert (details(whole, "checked")["pool"], details(whole, "resisted")["pool"]) == pools


def test_size_counts_again_in_breaking_free(whole):
    hero, foe = wrestle(whole, own_size=7)
    grab(whole, hero, foe)
    whole.end_turns(hero)
    whole.do("manoeuvre", foe, target=hero, kind="break_free")
    assert (details(whole, "checked")["pool"], details(whole, "resisted")["pool"]) == (6, 8)


def test_a_shove_pushes_a_metre_and_another_for_each_three_or_knocks_down(whole):
    hero, foe = wrestle(whole)
    whole.random.randint = lambda low, high: 2
    before = whole.world
    whole.do("manoeuvre", hero, target=foe, kind="shove", faces=[8] * 7 + [2])
    assert details(whole, "won_shove") == {"by": 7, "metres": 3}
    whole.world = before
    whole.do("manoeuvre", hero, target=foe, kind="shove", knock_down=True, faces=[8] * 8)
    assert whole.play().fight.place_of(foe).prone


@pytest.mark.parametrize(
    ("fall", "recovery"),
    [
        (("damage", {"L": 20}), ("set_track", {"track": "20P"})),
        (("set_dead", {}), ("set_dead", {"dead": False})),
        (("afflict", {"condition": "dizzy", "points": 2}), ("afflict", {"condition": "dizzy", "points": -2})),
        (("edit", {"sheet": {"wounds": {"L": 20}}}), ("set_track", {"track": "20P"})),
        (("mark_out", {"out": True}), ("mark_out", {"out": False})),
        (("leave", {}), ("join", {"side": "party"})),
    ],
)
def test_a_hold_does_not_return_with_its_holder(whole, fall, recovery):
    hero, foe = wrestle(whole)
    grab(whole, hero, foe)
    assert holds.holder_of(whole.play(), foe) == hero
    for command, fields in (fall, recovery):
        whole.do(command, hero, **fields)
    assert holds.holder_of(whole.play(), foe) is None
    assert holds.grapple_partners(whole.play(), hero) == []


def test_a_hold_ends_with_the_round_that_willpower_bought(whole):
    hero, foe = wrestle(whole)
    grab(whole, hero, foe)
    whole.do("damage", hero, B=20)
    whole.do("stay_awake", hero)
    whole.do("damage", hero, B=1)
    assert holds.holder_of(whole.play(), foe) == hero
    whole.end_turns(hero, foe)
    whole.do("next_round")
    whole.do("set_track", hero, track="20P")
    assert holds.holder_of(whole.play(), foe) is None


def test_neither_side_of_a_grapple_can_charge(whole):
    hero, foe = wrestle(whole)
    grab(whole, hero, foe)
    whole.end_turns(hero)
    with refused("in_a_grapple"):
        whole.do("attack", foe, target=hero, weapon="unarmed", charge=1)


def seen_by_mei(table):
    events = []
    for event in table.events:
        if MEI.among(event.readers):
            events.append((event.code, event.values, event.details if MEI.among(event.detail_readers) else None))
    return events, table.view(MEI), table.panel(MEI)


def test_a_player_learns_nothing_of_how_well_a_closed_sheet_resisted(whole):
    hero, foe = wrestle(whole)
    start = whole.world
    tellings = []
    for resisted in (0, 5):
        whole.world = start
        answer = grab(whole, hero, foe, resisted)
        assert details(whole, "won_grapple") == {"by": 8 - resisted}
        grappled = seen_by_mei(whole)
        whole.end_turns(hero)
        whole.random.randint = lambda low, high: 2
        whole.do("attack", foe, target=hero, weapon="unarmed")
        tellings.append((answer, grappled, seen_by_mei(whole)))
    assert tellings[0] == tellings[1]


def test_a_held_player_learns_nothing_of_the_margin_from_their_own_odds(whole):
    hero, foe = wrestle(whole)
    whole.end_turns(hero)
    whole.random.randint = lambda low, high: 2
    start = whole.world
    tellings = []
    for successes in (1, 6):
        whole.world = start
        whole.do("manoeuvre", foe, target=hero, kind="grapple", faces=[8] * successes + [2] * (8 - successes))
        held = seen_by_mei(whole)
        whole.end_turns(foe)
        whole.do("next_round")
        odds = whole.preview("attack", hero, MEI, target=foe, weapon="unarmed")
        tellings.append((held, seen_by_mei(whole), odds))
    assert tellings[0] == tellings[1]


@pytest.mark.parametrize("their_size", [1, 9])
def test_a_players_real_dice_are_taken_whatever_the_foes_size(whole, their_size):
    hero, foe = wrestle(whole, their_size=their_size)
    answer = whole.do("manoeuvre", hero, MEI, target=foe, kind="grapple", faces=[2] * 8)
    assert (answer["success"], answer["pool"]) == (False, None)
