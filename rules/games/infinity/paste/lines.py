"""Cuts a paste into blocks of lines, and finds each line's label."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from rules.core.base import CONTROL_CHARACTERS
from rules.core.scripts import simplifications

# A row of equals signs anywhere in a line, or a whole line of dashes: `=====`, `------`.
SEPARATOR = re.compile(r"[=＝]{3,}|^(?:[-_－＿]{4,}|[—─━]{3,})$")
# `=` in either width.
EQUALS_SIGN = re.compile("[=＝]")
# Two or more empty lines in a row.
EMPTY_LINES = re.compile(r"\n{3,}")
# The start of `价格:D+500` or of `* 动作:标准`.
LABEL = re.compile(
    r"""
    [*·•\-]?\s*                     # a bullet
    (?P<label>[^:,。!?]{1,20}?)\s*
    (?: : | (?<=价格); )\s*         # after "price", a semicolon is a slip for a colon
    """,
    re.VERBOSE,
)
LABEL_SEARCH_LENGTH = 64

# The labels that we know, under what each one means.
LABELS = {
    "price": "价格 售价 价钱 兑换价格 购买价格 总价",
    "kind": "分类 类别 类型 种类",
    "requires": "前提 前置 先决 先决条件 前置条件 前提条件 强化前提 需要 要求 需求 学习条件",
    "attributes": "属性 属性加值 属性提升",
    "energy": "能量 能量池",
    "features": "特性 技能树",
    "weapon": "武器基本属性 武器属性 武器特殊属性 武器伤害",
    "armour": "盔甲基本属性 盔甲属性 盔甲特殊属性 盔甲防御 盾牌属性 盾牌基本属性 盾牌防御",
    "slot": "位置 装备位 装备位置",
    "action": "动作 施展时间 发动时间 施法时间 使用时间",
    "cost": "消耗 能耗 耗能 花费",
    "potency": "威力 威力值",
    "range": "射程 距离",
    "lasts": "持续 持续时间",
    "roll": "检定 判定",
    "against": "对抗 豁免",
    "targets": "目标 范围",
    "deals": "伤害",
    "heals": "治疗",
    "condition": "状态 不良状态",
    "bonus": "加值",
    "once": "次数 限制",
    "effect": "效果",
    "other": "描述 本质 专业 关键词 关键字 成份 成分 体积 重量 特殊 简介 说明 出处 学派 等级 支线 物品特殊属性",
}

BYTE_ORDER_MARK = "\ufeff"
# Unicode has a full-width copy of each printable ASCII character, in the same order.
FULL_WIDTH_CODES = range(ord("！"), ord("～") + 1)
FULL_WIDTH_OFFSET = ord("！") - ord("!")


@cache
def _meaning_by_label() -> dict[str, str]:
    meanings = {}
    for meaning, labels in LABELS.items():
        for label in labels.split():
            meanings[label] = meaning
    return meanings


@cache
def _normalising_table() -> dict[int, str]:
    table = dict(simplifications())
    for code in FULL_WIDTH_CODES:
        table[code] = chr(code - FULL_WIDTH_OFFSET)
    table[ord("︰")] = ":"
    table[ord("\N{IDEOGRAPHIC SPACE}")] = " "
    table[ord("\N{NO-BREAK SPACE}")] = " "
    return table


def normalise(text: str) -> str:
    """Returns the text in Simplified Chinese and half width.

    Each character becomes exactly one character, so a position in the result is the same position in the original.
    """
    return text.translate(_normalising_table())


@dataclass(frozen=True)
class Line:
    """One pasted line. `價格：D+500` has the label `价格`, the meaning "price" and the value `D+500`.

    Two lines are equal if they have the same text.
    """

    raw: str

    @cached_property
    def normalised(self) -> str:
        return normalise(self.raw)

    @cached_property
    def _label_match(self) -> re.Match[str] | None:
        return LABEL.match(self.normalised, endpos=LABEL_SEARCH_LENGTH)

    @property
    def _value_start(self) -> int:
        if self._label_match is None:
            return 0
        return self._label_match.end()

    @property
    def label(self) -> str | None:
        """Returns the normalised words before the colon, or None if the line has no label."""
        if self._label_match is None:
            return None
        return self._label_match["label"]

    @cached_property
    def meaning(self) -> str | None:
        """Returns the key of `LABELS` that lists the line's label, or None if it has no label that we know."""
        if self.label is None:
            return None
        return _meaning_by_label().get(self.label.replace(" ", ""))

    @property
    def value(self) -> str:
        """Returns the normalised text after the label. A line without a label is all value."""
        return self.normalised[self._value_start :]

    @property
    def raw_value(self) -> str:
        """Returns the value as it was typed."""
        return self.raw[self._value_start :]

    def as_typed(self, match: re.Match[str], group: str) -> str:
        """Returns the typed text behind a group that matched in `normalised`, or "" if the group matched nothing."""
        if not match[group]:
            return ""
        return self.raw[match.start(group) : match.end(group)]


@dataclass
class Block:
    """The lines between two separators."""

    lines: list[Line]
    follows_dashes: bool = False
    """A line of dashes stands above it. People also draw those within one entry, which they never do with `=`."""


def split_into_blocks(text: str) -> Iterator[Block]:
    """Yields the blocks of a paste. A separator may also end a line of text. A run of empty lines counts as one."""
    text = CONTROL_CHARACTERS.sub("", text.replace(BYTE_ORDER_MARK, ""))
    block = Block([])
    for typed_line in text.splitlines():
        pieces = [piece.strip() for piece in SEPARATOR.split(typed_line.strip())]
        follows_text = bool(block.lines and block.lines[-1].raw)
        if pieces[0] or follows_text:
            block.lines.append(Line(pieces[0]))
        # Every further piece comes after a separator.
        for piece in pieces[1:]:
            yield block
            block = Block([Line(piece)], follows_dashes=not EQUALS_SIGN.search(typed_line))
    yield block


def split_before(lines: list[Line], starts: list[int]) -> list[list[Line]]:
    """Returns the lines in groups. The first group begins at the first line, and another at each index of `starts`."""
    groups = []
    group_start = 0
    for next_start in starts:
        groups.append(lines[group_start:next_start])
        group_start = next_start
    groups.append(lines[group_start:])
    return groups


def join_lines(lines: list[Line]) -> str:
    """Returns the lines as they were typed, with at most one empty line in a row."""
    text = "\n".join(line.raw for line in lines)
    return EMPTY_LINES.sub("\n\n", text).strip()


def non_empty(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.raw]


def with_meaning(lines: list[Line], meaning: str) -> list[Line]:
    """Returns the lines whose label has this meaning, such as "price"."""
    return [line for line in lines if line.meaning == meaning]


def joined_values(lines: list[Line], meaning: str) -> str:
    """Returns the values of all the lines whose label has this meaning, with spaces between them."""
    return " ".join(line.value for line in with_meaning(lines, meaning))


def first_value(lines: list[Line], meaning: str) -> str:
    """Returns the value of the first line whose label has this meaning, or "" if there is none."""
    for line in lines:
        if line.meaning == meaning:
            return line.value
    return ""
