"""Energy pools, from the lines that name them and say how they come back."""

import re

from rules.core.text import is_named, say
from rules.games.infinity.paste.figures import glossary, has_only, is_a_formula, number, says_nothing
from rules.games.infinity.paste.lines import Line, plain
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.rows import Energy, Refill
from rules.games.infinity.sheet.traits import ATTRIBUTES

POOL = re.compile(r"([^\W\d]{1,8}?)池?(?: ?[(, ](.*\+.*|.*\)))?。?$")
RECOVERY_CLAUSE = re.compile(r"[,;。] ?([^,;。()]*(?:[恢回]复|回满|补满).*)$")
RECOVERY_LABEL = re.compile(r"(?P<pool>.*?)池?的?[恢回]复(?P<manner>方式|方法|速度|机制)?")
OCCASIONS: tuple[tuple[str, Refill], ...] = (
    ("长休息?|(?<!每)[8八]个?小时|睡眠", "each_long_rest"),
    ("短休息?|休息15分钟", "each_short_rest"),
    ("每[1一]?个?小时", "each_hour"),
    ("每[天日]|[1一]天|24小时", "each_day"),
    ("场景|战斗", "each_scene"),
    ("影片|恐怖片|电影", "each_film"),
)


def _recovering(pool: Energy, text: str) -> Energy | None:
    """Returns the pool with the recovery that a text gives, or None if that is no fixed amount at one occasion."""
    if text.strip("。 ") == "无" or re.fullmatch(r"(?:不会|不能|不可|无法)[^,;]{0,8}[恢回]复。?", text):
        return pool.but(refills="by_hand")
    occasions = [(pattern, occasion) for pattern, occasion in OCCASIONS if re.search(pattern, text)]
    if len(occasions) != 1 or is_a_formula(text) or re.search("检定|判定|倍|半|分之|等于|相当", text):
        return None
    [(pattern, occasion)] = occasions
    rest = re.sub(pattern, " ", text)
    amount = number(rest, "#")
    if amount == 0 or not has_only(rest, amount) or re.search("[一两二三四五六七八九十]点", rest):
        return None
    return pool.but(refills=occasion, refills_by=amount)


def _pool(line: Line, ruleset: InfinityRuleset) -> tuple[Energy | None, bool]:
    """Returns the pool that a line names, and whether all of the line was read."""
    recovery = RECOVERY_CLAUSE.search(line.value)
    text = line.value[: recovery.start()] if recovery else line.value
    found = POOL.match(text)
    if found is None or found[1] in ("无", "没有", "特殊"):
        return None, says_nothing(line.value)
    name = line.raw_value[: found.end(1)]
    keys = glossary(ATTRIBUTES).all_in(found[2] or "")
    pool = next((known for known in ruleset.energies.values() if is_named(known.name, name)), None)
    if pool is None or keys:
        pool = Energy(name=name, **dict(zip(("first", "second"), keys, strict=False)))
    is_whole = len(keys) <= 2 and has_only(text)
    if recovery is None:
        return pool, is_whole
    recovering = _recovering(pool, recovery[1])
    return recovering or pool, is_whole and recovering is not None


def _prose_about_recovery(lines: list[Line], pools: list[Energy]) -> list[Line]:
    """Returns the paragraphs that are headed by a pool's name and speak of recovery. Prose is never guessed at."""
    names = {plain(say(pool.name, "hans")) for pool in pools}
    return [
        line for line in lines if (line.label or "").removesuffix("池") in names and re.search("[恢回]复", line.value)
    ]


def read(lines: list[Line], ruleset: InfinityRuleset) -> tuple[list[Energy], dict[Line, bool]]:
    """Returns the pools and, for each line that is about one, whether all of it was read."""
    pools: list[Energy] = []
    verdicts: dict[Line, bool] = {}
    for line in lines:
        if line.meaning == "energy":
            pool, verdicts[line] = _pool(line, ruleset)
            if pool:
                pools.append(pool)
    for line in lines:
        label = RECOVERY_LABEL.fullmatch(line.label or "")
        if label is None:
            continue
        if label["manner"]:
            verdicts[line] = False
        for place, pool in enumerate(pools):
            if label["pool"] in ("", "能量", plain(say(pool.name, "hans"))):
                recovering = _recovering(pool, line.value.strip())
                verdicts[line] = recovering is not None
                pools[place] = recovering or pool
    for line in _prose_about_recovery(lines, pools):
        verdicts.setdefault(line, False)
    return pools, verdicts
