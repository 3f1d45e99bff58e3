"""A power, from its labelled lines."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from rules.core.effects import Until
from rules.games.infinity.paste import bonuses, figures
from rules.games.infinity.paste.figures import (
    COUNT,
    Glossary,
    first_of,
    given,
    glossary,
    has_only,
    number,
    says_nothing,
)
from rules.games.infinity.paste.gear import DAMAGE
from rules.games.infinity.paste.lines import Line
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.effects import Grants, InfinityEffectBody
from rules.games.infinity.sheet.rows import MOST_TARGETS, Power
from rules.games.infinity.sheet.traits import ATTRIBUTES, SKILLS, DamageType

TELLING = ("action", "cost", "potency", "roll", "against", "deals", "heals", "condition")
"""With any of these lines, something is a power."""
MEANINGS = (*TELLING, "range", "lasts", "targets", "bonus", "once")
ACTIONS = (
    ("整轮|全回合", "whole_round"), ("标准", "standard"), ("移动", "move"),
    ("迅捷", "swift"), ("反射", "reflex_action"), ("自由|无动作", "free_action"),
)  # fmt: skip
AGAINST = (("意志", "will_save"), ("反射", "reflex"), ("强韧", "fortitude"), ("接触", "touch"), ("防御", "defence"))
SPANS = (("影片|恐怖片|电影", "a_film"), ("天|日", "a_day"), ("场景|遭遇|战斗", "a_scene"))
WOUNDS = (("A|恶性", "A"), ("L|严重", "L"), ("B|冲击", "B"))
MINUTES = {"分钟": 1, "小时": 60, "天": 1440}
MINUTES_IN_A_YEAR = 365 * MINUTES["天"]
POOL_NAME = r"(?:(?![或和及与])[一-鿿]){0,5}"


def _cost(line: Line) -> dict[str, Any]:
    """Of `1点魔力`, `内力1点` or a bare `1`. A pool that is not named is any."""
    text, willpower = line.value, number(line.value, "#点?意志", "意志力?#")
    text = re.sub(r"\d+ ?点?意志力?|意志力? ?\d+ ?点?", lambda found: " " * len(found[0]), text)
    found = re.search(rf"(?P<before>{POOL_NAME}) ?(?P<cost>\d{{1,3}})(?!\d) ?点?(?P<after>{POOL_NAME})", text)
    if found is None:
        return given(willpower_cost=willpower)
    start, end = found.span("after" if found["after"] else "before")
    is_named = end > start and not re.search("能量|任意|每", text[start:end])
    pool = line.raw_value[start:end] if is_named else None
    return given(willpower_cost=willpower, cost=int(found["cost"]), pool=pool, any_pool=not is_named)


def _roll(values: Mapping[str, str]) -> dict[str, Any]:
    attributes, skills = glossary(ATTRIBUTES), glossary(tuple(SKILLS))
    pair = rf"({attributes.pattern}) ?\+ ?({skills.pattern})"
    found = re.search(pair, values.get("roll", "")) or re.search(
        rf"{pair}[^,。]{{0,8}}(?:检定|判定)", values.get("effect", "")
    )
    if found is None:
        return given(attribute=attributes.first_in(values.get("roll", "")))
    return {"attribute": attributes.keys[found[1]], "skill": skills.keys[found[2]]}


def _until(text: str) -> Until | None:
    """One that depends on anything but successes is left to the GM."""
    if "场景" in text or "战斗" in text:
        return Until(wrap_up=True)
    found = re.fullmatch(rf"(?:每成功数?/?)?{COUNT}个? ?(轮|回合|分钟|小时|天)(?:/?每?成功数?)?。?", text)
    amount = figures.count(found[1]) if found else 0
    if found is None or not amount:
        return None
    if found[2] not in MINUTES:
        return Until(round_end=amount)
    minutes = amount * MINUTES[found[2]]
    return Until(minutes=minutes) if minutes <= MINUTES_IN_A_YEAR else None


def _effect(name: str, values: Mapping[str, str]) -> InfinityEffectBody | None:
    until = _until(values.get("lasts", ""))
    grants, _ = bonuses.read(values.get("bonus", ""))
    if until is None and grants == Grants():
        return None
    return InfinityEffectBody(name=name, until=until, **dict(grants))


def _fixed_amount(text: str) -> int | None:
    """Returns the number of points that a line gives, or None if they go by successes."""
    found = re.search(DAMAGE, text) or re.search(r"(\d{1,3})(?!\d)", text)
    found = found or re.search(rf"(?<![十百]){COUNT}点", text)
    if found is None or re.search("每|成功", text):
        return None
    return figures.count(found[1]) or None


def _conditions(text: str, ruleset: InfinityRuleset) -> list[str]:
    if not text:
        return []
    return Glossary({key: condition.name for key, condition in ruleset.conditions.items()}).all_in(text)


def _outcome(values: Mapping[str, str], ruleset: InfinityRuleset) -> dict[str, Any]:
    deals, heals, condition = (values.get(key, "") for key in ("deals", "heals", "condition"))
    fields = given(deals=first_of(deals, WOUNDS), damage_type=glossary(get_args(DamageType)).first_in(deals))
    amounts = [_fixed_amount(deals)] if "deals" in fields else []
    # Damage and healing share one amount, so healing by another is left as text.
    if heals and not says_nothing(heals) and amounts in ([], [_fixed_amount(heals)]):
        fields["heals"] = first_of(heals, WOUNDS) or "L"
        amounts.append(_fixed_amount(heals))
    if conditions := _conditions(condition, ruleset):
        fields["condition"] = conditions[0]
        if amounts:
            fields["condition_points"] = _fixed_amount(condition)
        amounts.append(_fixed_amount(condition))
    if amounts:
        fields["amount"] = amounts[0]
    return fields


def _targets(text: str) -> int | None:
    if re.search("自身|自己|个人", text[:4]):
        return 0
    counted = re.search(rf"{COUNT} ?[个名]|^(\d{{1,2}})$", text)
    if counted:
        return min(MOST_TARGETS, figures.count(counted[1] or counted[2]))
    return MOST_TARGETS if re.search("半径|所有|锥|范围内", text) else 1 if re.search("目标|单体|生物", text) else None


def power(name: str, lines: list[Line], ruleset: InfinityRuleset, text: str = "") -> Power | None:
    labelled = {line.meaning: line for line in reversed(lines) if line.meaning}
    is_a_timed_bonus = "bonus" in labelled and "lasts" in labelled and "永久" not in labelled["lasts"].value
    if labelled.keys().isdisjoint(TELLING) and not is_a_timed_bonus:
        return None
    values = {meaning: line.value.strip() for meaning, line in labelled.items()}
    reach = re.fullmatch(r"(\d{1,3}) ?(?:米|公尺|m)?。?", values.get("range", ""))
    fields = given(
        action=first_of(values.get("action", ""), ACTIONS),
        potency=number(values.get("potency", ""), "^#"),
        against=first_of(values.get("against", ""), AGAINST),
        dc=number(values.get("roll", "") + values.get("against", ""), "DC[:=]?#") or None,
        targets=_targets(values.get("targets", "")),
        range=int(reach[1]) or None if reach else 1 if "接触" in values.get("range", "") else None,
        once=first_of(values.get("once", ""), SPANS),
        effect=_effect(name, values),
        per_success="成功" in values.get("lasts", "") or None,
    )
    cost = _cost(labelled["cost"]) if "cost" in labelled else {}
    return Power(name=name, text=text, **fields, **cost, **_roll(values), **_outcome(values, ruleset))


def _amount_is_read(text: str, amount: int | None) -> bool:
    if figures.is_a_formula(text):
        return False
    if re.search("每|成功", text):
        return amount is None and has_only(text, 1, 1)
    if re.search("[二两三四五六七八九][十百]|十[一二三四五六七八九]", text):
        return False
    return _fixed_amount(text) == amount and has_only(text, amount)


def _has_one_of(text: str, meanings: tuple[tuple[str, str], ...]) -> bool:
    return sum(bool(re.search(pattern, text)) for pattern, _ in meanings) == 1


def _is_read(line: Line, power: Power, ruleset: InfinityRuleset) -> bool:
    text = line.value.strip()
    match line.meaning:
        case "action":
            return _has_one_of(text, ACTIONS) and has_only(text, 1)
        case "cost":
            is_fixed = not figures.is_a_formula(text) and not re.search("每|或", text)
            return is_fixed and bool(_cost(line)) and has_only(text, power.cost, power.willpower_cost)
        case "potency":
            return text.strip("。") == str(power.potency)
        case "roll":
            is_whole = set(figures.traits().all_in(text)) <= {power.attribute, power.skill}
            return power.attribute is not None and is_whole and has_only(text, power.dc)
        case "against":
            is_one = _has_one_of(text.replace("接触防御", "接触"), AGAINST) if power.against != "dc" else "DC" in text
            return is_one and has_only(text, power.dc)
        case "deals":
            is_one = _has_one_of(text, WOUNDS) and len(glossary(get_args(DamageType)).all_in(text)) <= 1
            return is_one and _amount_is_read(text, power.amount)
        case "heals":
            return power.heals is not None and _amount_is_read(text, power.amount)
        case "condition":
            points = power.condition_points or power.amount
            return len(_conditions(text, ruleset)) == 1 and _amount_is_read(text, points)
        case "range":
            return power.range is not None
        case "lasts":
            return _until(text) is not None
        case "targets":
            # On a board, it is the user who picks everyone in an area.
            is_an_area = bool(re.search("半径|锥|范围内", text))
            return _targets(text) is not None and (is_an_area or has_only(text, power.targets))
        case "bonus":
            return bonuses.read(text)[1]
        case _:
            return _has_one_of(text, SPANS) and has_only(text, 1) and not re.search("[两二三四五六七八九十]次", text)


def verdicts(lines: list[Line], power: Power, ruleset: InfinityRuleset) -> dict[Line, bool]:
    """Returns, for each line that a power could be read from, whether all of it was. Of a label, only the first is."""
    found: dict[Line, bool] = {}
    seen = set()
    for line in lines:
        if line.meaning in MEANINGS:
            found.setdefault(line, line.meaning not in seen and _is_read(line, power, ruleset))
            seen.add(line.meaning)
    return found
