"""Checks whether a power that was read holds all that its lines say. A line that says more is quoted in a warning."""

import re
from collections.abc import Mapping

from rules.games.infinity.paste import powers
from rules.games.infinity.paste.bonuses import read_bonuses
from rules.games.infinity.paste.glossary import ATTRIBUTE_AND_SKILL_NAMES, DAMAGE_TYPE_NAMES, matching_keys
from rules.games.infinity.paste.lines import Line
from rules.games.infinity.paste.numbers import has_no_other_numbers, is_a_formula
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.rows import Power

# The meanings of all the lines that a power is read from.
CHECKED_MEANINGS = (*powers.SIGNS_OF_A_POWER, "range", "lasts", "targets", "bonus", "once")

# Numerals past ten, which are not read: `二十`, `十二`.
LARGE_NUMERAL = re.compile("[二两三四五六七八九][十百]|十[一二三四五六七八九]")
# A cost that repeats, or that offers a choice: `每轮1点`, `1点魔力或内力`.
VARYING_COST = re.compile("每|或")
# `半径10米`, `锥形`.
AREA = re.compile("半径|锥|范围内")
# More than once: `每天三次`.
SEVERAL_TIMES = re.compile("[两二三四五六七八九十]次")


def _names_one_choice(text: str, words_by_choice: Mapping[str, str]) -> bool:
    return len(matching_keys(text, words_by_choice)) == 1


def _is_amount_read(text: str, amount: int | None) -> bool:
    """Returns whether a text gives just this amount. An amount of None means one point for each success."""
    if is_a_formula(text):
        return False
    if powers.PER_SUCCESS.search(text):
        # The text may spell out both ones, as `每1成功1点` does.
        return amount is None and has_no_other_numbers(text, 1, 1)
    if LARGE_NUMERAL.search(text):
        return False
    return powers.read_fixed_amount(text) == amount and has_no_other_numbers(text, amount)


def _is_cost_read(line: Line, power: Power) -> bool:
    text = line.value.strip()
    if is_a_formula(text) or VARYING_COST.search(text):
        return False
    cost = powers.read_cost(line)
    if cost.willpower is None and cost.energy is None:
        return False
    return has_no_other_numbers(text, power.cost, power.willpower_cost)


def _is_roll_read(text: str, power: Power) -> bool:
    if power.attribute is None:
        return False
    named_traits = set(ATTRIBUTE_AND_SKILL_NAMES.find_all(text))
    return named_traits <= {power.attribute, power.skill} and has_no_other_numbers(text, power.dc)


def _is_against_read(text: str, power: Power) -> bool:
    if not has_no_other_numbers(text, power.dc):
        return False
    if power.against == "dc":
        return "DC" in text
    # "Touch defence" is one choice, although it has the words of two.
    return _names_one_choice(text.replace("接触防御", "接触"), powers.AGAINST_WORDS)


def _is_damage_read(text: str, power: Power) -> bool:
    if not _names_one_choice(text, powers.WOUND_WORDS) or len(DAMAGE_TYPE_NAMES.find_all(text)) > 1:
        return False
    return _is_amount_read(text, power.amount)


def _is_condition_read(text: str, power: Power, ruleset: InfinityRuleset) -> bool:
    if len(powers.find_conditions(text, ruleset)) != 1:
        return False
    return _is_amount_read(text, power.condition_points or power.amount)


def _are_targets_read(text: str, power: Power) -> bool:
    if powers.read_targets(text) is None:
        return False
    # The size of an area is not needed. On a board, it is the user who picks everyone in it.
    if AREA.search(text):
        return True
    return has_no_other_numbers(text, power.targets)


def _is_once_read(text: str) -> bool:
    if SEVERAL_TIMES.search(text):
        return False
    return _names_one_choice(text, powers.ONCE_WORDS) and has_no_other_numbers(text, 1)


def _is_fully_read(line: Line, power: Power, ruleset: InfinityRuleset) -> bool:
    text = line.value.strip()
    match line.meaning:
        case "action":
            return _names_one_choice(text, powers.ACTION_WORDS) and has_no_other_numbers(text, 1)
        case "cost":
            return _is_cost_read(line, power)
        case "potency":
            return text.strip("。") == str(power.potency)
        case "roll":
            return _is_roll_read(text, power)
        case "against":
            return _is_against_read(text, power)
        case "deals":
            return _is_damage_read(text, power)
        case "heals":
            return power.heals is not None and _is_amount_read(text, power.amount)
        case "condition":
            return _is_condition_read(text, power, ruleset)
        case "range":
            return power.range is not None
        case "lasts":
            return powers.read_duration(text) is not None
        case "targets":
            return _are_targets_read(text, power)
        case "bonus":
            return read_bonuses(text).is_fully_read
        case "once":
            return _is_once_read(text)
    return False


def check_power_lines(lines: list[Line], power: Power, ruleset: InfinityRuleset) -> dict[Line, bool]:
    """Returns, for each line that a power could be read from, whether all of it was.

    Only the first line of each meaning is read. A later one counts as unread, unless it is an exact copy.
    """
    fully_read: dict[Line, bool] = {}
    meanings_seen = set()
    for line in lines:
        if line.meaning not in CHECKED_MEANINGS or line in fully_read:
            continue
        is_first = line.meaning not in meanings_seen
        fully_read[line] = is_first and _is_fully_read(line, power, ruleset)
        meanings_seen.add(line.meaning)
    return fully_read
