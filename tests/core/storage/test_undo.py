import re
from random import Random

import pytest

from tests.cast import Cast, at


def test_five_turns_forward_and_five_undone_leave_everything_as_it_was(cast):
    fighters = [cast.hero() for _ in range(5)]
    cast.start(*fighters)
    cast.gm.do(at(fighters[0]), "add_effect", name="ward", until={"slot": fighters[2]})
    cast.gm.do(at(fighters[1]), "add_effect", name="fire", until={"round_end": 2}, fire={"damage": "1d6"})
    before = cast.state()
    for fighter in fighters:
        cast.step("end_turn", character=fighter)
    assert cast.hp(fighters[1]) < 18
    for _ in fighters:
        cast.undo()
    assert cast.state() == before


def random_command(random, cast, people):
    who, other = random.sample(people, 2)
    view = cast.gm.get(cast.fight)
    actor = view["active"] or view["due"] or who
    return random.choice(
        [
            (at(who), {"type": "damage", "amount": random.randint(1, 12)}),
            (at(who), {"type": "apply_effect", "template": random.choice(["burning", "bleeding", "rush"])}),
            (at(who), {"type": "add_effect", "name": "x", "until": {"slot": other}}),
            (at(who), {"type": random.choice(["archive", "copy"])}),
            (at(who), {"type": "add_row", "rows": "weapons", "template": "rifle"}),
            (cast.fight, {"type": "add_foes", "foe": "rat", "hidden": random.random() < 0.5}),
            (cast.fight, {"type": "join", "character": who, "side": "x"}),
            (cast.fight, {"type": random.choice(["leave", "mark_out", "hide", "resume"]), "character": who}),
            (cast.fight, {"type": "queue_stance", "characters": view["order"], "stance": "assault"}),
            (cast.fight, {"type": "attack", "character": actor, "target": other}),
            (cast.fight, {"type": random.choice(["start", "next_round", "next_round", "finish", "close"])}),
            *[(cast.fight, {"type": kind, "character": actor}) for kind in ("end_turn", "end_turn", "delay", "move")],
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_random_commands_undo_back_through_every_state_and_redo_forward_again(cast, seed):
    random, people = Random(seed), [cast.hero(), cast.hero(), cast.foe(), cast.foe()]
    cast.start(*people[:3])
    states = [cast.state()]
    for _ in range(40):
        path, command = random_command(random, cast, people)
        reply = cast.gm.request("post", f"{path}commands/", command)
        assert reply.status_code in (200, 400, 409)
        if reply.status_code != 200:
            assert cast.state() == states[-1]
        elif cast.state() != states[-1]:
            states.append(cast.state())
    assert len(states) > 8
    undos = []
    for state in states[-2::-1]:
        undos.append(cast.undo()["revision"])
        assert cast.state() == state
    for revision, state in zip(reversed(undos), states[1:], strict=True):
        cast.undo(revision=revision)
        assert cast.state() == state


def test_an_entry_is_undone_alone_while_nothing_later_touched_the_same_thing(cast):
    a, b = cast.hero(), cast.hero()
    first = cast.gm.post(f"{at(a)}commands/", type="damage", amount=3)["revision"]
    cast.gm.do(at(b), "damage", amount=5)
    cast.undo(revision=first)
    assert (cast.hp(a), cast.hp(b)) == (18, 13)
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=first) == (409, "cannot_undo")


def test_a_rewind_lists_and_takes_what_builds_on_an_entry_and_one_redo_restores_it(cast):
    a, b, bystander = cast.hero(), cast.hero(), cast.hero()
    first = cast.gm.post(f"{at(a)}commands/", type="damage", amount=1)["revision"]
    cast.gm.post(f"{cast.campaign}characters/commands/", type="damage", amount=2, characters=[a, b])
    cast.gm.do(at(b), "damage", amount=4)
    cast.gm.do(at(bystander), "damage", amount=8)
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=first) == (409, "undo_blocked")
    listed = cast.gm.get(f"{cast.campaign}rewind/{first}/")["results"]
    assert [entry["revision"] for entry in listed] == [first, first + 1, first + 2]
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=first, rewind=True, seen=first + 1) == (
        409,
        "rewind_stale",
    )
    rewound = cast.undo(revision=first, rewind=True)["revision"]
    assert [cast.hp(each) for each in (a, b, bystander)] == [18, 18, 10]
    cast.undo(revision=rewound)
    assert [cast.hp(each) for each in (a, b, bystander)] == [15, 12, 10]


def test_a_redo_is_refused_once_something_else_has_changed_the_same_thing(cast):
    hero = cast.hero()
    cast.gm.do(at(hero), "damage", amount=3)
    undone = cast.undo()["revision"]
    cast.gm.do(at(hero), "damage", amount=1)
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=undone) == (409, "cannot_redo")


def test_a_creation_cannot_be_undone_from_under_an_encounter(cast):
    hero = cast.hero()
    created = cast.revision
    cast.prepare(hero)
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=created) == (409, "undo_blocked")


def test_a_player_undoes_their_own_changes_that_involved_no_dice(cast):
    hero, other = cast.hero(cast.mei), cast.hero(cast.jun)
    cast.mei.do(at(hero), "damage", amount=3)
    theirs = cast.jun.post(f"{at(other)}commands/", type="damage", amount=5)["revision"]
    cast.undo(cast.mei)
    assert (cast.hp(hero), cast.hp(other)) == (18, 13)
    assert cast.mei.refused(f"{cast.campaign}undo/", revision=theirs) == (403, "undo_not_yours")
    cast.start(hero, other)
    cast.mei.do(cast.fight, "attack", character=hero, target=other, faces=[1, 1, 1])
    assert cast.mei.refused(f"{cast.campaign}undo/") == (403, "undo_not_yours")


def test_undo_passes_over_chat_and_rolls_and_leaves_notes_alone(cast):
    hero = cast.hero()
    cast.gm.do(at(hero), "damage", amount=3)
    cast.gm.patch(at(hero), notes="欠債")
    cast.gm.do(cast.campaign, "say", text="hello")
    cast.gm.do(at(hero), "luck")
    cast.undo()
    assert (cast.hp(hero), cast.gm.get(at(hero))["notes"]) == (18, "欠債")


def test_undo_stops_at_the_making_of_a_demo(cast):
    demo = cast.gm.post("campaigns/", system="alpha", demo=True)["id"]
    assert cast.gm.refused(f"campaigns/{demo}/undo/") == (409, "nothing_to_undo")


def test_a_player_cannot_take_back_a_declaration_that_showed_them_a_queued_one(cast):
    hero, foe = cast.hero(cast.mei), cast.foe(INS=30)
    cast.prepare(hero, foe)
    cast.step("start")
    cast.step("queue_stance", character=foe, stance="assault")
    cast.mei.do(cast.fight, "declare", character=hero, stance="steady")
    assert cast.mei.refused(f"{cast.campaign}undo/") == (403, "undo_not_yours")


def test_a_buff_cannot_be_undone_alone_once_an_attack_has_used_it(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(hero, foe)
    buff = cast.mei.post(f"{at(hero)}commands/", type="add_effect", name="x", modifiers={"attack": 50})["revision"]
    cast.mei.do(cast.fight, "attack", character=hero, target=foe)
    assert cast.mei.refused(f"{cast.campaign}undo/", revision=buff) == (409, "undo_blocked")


def test_a_recovery_that_the_fight_has_built_on_is_not_undone_alone(cast):
    hero, foe = cast.hero(), cast.foe()
    cast.gm.do(at(foe), "damage", amount=99)
    cast.prepare(hero, foe)
    cast.step("start")
    healed = cast.gm.post(f"{at(foe)}commands/", type="heal", amount=5)["revision"]
    cast.step("declare", character=hero, stance="steady")
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=healed) == (409, "undo_blocked")


def test_the_log_says_what_was_undone_and_redone(cast):
    cast.gm.do(at(cast.hero()), "damage", amount=3)
    cast.undo(revision=cast.undo()["revision"])
    assert cast.said(cast.mei)[-2:] == ["Undone: 阿明 takes 3 damage", "Redone: 阿明 takes 3 damage"]


def test_undoing_a_knockout_brings_back_track_temporary_hp_and_status(db):
    cast = Cast("infinity")
    hero = at(cast.make({"health_max": 6, "temporary": 3}))
    before = cast.gm.get(hero)["derived"]["health"]
    cast.gm.do(hero, "damage", L=9)
    assert cast.gm.get(hero)["derived"]["health"]["status"] == "unconscious"
    cast.undo()
    assert cast.gm.get(hero)["derived"]["health"] == before
    assert (before["temporary"], before["status"]) == (3, "ok")


def test_the_first_change_to_the_clock_can_be_undone_and_made_again(cast):
    cast.gm.do(f"{cast.campaign}clock/", "advance", hours=1)
    cast.undo()
    assert cast.gm.do(f"{cast.campaign}clock/", "advance", hours=2)["time"] == "20:00"


@pytest.mark.parametrize("system", ["alpha", "infinity"])
def test_a_rewind_takes_what_was_done_from_the_sheets_of_anyone_in_the_fight_and_lists_the_rest(db, system):
    cast = Cast(system)
    first, second, third, elsewhere = (cast.hero(name=name) for name in "甲乙丙丁")
    cast.start(first, second, third)
    before = cast.state()
    cast.step("end_turn", character=first)
    mistake = cast.revision
    cast.gm.do(at(third), "add_effect", name="cover")
    cast.gm.do(at(elsewhere), "add_effect", name="asleep")
    latecomer = cast.hero(cast.mei, "戊")
    kept = {key: cast.state()[key] for key in (elsewhere, latecomer)}
    cast.step("join", character=latecomer, side="party")
    cast.gm.do(at(latecomer), "add_effect", name="winded")
    listed = cast.gm.get(f"{cast.campaign}rewind/{mistake}/")
    assert [entry["revision"] - mistake for entry in listed["results"]] == [0, 1, 4, 5]
    assert [entry["revision"] - mistake for entry in listed["staying"]] == [2, 3]
    assert "asleep" in cast.gm.page(f"{cast.campaign}rewind/{mistake}/").partition("will stay")[2]
    cast.undo(revision=mistake, rewind=True)
    assert cast.state() == before | kept


def test_a_rewind_to_a_change_on_a_sheet_takes_the_fight_with_it(cast):
    first, second = cast.hero(), cast.hero()
    cast.start(first, second)
    before, mistake = cast.state(), cast.gm.post(f"{at(first)}commands/", type="stress", amount=1)["revision"]
    cast.gm.do(at(second), "stress", amount=1)
    cast.undo(revision=mistake, rewind=True)
    assert cast.state() == before


def undo_button(cast):
    button = re.search(r'<button class="undo".*?</button>', cast.gm.page(f"{cast.campaign}table/"), re.DOTALL)[0]
    return re.search(r'title="(.*?)"', button)[1], re.search(r"revision&quot;: &quot;(\d+)", button)[1]


def test_the_undo_button_names_what_it_takes_and_strikes_out_a_roll_that_changed_nothing(cast):
    hero = cast.hero(cast.mei)
    cast.mei.do(at(hero), "check", stat="PHY")
    cast.mei.do(cast.campaign, "say", text="oops")
    before, (what, revision) = cast.state(), undo_button(cast)
    assert what.startswith("阿明: ")
    assert cast.mei.refused(f"{cast.campaign}undo/", revision=int(revision)) == (403, "undo_not_yours")
    toast = cast.gm.submit(f"{cast.campaign}undo/", {"revision": revision}).content.decode()
    assert "Redo" in toast
    assert ([entry["undone"] for entry in cast.log(cast.mei)], cast.state()) == ([False, True, False, False], before)
    assert undo_button(cast)[0] == "阿明 is created"
    cast.undo(revision=cast.revision)
    assert undo_button(cast) == (what, revision)
