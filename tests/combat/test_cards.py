"""The card table through the write path: no card is ever lost, and none is ever shown."""

from collections import Counter
from random import Random

import pytest

from core.storage import commands
from rules.dice.source import Dice
from rules.games.arcana.cards import DECK, SUITS, is_apocrypha
from tests.cast import Cast, at
from tests.swapping import normalised


def new_table(monkeypatch, seed):
    random = Random(seed)
    monkeypatch.setattr(commands, "new_dice", lambda: Dice(random))
    cast = Cast("arcana")
    cast.cards = f"{cast.campaign}cards/"
    return cast


def random_command(random, table, people):
    contest = table["contest"]
    sides = [contest[role]["character"] for role in ("active", "passive") if contest and contest[role]["character"]]
    who, other = random.sample(people, 2)
    who = random.choice([who, *sides, *sides, *(key for key, hand in table["hands"].items() if hand["drawing"])])
    hand = table["hands"].get(who, {"main": [], "reserve": []})
    some = {part: random.sample(hand[part], min(len(hand[part]), random.randint(0, 2))) for part in ("main", "reserve")}
    apocrypha = next(filter(is_apocrypha, hand["main"]), "cups-apocrypha")
    passive = random.choice([{"character": other, "skill": "melee"}, {"values": [7]}, {"draw": 3}])
    if contest and contest["ready"] and random.random() < 0.5:
        return {"type": "resolve"}
    return random.choice(
        [
            *[{"type": kind} for kind in ("advance_time", "deal_party", "resolve", "resolve", "resolve")],
            {"type": random.choice(["reshuffle", "cancel_contest"])},
            *[{"type": kind, "character": who} for kind in ("deal", "draw", "draw")],
            {"type": "deal", "character": who, "main": [random.choice(list(DECK))]},
            {"type": "discard", "character": who, "cards": some["main"]},
            *[{"type": "place", "character": who, "hand": part} for part in ("main", "reserve")],
            {"type": "place", "character": who, "hand": "main", "push": next(iter(some["main"]), None)},
            *[{"type": "contest", "active": {"character": who, "skill": "melee"}, "passive": passive, "suits": SUITS}]
            * 2,
            *[{"type": "play", "character": who, **some}] * 6,
            {"type": "play", "character": who, **some, "spend": apocrypha},
            {"type": "trigger", "card": apocrypha, "force": True},
            {"type": "redeem", "character": who, "gospel": f"{random.choice(SUITS)}-gospel", "apocrypha": apocrypha},
        ]
    )


def placed(table):
    hands = [card for hand in table["hands"].values() for card in (*hand["main"], *hand["reserve"], hand["drawn"])]
    down = [card for role in ("active", "passive") if table["contest"] for card in table["contest"][role]["cards"]]
    return Counter(filter(None, [*table["discard"], *hands, *down]))


@pytest.mark.parametrize(("seed", "hands"), list(enumerate([2, 3, 5, 8, 9, 9])))
def test_after_any_commands_and_undos_all_64_cards_are_somewhere_exactly_once(db, monkeypatch, seed, hands):
    cast, random, done = new_table(monkeypatch, seed), Random(seed), Counter()
    people = [cast.make({"traits": {"body": 3}, "skills": {"melee": 3}}, npc=n % 3 == 2) for n in range(hands)]
    tables = [cast.gm.get(cast.cards)]
    for _ in range(160):
        if len(tables) > 1 and random.random() < 0.08:
            cast.undo()
            tables.pop()
            assert cast.gm.get(cast.cards) == tables[-1]
            continue
        command = random_command(random, tables[-1], people)
        status, table = cast.gm.request("post", f"{cast.cards}commands/", command).status_code, cast.gm.get(cast.cards)
        assert status == 200 or (status, table) == (409, tables[-1])
        if status == 200:
            tables.append(table)
            done[command["type"]] += 1
        assert set(placed(table).values()) <= {1}
        assert placed(table).total() + table["deck"] == 64
        for hand in table["hands"].values():
            assert len(hand["main"]) <= 5
            assert len(hand["reserve"]) <= 3
            assert not any(map(is_apocrypha, hand["reserve"]))
    assert done["resolve"]


def received_by(person, cast, characters):
    api = [cast.cards, f"{cast.campaign}log/", f"{cast.campaign}characters/", *map(at, characters)]
    role = "gm" if person is cast.gm else "player"
    pages = [cast.campaign + part for part in ("", "table/", "screen/", "log/", f"live/table_page/?as={role}&poll")]
    return normalised("\n".join([*(str(person.get(path)) for path in api), *map(person.page, pages)]))


@pytest.mark.parametrize("seed", range(4))
def test_swapping_a_hidden_card_changes_no_byte_that_another_player_receives(db, monkeypatch, seed):
    ordinary = [card for card in DECK if not is_apocrypha(card)]
    *swapped, drawn, first, second, third, theirs = Random(seed).sample(ordinary, 7)
    swapped[0] = (
        "coins-gospel"
        if seed % 2 and "coins-gospel" not in (drawn, first, second, third, theirs, *swapped)
        else swapped[0]
    )
    received = {"mei": [], "gm": []}
    for card in swapped:
        cast, seen = new_table(monkeypatch, card), {name: [] for name in received}
        monkeypatch.setattr(Dice, "sample", lambda *_: [drawn])
        mine, other = cast.make({}, cast.mei), cast.make({"traits": {"body": 2}, "skills": {"melee": 1}}, cast.jun)
        sides = {"active": {"character": mine, "skill": "melee"}, "passive": {"character": other, "skill": "melee"}}
        for person, type, fields in (
            (
                cast.gm,
                "deal",
                {"character": other, "main": [first, card, "cups-apocrypha", second], "reserve": [third]},
            ),
            (cast.gm, "deal", {"character": mine, "main": [theirs]}),
            (cast.jun, "draw", {"character": other}),
            (cast.jun, "place", {"character": other, "hand": "main"}),
            (cast.gm, "contest", sides | {"suits": ["cups"]}),
            (cast.mei, "trigger", {"card": "cups-apocrypha"}),
            (cast.jun, "play", {"character": other, "main": [card], "reserve": [third]}),
        ):
            person.do(cast.cards, type, **fields)
            seen["mei"].append(received_by(cast.mei, cast, [mine, other]))
            if not seen["gm"]:
                # The first deal is enough to show the GM a difference.
                seen["gm"].append(received_by(cast.gm, cast, [mine, other]))
        seen["mei"] += [cast.mei.refused(f"{cast.cards}commands/", type="trigger", card=each) for each in swapped]
        cast.undo()
        seen["mei"].append(received_by(cast.mei, cast, [mine, other]))
        for name in seen:
            received[name].append(seen[name])
    assert received["mei"][0] == received["mei"][1]
    assert received["gm"][0] != received["gm"][1]


def test_the_page_source_names_no_card_of_another_players_hand(db, monkeypatch):
    cast = new_table(monkeypatch, 0)
    cast.gm.do(cast.cards, "deal", character=cast.make({}, cast.jun), main=["swords-13"], reserve=["swords-gospel"])
    for word in ("swords", "Swords", "Favourite", "Gospel"):
        assert word in cast.jun.page(f"{cast.campaign}table/")
        assert word not in cast.mei.page(f"{cast.campaign}table/")
        assert word not in cast.gm.page(f"{cast.campaign}screen/")


def test_a_draw_is_the_gms_to_undo_and_placing_the_card_is_the_players(db, monkeypatch):
    cast = new_table(monkeypatch, 0)
    hero = cast.make({}, cast.mei)
    cast.mei.do(cast.cards, "draw", character=hero)
    cast.mei.do(cast.cards, "place", character=hero, hand="main")
    cast.undo(cast.mei)
    assert cast.mei.refused(f"{cast.campaign}undo/") == (403, "undo_not_yours")
    cast.undo()
    assert cast.mei.get(cast.cards)["deck"] == 64


def test_a_field_with_the_longest_name_can_be_played_and_read_back(db, monkeypatch):
    cast = new_table(monkeypatch, 0)
    hero = cast.make(
        {"fields": [{"id": "f", "skill": "art", "name": dict.fromkeys(["en", "hant", "hans"], "長" * 500)}]}
    )
    cast.gm.do(cast.cards, "contest", active={"character": hero, "skill": "f"}, passive={"values": [1]})
    cast.gm.do(cast.cards, "play", character=hero)
    cast.gm.do(cast.cards, "resolve")
    assert cast.gm.get(cast.cards)["last"]["winner"] == "passive"


def test_a_claim_that_showed_a_hand_is_the_gms_to_undo(db):
    cast = Cast("arcana")
    dealt, undealt = cast.hero(cast.mei), cast.hero(cast.mei)
    cast.gm.do(f"{cast.campaign}cards/", "deal", character=dealt, main=["cups-7"])
    for character in (dealt, undealt):
        cast.gm.do(at(character), "hand_over")
    cast.jun.do(at(undealt), "claim")
    cast.undo(cast.jun)
    cast.jun.do(at(dealt), "claim")
    assert cast.jun.refused(f"{cast.campaign}undo/") == (403, "undo_not_yours")
    cast.undo()
    assert cast.gm.get(at(dealt))["owner"] is None
