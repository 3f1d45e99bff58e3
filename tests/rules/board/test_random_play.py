"""Whatever the GM does in a room that the party has left, the players are answered as if nothing had been done."""

from copy import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RuleError
from rules.views.characters import summarize
from tests.rules.board.conftest import Dungeon
from tests.rules.table import MEI

BEYOND = st.tuples(st.integers(7, 11), st.integers(0, 9))
LINE = st.builds(lambda start, end: (*start, *end), BEYOND, BEYOND).filter(lambda line: line[:2] != line[2:])
FLAG = st.booleans()


def command(type, **fields):
    return st.fixed_dictionaries({"type": st.just(type), **fields})


UNSEEN = st.one_of(
    command("draw_wall", line=LINE),
    command("draw_window", line=LINE),
    command("draw_door", line=LINE, secret=FLAG),
    command("erase", box=LINE),
    command("door", door=st.integers(1, 2), open=FLAG),
    command("paint", layer=st.sampled_from(["cover", "rough"]), cell=BEYOND, to=BEYOND, on=FLAG),
    command("set_light", cell=BEYOND, radius=st.integers(0, 3)),
    command("add_pin", cell=BEYOND, title=st.just("Pit"), trap=FLAG, secret=st.just(True)),
    command("put", character=st.just("foe"), cell=BEYOND),
    command("move", character=st.just("foe"), to=BEYOND),
    command("set_size", character=st.just("foe"), cells=st.just(1)),
    command("add_effect", character=st.just("foe"), name=st.just("burning"), public=st.just(True)),
)
TRIED = st.one_of(
    command("move", to=st.tuples(st.integers(0, 12), st.integers(0, 9))),
    command("door", door=st.integers(1, 3), open=FLAG),
    command("door", line=LINE),
    command("carry_light"),
)


def room_that_was_left(system):
    """Returns a dungeon whose party has seen a foe in the right room, and has shut its door again."""
    walls = [[5, 0, 5, 10], [8, 6, 8, 10], [9, 0.5, 10.5, 3]]
    dungeon = Dungeon(system, width=12, walls=walls, doors=[{"line": [5, 4, 5, 5]}, {"line": [8, 7, 8, 8]}], dark=True)
    dungeon.foe = dungeon.npc_at(7, 4)
    dungeon.open_the_door()
    dungeon.walk(6, 4)
    dungeon.walk(4, 4)
    dungeon.do("door", door=0, open=False)
    return dungeon


def answer(dungeon, **fields):
    """Returns all that Mei gets from a command of hers."""
    try:
        result = dungeon.do(character=dungeon.me, by=MEI, **fields), dungeon.sentences(MEI)
    except RuleError as error:
        result = error.code, error.values
    return result, dungeon.board(MEI), summarize(dungeon.game, dungeon[dungeon.foe], dungeon.ruleset, MEI, {})


@pytest.mark.parametrize("system", ["alpha", "arcana"])
@given(steps=st.lists(st.tuples(UNSEEN, TRIED), max_size=6))
def test_nothing_that_is_done_behind_a_shut_door_changes_an_answer(system, steps):
    untouched = room_that_was_left(system)
    meddled = copy(untouched)
    for unseen, tried in steps:
        try:
            meddled.do(**unseen | {"character": meddled.foe if "character" in unseen else None})
        except RuleError:
            continue
        assert meddled.sentences(MEI) == []
        assert answer(meddled, **tried) == answer(untouched, **tried)
