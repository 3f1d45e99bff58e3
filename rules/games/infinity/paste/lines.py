"""A pasted line, with its label if it has one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from rules.core.base import CONTROL_CHARACTERS
from rules.core.scripts import simplifications

SEPARATOR = re.compile(r"[=＝]{3,}|^(?:[-_－＿]{4,}|[—─━]{3,})$")
LABELLED = re.compile(r"[*·•\-]?\s*([^:,。!?]{1,20}?)\s*(?::|(?<=价格);)\s*")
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
MEANING = {label: meaning for meaning, labels in LABELS.items() for label in labels.split()}


@cache
def _folding() -> dict[int, str]:
    return {
        **simplifications(),
        **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
        0xFE30: ":",
        0x3000: " ",
        0xA0: " ",
    }


def plain(text: str) -> str:
    """In Simplified and half width, letter for letter, so that a place in it is the same place in the original."""
    return text.translate(_folding())


@dataclass(frozen=True)
class Line:
    raw: str

    @cached_property
    def plain(self) -> str:
        return plain(self.raw)

    @cached_property
    def _label(self) -> re.Match[str] | None:
        return LABELLED.match(self.plain, endpos=64)

    @property
    def label(self) -> str | None:
        return self._label[1] if self._label else None

    @cached_property
    def meaning(self) -> str | None:
        return MEANING.get((self.label or "").replace(" ", ""))

    @property
    def value(self) -> str:
        return self.plain[self._label.end() :] if self._label else self.plain

    @property
    def raw_value(self) -> str:
        return self.raw[self._label.end() :] if self._label else self.raw

    def part(self, found: re.Match[str], group: int | str) -> str:
        """As it was typed, of a match in `plain`."""
        return self.raw[slice(*found.span(group))] if found[group] else ""


@dataclass
class Block:
    lines: list[Line]
    follows_dashes: bool = False
    """A line of dashes stands above it. People also draw those within one entry, which they never do with `=`."""


def blocks(text: str) -> Iterator[Block]:
    """Yields what lies between separators, which may also end a line. A run of empty lines counts as one."""
    block = Block([])
    for typed in CONTROL_CHARACTERS.sub("", text.replace("\ufeff", "")).splitlines():
        first, *others = SEPARATOR.split(typed.strip())
        if first.strip() or (block.lines and block.lines[-1].raw):
            block.lines.append(Line(first.strip()))
        for rest in others:
            yield block
            block = Block([Line(rest.strip())], follows_dashes=not re.search("[=＝]", typed))
    yield block


def joined(lines: list[Line]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.raw for line in lines)).strip()
