"""Every code that the source can give has a sentence, and the sentences agree across languages."""

import ast
import re
from pathlib import Path

import pytest

from rules.core.text import COMMON_WORDS
from rules.registry import ERRORS, GAMES
from tests.rules.test_structure import PACKAGES

ROOT = Path(__file__).parents[2]
REFUSALS = {
    "RuleError": 0,
    "InvalidError": 0,
    "ForbiddenError": 0,
    "TooLargeError": 0,
    "BusyError": 0,
    "PydanticCustomError": 0,
    "limit": 1,
}


def codes(paths, calls):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", None))
            if name in calls and node.args:
                code = node.args[calls[name]]
                options = [code.body, code.orelse] if isinstance(code, ast.IfExp) else [code]
                yield from (each.value for each in options if isinstance(each, ast.Constant))


def test_every_shared_refusal_has_a_sentence_whichever_games_are_loaded():
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    shared = [path for path in sources if not path.is_relative_to(ROOT / "rules/games")]
    assert set(codes(shared, REFUSALS)) - COMMON_WORDS.errors.keys() == {"int_type"}


@pytest.mark.parametrize("game_id", GAMES)
def test_every_refusal_of_a_game_has_a_sentence_in_that_game(game_id):
    assert GAMES[game_id].id == game_id
    sources = (ROOT / "rules/games" / game_id).rglob("*.py")
    assert set(codes(sources, REFUSALS)) - GAMES[game_id].words.errors.keys() == set()


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_event_has_a_sentence(game):
    others = GAMES.keys() - {game.id}
    sources = [path for path in (ROOT / "rules").rglob("*.py") if others.isdisjoint(path.relative_to(ROOT).parts)]
    emitted = set(codes(sources, {"emit": 0}))
    assert len(emitted) > 30
    assert emitted <= game.words.events.keys()


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_sentence_takes_the_same_values_in_every_language(game):
    for _, sentences in game.words:
        for key, text in sentences.items():
            en, hant, hans = (set(re.findall(r"{[a-z_]+}", words)) for _, words in text)
            assert hant == hans, key
            assert en == hant, key


def test_no_two_games_give_one_error_code_different_sentences():
    for game in (COMMON_WORDS, *(each.words for each in GAMES.values())):
        assert game.errors.items() <= ERRORS.items()
