"""Reads a power from its labelled lines, such as `动作:标准` and `伤害:3L`."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from rules.core.effects import Until
from rules.games.infinity.paste.bonuses import read_bonuses
from rules.games.infinity.paste.gear import DAMAGE
from rules.games.infinity.paste.glossary import (
    ATTRIBUTE_NAMES,
    DAMAGE_TYPE_NAMES,
    SKILL_NAMES,
    Glossary,
    first_matching_key,
)
from rules.games.infinity.paste.lines import Line, first_value, with_meaning
from rules.games.infinity.paste.numbers import COUNT, NumberPattern, omit_missing, parse_count, says_nothing
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.effects import Grants, InfinityEffectBody
from rules.games.infinity.sheet.rows import MOST_TARGETS, Power

# A line with any of these meanings shows that a paragraph is a power.
SIGNS_OF_A_POWER = ("action", "cost", "potency", "roll", "against", "deals", "heals", "condition")

# Each table gives the words that show each choice. The first choice that is found wins.
ACTION_WORDS = {
    "whole_round": "整轮|全回合",
    "standard": "标准",
    "move": "移动",
    "swift": "迅捷",
    "reflex_action": "反射",
    "free_action": "自由|无动作",
}
AGAINST_WORDS = {"will_save": "意志", "reflex": "反射", "fortitude": "强韧", "touch": "接触", "defence": "防御"}
ONCE_WORDS = {"a_film": "影片|恐怖片|电影", "a_day": "天|日", "a_scene": "场景|遭遇|战斗"}
WOUND_WORDS = {"A": "A|恶性", "L": "L|严重", "B": "B|冲击"}

POTENCY = NumberPattern("^#")  # `4`
DC = NumberPattern("DC[:=]?#")  # `DC3`
# `20米`, `20`.
METRES = re.compile(r"(?P<metres>\d{1,3}) ?(?:米|公尺|m)?。?")
TOUCH_RANGE = 1

WILLPOWER_COST = NumberPattern("#点?意志", "意志力?#")  # `1点意志力`, `意志1`
# The whole of `1点意志力` or `意志1点`.
WILLPOWER_PHRASE = re.compile(r"\d+ ?点?意志力?|意志力? ?\d+ ?点?")
# Up to five Chinese characters, none of them "or" or "and": `魔力`.
POOL_NAME = r"(?:(?![或和及与])[一-鿿]){0,5}"
# `1点魔力`, `内力1点` or a bare `1`.
ENERGY_COST = re.compile(
    rf"""
    (?P<pool_before>{POOL_NAME}) [ ]?
    (?P<points>\d{{1,3}})(?!\d) [ ]? 点?
    (?P<pool_after>{POOL_NAME})
    """,
    re.VERBOSE,
)
# "Energy", "any" and "each" name no pool: `1点任意能量`.
NOT_A_POOL_NAME = re.compile("能量|任意|每")

# `3轮`, `十分钟` or `1轮/每成功数`.
DURATION = re.compile(
    rf"""
    (?:每成功数?/?)?      # "for each success", before the time
    {COUNT} 个? [ ]?
    (?P<unit>轮|回合|分钟|小时|天)
    (?:/?每?成功数?)?     # or after it
    。?
    """,
    re.VERBOSE,
)
ROUND_UNITS = ("轮", "回合")
MINUTES_BY_UNIT = {"分钟": 1, "小时": 60, "天": 24 * 60}
MINUTES_IN_A_YEAR = 365 * 24 * 60

# An amount that goes by the roll: `每成功1点`.
PER_SUCCESS = re.compile("每|成功")
# The `2` of `燃烧2`.
POINTS_IN_DIGITS = re.compile(r"(?P<count>\d{1,3})(?!\d)")
# `二点`, but not the end of `十二点`.
POINTS_IN_NUMERALS = re.compile(rf"(?<![十百]){COUNT}点")

# `自身`. It counts only at the start of the value.
SELF = re.compile("自身|自己|个人")
SELF_SEARCH_LENGTH = 4
# `3个`, `两名` or a bare `3`.
TARGET_COUNT = re.compile(rf"{COUNT} ?[个名]|^(?P<bare_count>\d{{1,2}})$")
# `半径10米`, `所有敌人`.
MANY_TARGETS = re.compile("半径|所有|锥|范围内")
# `单体`, `接触的生物`.
ONE_TARGET = re.compile("目标|单体|生物")


class Cost(NamedTuple):
    """What a power costs. A field is None if the line does not give it."""

    willpower: int | None = None
    energy: int | None = None
    pool: str | None = None


class Roll(NamedTuple):
    """The keys of the attribute and the skill that a power rolls."""

    attribute: str | None
    skill: str | None


@dataclass
class Outcome:
    """What a power does to its targets. The fields are those of `Power`."""

    deals: str | None = None
    heals: str | None = None
    condition: str | None = None
    amount: int | None = None
    condition_points: int | None = None


def _blank_out(match: re.Match[str]) -> str:
    return " " * len(match[0])


def read_cost(line: Line) -> Cost:
    """Reads a line such as `能耗:2点魔力,1点意志力`."""
    willpower = WILLPOWER_COST.find(line.value)
    # Spaces take the place of the willpower, so that positions still match the line as it was typed.
    text = WILLPOWER_PHRASE.sub(_blank_out, line.value)
    match = ENERGY_COST.search(text)
    if match is None:
        return Cost(willpower)

    energy = int(match["points"])
    group = "pool_after" if match["pool_after"] else "pool_before"
    if not match[group] or NOT_A_POOL_NAME.search(match[group]):
        return Cost(willpower, energy)
    return Cost(willpower, energy, pool=line.raw_value[match.start(group) : match.end(group)])


def _read_roll(roll_text: str, effect_text: str) -> Roll:
    """Returns what the roll's line names. If that is no attribute and skill, the effect's line may name them."""
    pair = rf"(?P<attribute>{ATTRIBUTE_NAMES.pattern}) ?\+ ?(?P<skill>{SKILL_NAMES.pattern})"  # `智力+神秘学`
    pair_called_a_check = rf"{pair}[^,。]{{0,8}}(?:检定|判定)"  # `智力+神秘学的检定`
    match = re.search(pair, roll_text) or re.search(pair_called_a_check, effect_text)
    if match is None:
        return Roll(ATTRIBUTE_NAMES.find_first(roll_text), skill=None)
    return Roll(ATTRIBUTE_NAMES.key_by_spelling[match["attribute"]], SKILL_NAMES.key_by_spelling[match["skill"]])


def read_duration(text: str) -> Until | None:
    """Returns when an effect ends, or None if that is left to the GM.

    It is left to the GM if it depends on anything but successes, or is more than a year away.
    """
    # An effect that lasts for "the scene" or "the fight" ends when the fight is wrapped up.
    if "场景" in text or "战斗" in text:
        return Until(wrap_up=True)

    match = DURATION.fullmatch(text)
    if match is None:
        return None
    count = parse_count(match["count"])
    if count == 0:
        return None
    if match["unit"] in ROUND_UNITS:
        return Until(round_end=count)
    minutes = count * MINUTES_BY_UNIT[match["unit"]]
    if minutes > MINUTES_IN_A_YEAR:
        return None
    return Until(minutes=minutes)


def _read_effect(name: str, duration_text: str, bonus_text: str) -> InfinityEffectBody | None:
    """Returns the effect that a power leaves, or None if it has neither a duration nor a bonus."""
    until = read_duration(duration_text)
    grants = read_bonuses(bonus_text).grants
    if until is None and grants == Grants():
        return None
    return InfinityEffectBody(name=name, until=until, **dict(grants))


def read_fixed_amount(text: str) -> int | None:
    """Returns the number of points that a text gives, or None if it gives none or they go by successes."""
    if PER_SUCCESS.search(text):
        return None
    match = DAMAGE.search(text) or POINTS_IN_DIGITS.search(text) or POINTS_IN_NUMERALS.search(text)
    if match is None:
        return None
    return parse_count(match["count"]) or None


def find_conditions(text: str, ruleset: InfinityRuleset) -> list[str]:
    """Returns the keys of the campaign's conditions that a text names."""
    if not text:
        return []
    names = {key: condition.name for key, condition in ruleset.conditions.items()}
    return Glossary(names).find_all(text)


def _read_outcome(damage_text: str, healing_text: str, condition_text: str, ruleset: InfinityRuleset) -> Outcome:
    outcome = Outcome(deals=first_matching_key(damage_text, WOUND_WORDS))
    if outcome.deals:
        outcome.amount = read_fixed_amount(damage_text)

    if healing_text and not says_nothing(healing_text):
        healed = read_fixed_amount(healing_text)
        # Damage and healing share one amount, so healing by another amount is left as text.
        if not outcome.deals or healed == outcome.amount:
            outcome.heals = first_matching_key(healing_text, WOUND_WORDS) or "L"
            outcome.amount = healed

    conditions = find_conditions(condition_text, ruleset)
    if conditions:
        outcome.condition = conditions[0]
        if outcome.deals or outcome.heals:
            outcome.condition_points = read_fixed_amount(condition_text)
        else:
            outcome.amount = read_fixed_amount(condition_text)
    return outcome


def read_targets(text: str) -> int | None:
    """Returns the most targets that a power may have, or None if the text does not say. 0 means its user."""
    if SELF.search(text[:SELF_SEARCH_LENGTH]):
        return 0
    match = TARGET_COUNT.search(text)
    if match:
        count = parse_count(match["count"] or match["bare_count"])
        return min(MOST_TARGETS, count)
    if MANY_TARGETS.search(text):
        return MOST_TARGETS
    if ONE_TARGET.search(text):
        return 1
    return None


def _read_range(text: str) -> int | None:
    """Returns a range in metres, or None if the text gives none."""
    match = METRES.fullmatch(text)
    if match:
        return int(match["metres"]) or None
    if "接触" in text:
        return TOUCH_RANGE
    return None


def _is_a_power(lines: list[Line]) -> bool:
    meanings = {line.meaning for line in lines}
    if not meanings.isdisjoint(SIGNS_OF_A_POWER):
        return True
    # A bonus with a duration has to be switched on, unless that duration is "permanent".
    return "bonus" in meanings and "lasts" in meanings and "永久" not in first_value(lines, "lasts")


def read_power(name: str, text: str, lines: list[Line], ruleset: InfinityRuleset) -> Power | None:
    """Returns the power that some lines describe, or None if they describe none. `text` is its description.

    If several lines have the same meaning, only the first is read.
    """
    if not _is_a_power(lines):
        return None

    def value_of(meaning: str) -> str:
        return first_value(lines, meaning).strip()

    cost_lines = with_meaning(lines, "cost")
    cost = read_cost(cost_lines[0]) if cost_lines else Cost()
    roll = _read_roll(value_of("roll"), value_of("effect"))
    outcome = _read_outcome(value_of("deals"), value_of("heals"), value_of("condition"), ruleset)
    fields = omit_missing(
        action=first_matching_key(value_of("action"), ACTION_WORDS),
        once=first_matching_key(value_of("once"), ONCE_WORDS),
        willpower_cost=cost.willpower,
        cost=cost.energy,
        pool=cost.pool,
        # If a cost names no pool, any pool may pay it.
        any_pool=cost.energy is not None and cost.pool is None,
        attribute=roll.attribute,
        skill=roll.skill,
        potency=POTENCY.find(value_of("potency")),
        against=first_matching_key(value_of("against"), AGAINST_WORDS),
        dc=DC.find(value_of("roll") + value_of("against")) or None,
        targets=read_targets(value_of("targets")),
        range=_read_range(value_of("range")),
        deals=outcome.deals,
        damage_type=DAMAGE_TYPE_NAMES.find_first(value_of("deals")),
        heals=outcome.heals,
        condition=outcome.condition,
        amount=outcome.amount,
        condition_points=outcome.condition_points,
        effect=_read_effect(name, value_of("lasts"), value_of("bonus")),
        per_success="成功" in value_of("lasts"),
    )
    return Power(name=name, text=text, **fields)
