"""Rolls what can be typed in chat: a dice expression, a `/check`, or a change to a gauge such as `:HP-1d6`."""

import re
from typing import Any

from rules.core.base import MILLION
from rules.core.calls import CHECK_WORD, read_wording
from rules.core.commands.calls import answering
from rules.core.events import Readers, narrowest
from rules.core.figures import Gauge
from rules.core.growth import own_values
from rules.core.play import Play
from rules.core.text import in_every_language
from rules.dice.gauge_lines import GaugeLine
from rules.dice.openings import plain
from rules.dice.results import Listed, OpenEnded, Picked, Rolled, Tallied
from rules.dice.rolling import roll
from rules.errors import InvalidError

CHECK_COMMAND = re.compile(rf"/{CHECK_WORD}", re.IGNORECASE)


def sheet_numbers(play: Play, character_id: str | None) -> dict[str, int]:
    """Returns the numbers on a character's sheet that a dice expression can use, by every spelling of their names.

    A roll that is made for no character has none.
    """
    if not character_id:
        return {}
    character = play[character_id]
    own_labels = own_values.labels(character, play.ruleset)
    game_labels = play.game.sheet.labels(character, play.ruleset)
    numbers = {}
    # The game's names come last, so they win if the campaign has a value with the same name.
    for name, number in [*own_labels, *game_labels]:
        for spelling in in_every_language(name):
            numbers[plain(spelling).casefold()] = number
    return numbers


def log_roll(
    play: Play, character_id: str | None, audience: Readers, result: Rolled, formula: str, comment: str
) -> None:
    """Logs the result of one dice expression, with the event that suits its kind."""
    roller = None
    readers = audience
    if character_id:
        roller = play[character_id]
        # A formula and its total would give a foe's sheet away, so only those who may read the sheet see the roll.
        readers = narrowest(audience, roller.open_to)

    values: dict[str, Any] = {"speaker": roller, "formula": formula, "comment": comment, **dict(result)}
    if isinstance(result, Listed):
        # The dice of such a roll are read one by one, so their total means nothing.
        del values["total"]

    if isinstance(result, Picked):
        play.emit("rolled_choice", only=readers, **values)
    elif isinstance(result, Tallied):
        values["counts"] = [f"[{face}]×{count}" for face, count in result.counts.items()]
        play.emit("rolled_tally", only=readers, **values)
    elif isinstance(result, OpenEnded):
        play.emit("rolled_open_ended", only=readers, **values)
    else:
        play.emit("rolled", only=readers, **values)


def check_wording_in(play: Play, text: str) -> str | None:
    """Returns the words after `/check` if the text asks for a check, and otherwise None.

    The words must have a check's name or a number in them. A line such as "/check this out" is ordinary talk.
    """
    command = CHECK_COMMAND.match(plain(text))
    if command is None:
        return None
    wording = text[command.end() :]
    named_keys = read_wording(wording, play.game.checks.names(play.ruleset, None)).keys
    if named_keys or re.search(r"\d", wording):
        return wording
    return None


def roll_typed_check(play: Play, character_id: str | None, wording: str, audience: Readers) -> None:
    """Rolls the check that the words after `/check` describe. Only the `audience` may see the result.

    Raises `InvalidError` if there is no character to roll for, or if the game does not understand the words.
    """
    if not character_id:
        raise InvalidError("check_without_character", field="text")
    called = play.game.checks.read(wording, play.ruleset, play[character_id])
    if called is None:
        raise InvalidError("unknown_check", field="text", example=play.game.words["check_example"])
    with answering(play, called, audience):
        play.game.checks.roll(play, character_id, called)


def all_gauges(play: Play, character_id: str) -> tuple[Gauge, ...]:
    """Returns a character's gauges: first the game's, and then those that the campaign has added."""
    character = play[character_id]
    game_gauges = play.game.sheet.gauges(character, play.ruleset)
    own_gauges = own_values.gauges(character, play.ruleset)
    return (*game_gauges, *own_gauges)


def apply_gauge_line(play: Play, character_id: str, line: GaugeLine) -> None:
    """Changes one of a character's gauges as a line such as `:HP-3` or `:HP+1d6` says.

    Raises `InvalidError` if the character has no such gauge, or if the change is too large.
    """
    gauges = all_gauges(play, character_id)
    gauge = line.find(gauges, play.game.words.terms)
    if gauge is None:
        raise InvalidError("unknown_gauge", name=line.name, gauges=[known.name for known in gauges])

    amount = line.amount()
    (result,) = roll(amount, play.dice, sheet_numbers(play, character_id))
    change = line.change(gauge, result.total)
    if abs(change) > MILLION:
        raise InvalidError("number_too_large", most=f"{MILLION:,}")

    # A bare number needs no line of its own in the log, because the change to the gauge shows it.
    if amount.comment or not amount.formula.isdigit():
        formula = f":{line.name}{line.sign}{amount.formula}"
        log_roll(play, character_id, None, result, formula, amount.comment)
    _change_gauge(play, character_id, gauge, change)


def _change_gauge(play: Play, character_id: str, gauge: Gauge, change: int) -> None:
    """Adds to a gauge. One of the game's gauges is changed by the game, so that its rules for damage apply."""
    character = play[character_id]
    if change == 0:
        play.emit("gauge_unchanged", character=character, gauge=gauge.name, only=character.open_to)
    elif gauge in play.game.sheet.gauges(character, play.ruleset):
        play.game.sheet.change_gauge(play, character_id, gauge.id, change)
    else:
        own_values.change_number(play, character_id, gauge.id, change)
