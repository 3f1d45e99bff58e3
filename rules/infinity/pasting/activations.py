"""A power, from its labelled lines."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from rules.effects import Until
from rules.infinity.effects import InfinityEffectBody
from rules.infinity.pasting import figures
from rules.infinity.pasting.figures import COUNT, Glossary, first_of, given, glossary, number
from rules.infinity.pasting.gear import DAMAGE
from rules.infinity.pasting.lines import Line
from rules.infinity.ruleset import InfinityRuleset
from rules.infinity.sheet import MOST_TARGETS, Power
from rules.infinity.traits import ATTRIBUTES, SKILLS, DamageType

TELLING = ("action", "cost", "potency", "roll", "against", "deals", "heals", "condition")
"""With any of these lines, something is a power."""
ACTIONS = (
    ("整轮|全回合", "whole_round"), ("标准", "standard"), ("移动", "move"),
    ("迅捷", "swift"), ("反射", "reflex_action"), ("自由|无动作", "free_action"),
)  # fmt: skip
AGAINST = (("意志", "will_save"), ("反射", "reflex"), ("强韧", "fortitude"), ("接触", "touch"), ("防御", "defence"))
SPANS = (("影片|恐怖片|电影", "a_film"), ("天|日", "a_day"), ("场景|遭遇|战斗", "a_scene"))
WOUNDS = (("A|恶性", "A"), ("L|严重", "L"), ("B|冲击", "B"))
MINUTES = {"分钟": 1, "小时": 60, "天": 1440}
ADJUSTABLE = (*ATTRIBUTES, "defence", "speed", "initiative", "health_max", "fast_healing", "regeneration")


def _cost(line: Line) -> dict[str, Any]:
    """Of `1点魔力`, `内力1点` or a bare `1`. A pool that is not named is any."""
    text, willpower = line.value, number(line.value, "#点?意志", "意志力?#")
    text = re.sub(r"\d+ ?点?意志力?|意志力? ?\d+ ?点?", lambda found: " " * len(found[0]), text)
    found = re.search(r"(?P<before>[一-鿿]{0,5}) ?(?P<cost>\d{1,3})(?!\d) ?点?(?P<after>[一-鿿]{0,5})", text)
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
    return Until(minutes=min(amount * MINUTES[found[2]], 525_600)) if found[2] in MINUTES else Until(round_end=amount)


def _effect(name: str, values: Mapping[str, str]) -> InfinityEffectBody | None:
    until, adjust = _until(values.get("lasts", "")), glossary(ADJUSTABLE).tallies(values.get("bonus", ""))
    if not (until or adjust):
        return None
    healing: dict[str, Any] = {
        key: max(0, adjust.pop(key)) for key in ("fast_healing", "regeneration") if key in adjust
    }
    modifiers = glossary(("attack", *SKILLS)).tallies(values.get("bonus", ""))
    return InfinityEffectBody(name=name, until=until, adjust=adjust, modifiers=modifiers, **healing)


def _outcome(values: Mapping[str, str], ruleset: InfinityRuleset) -> dict[str, Any]:
    deals, heals, condition = (values.get(key, "") for key in ("deals", "heals", "condition"))
    said = deals or heals or condition
    fixed = re.search(DAMAGE, said) or re.search(r"(\d{1,3})(?!\d)", said)
    return given(
        deals=first_of(deals, WOUNDS),
        heals=first_of(heals, WOUNDS) or ("L" if heals else None),
        condition=Glossary({key: each.name for key, each in ruleset.conditions.items()}).first_in(condition)
        if condition
        else None,
        damage_type=glossary(get_args(DamageType)).first_in(deals),
        amount=int(fixed[1]) or None if fixed and not re.search("每|成功", said) else None,
    )


def _targets(text: str) -> int | None:
    if re.search("自身|自己|个人", text[:4]):
        return 0
    counted = re.search(rf"{COUNT} ?[个名]|^(\d{{1,2}})$", text)
    if counted:
        return min(MOST_TARGETS, figures.count(counted[1] or counted[2]))
    return MOST_TARGETS if re.search("半径|所有|锥|范围内", text) else 1 if re.search("目标|单体|生物", text) else None


def power(name: str, lines: list[Line], ruleset: InfinityRuleset, text: str = "") -> Power | None:
    labelled = {line.meaning: line for line in reversed(lines) if line.meaning}
    if labelled.keys().isdisjoint(TELLING):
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
