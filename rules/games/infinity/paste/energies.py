"""Reads energy pools from the lines that name them and say how they refill."""

import re
from typing import NamedTuple

from rules.core.text import is_named, say
from rules.games.infinity.paste.glossary import ATTRIBUTE_NAMES, matching_keys
from rules.games.infinity.paste.lines import Line, normalise, with_meaning
from rules.games.infinity.paste.numbers import NumberPattern, has_no_other_numbers, is_a_formula, says_nothing
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.rows import Energy, Refill
from rules.games.infinity.sheet.traits import Attribute

# `魔力`, `潮力池(感知+风度)` or `潮力,感知+风度`.
POOL = re.compile(
    r"""
    (?P<name>[^\W\d]{1,8}?) 池?
    (?: [ ]? [(, ] (?P<size> .*\+.* | .*\) ) )?    # a sum, or anything up to a closing bracket
    。?$
    """,
    re.VERBOSE,
)
# These words, "none" and "special", stand where a name would.
NOT_POOL_NAMES = ("无", "没有", "特殊")
# A pool's maximum is the sum of this many attributes.
ATTRIBUTES_OF_A_POOL = 2

# The end of `灯油(耐力+决心),短休息后回满`, from the comma on.
RECOVERY_CLAUSE = re.compile(r"[,;。] ?(?P<recovery>[^,;。()]*(?:[恢回]复|回满|补满).*)$")
# The labels `恢复`, `恢复方式` and `灯油池的回复速度`.
RECOVERY_LABEL = re.compile(r"(?P<pool>.*?)池?的?[恢回]复(?P<manner>方式|方法|速度|机制)?")
# Either word for "recover": `恢复`, `回复`.
RECOVERY_WORD = re.compile("[恢回]复")
# `不会自行恢复`.
NEVER_RECOVERS = re.compile(r"(?:不会|不能|不可|无法)[^,;]{0,8}[恢回]复。?")
# Words for a roll, a multiple or a share: `检定`, `一半`.
VARYING_AMOUNT = re.compile("检定|判定|倍|半|分之|等于|相当")
# `三点`.
POINTS_IN_NUMERALS = re.compile("[一两二三四五六七八九十]点")
POINTS = NumberPattern("#")  # the `1` of `恢复1点`
# The words that show when a pool refills.
REFILL_WORDS: dict[Refill, str] = {
    "each_long_rest": "长休息?|(?<!每)[8八]个?小时|睡眠",
    "each_short_rest": "短休息?|休息15分钟",
    "each_hour": "每[1一]?个?小时",
    "each_day": "每[天日]|[1一]天|24小时",
    "each_scene": "场景|战斗",
    "each_film": "影片|恐怖片|电影",
}


class PoolLine(NamedTuple):
    """The pool that one line names, if any, and whether that is all that the line says."""

    pool: Energy | None
    is_fully_read: bool


class Pools(NamedTuple):
    """The pools of some lines. `fully_read` says, for each line that is about a pool, whether all of it was read."""

    pools: list[Energy]
    fully_read: dict[Line, bool]


def _with_recovery(pool: Energy, text: str) -> Energy | None:
    """Returns the pool with the recovery that a text gives, or None if that is no fixed amount at one occasion."""
    if text.strip("。 ") == "无" or NEVER_RECOVERS.fullmatch(text):
        return pool.but(refills="by_hand")

    occasions = matching_keys(text, REFILL_WORDS)
    if len(occasions) != 1 or is_a_formula(text) or VARYING_AMOUNT.search(text):
        return None
    occasion = occasions[0]

    # The occasion may have a number of its own, as `8小时` does, which is not the amount.
    rest = re.sub(REFILL_WORDS[occasion], " ", text)
    points = POINTS.find(rest)
    if points == 0 or not has_no_other_numbers(rest, points) or POINTS_IN_NUMERALS.search(rest):
        return None
    # Without a number, the pool refills completely.
    return pool.but(refills=occasion, refills_by=points)


def _pool_named(name: str, attributes: list[Attribute], ruleset: InfinityRuleset) -> Energy:
    """Returns a pool that is sized by these attributes. Without any, the library's pool of that name is preferred."""
    if len(attributes) >= ATTRIBUTES_OF_A_POOL:
        return Energy(name=name, first=attributes[0], second=attributes[1])
    if attributes:
        return Energy(name=name, first=attributes[0])
    for library_pool in ruleset.energies.values():
        if is_named(library_pool.name, name):
            return library_pool
    return Energy(name=name)


def _read_pool_line(line: Line, ruleset: InfinityRuleset) -> PoolLine:
    """Reads a line such as `能量池:灯油(耐力+决心),短休息后回满`."""
    description = line.value
    recovery_clause = RECOVERY_CLAUSE.search(description)
    if recovery_clause:
        description = description[: recovery_clause.start()]

    match = POOL.match(description)
    if match is None or match["name"] in NOT_POOL_NAMES:
        return PoolLine(None, is_fully_read=says_nothing(line.value))
    name = line.raw_value[: match.end("name")]
    attributes = ATTRIBUTE_NAMES.find_all(match["size"] or "")
    pool = _pool_named(name, attributes, ruleset)
    is_fully_read = len(attributes) <= ATTRIBUTES_OF_A_POOL and has_no_other_numbers(description)
    if recovery_clause is None:
        return PoolLine(pool, is_fully_read)

    recovering_pool = _with_recovery(pool, recovery_clause["recovery"])
    if recovering_pool is None:
        return PoolLine(pool, is_fully_read=False)
    return PoolLine(recovering_pool, is_fully_read)


def _normalised_name(pool: Energy) -> str:
    return normalise(say(pool.name, "hans"))


def _apply_recovery_line(line: Line, reading: Pools) -> None:
    """If a line is one such as `恢复方式:每小时恢复1点`, gives that recovery to the pools that it is about."""
    label = RECOVERY_LABEL.fullmatch(line.label or "")
    if label is None:
        return
    if label["manner"]:
        # Such a label is surely about a pool, so it counts as unread unless a pool takes it below.
        reading.fully_read[line] = False

    is_about_every_pool = label["pool"] in ("", "能量")
    for index, pool in enumerate(reading.pools):
        if is_about_every_pool or label["pool"] == _normalised_name(pool):
            recovering_pool = _with_recovery(pool, line.value.strip())
            reading.fully_read[line] = recovering_pool is not None
            if recovering_pool:
                reading.pools[index] = recovering_pool


def _prose_about_recovery(lines: list[Line], pools: list[Energy]) -> list[Line]:
    """Returns the paragraphs that are labelled with a pool's name and speak of recovery."""
    pool_names = {_normalised_name(pool) for pool in pools}
    paragraphs = []
    for line in lines:
        label = (line.label or "").removesuffix("池")
        if label in pool_names and RECOVERY_WORD.search(line.value):
            paragraphs.append(line)
    return paragraphs


def read_pools(lines: list[Line], ruleset: InfinityRuleset) -> Pools:
    """Returns the pools that some lines give, each with its recovery."""
    reading = Pools(pools=[], fully_read={})
    for line in with_meaning(lines, "energy"):
        pool, is_fully_read = _read_pool_line(line, ruleset)
        reading.fully_read[line] = is_fully_read
        if pool:
            reading.pools.append(pool)

    for line in lines:
        _apply_recovery_line(line, reading)

    # Prose is never guessed at, so it is marked as unread.
    for line in _prose_about_recovery(lines, reading.pools):
        reading.fully_read.setdefault(line, False)
    return reading
