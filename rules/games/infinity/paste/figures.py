"""The numbers and names within a labelled line."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from rules.core.text import Name, Text
from rules.games.infinity.import_export import OLDER_NAMES
from rules.games.infinity.paste.lines import plain
from rules.games.infinity.sheet.traits import ATTRIBUTES, SKILLS
from rules.games.infinity.words import WORDS

NUMERALS = {"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "十": 10}
COUNT = rf"(\d{{1,3}}(?!\d)|[{''.join(NUMERALS)}])"
OTHER_NAMES = {
    "heat": "火焰", "cold": "寒冷 寒冰", "electric": "电流 闪电", "acid": "强酸", "holy": "光明",
    "unholy": "亵渎", "psychic": "心灵", "poison": "毒", "health_max": "生命值 生命",
    "amulet": "项链", "boots": "鞋 靴", "body_armour": "轻甲 重甲", "helmet": "头部",
}  # fmt: skip


class Glossary:
    """Finds the game's terms in a folded text, the longest spelling first."""

    def __init__(self, names: Mapping[str, Name]) -> None:
        self.keys: dict[str, Any] = {}
        for key, name in names.items():
            own = (name.hant, name.hans) if isinstance(name, Text) else (name,)
            for spelling in (*own, *OLDER_NAMES.get(key, ()), *OTHER_NAMES.get(key, "").split()):
                self.keys.setdefault(plain(spelling), key)
        self.pattern = f"(?:{'|'.join(map(re.escape, sorted(self.keys, key=len, reverse=True))) or '(?!)'})"

    def all_in(self, text: str) -> list[Any]:
        return list(dict.fromkeys(self.keys[found] for found in re.findall(self.pattern, text)))

    def first_in(self, text: str) -> Any:
        return next(iter(self.all_in(text)), None)

    def tallies(self, text: str) -> dict[str, int]:
        """`感知+2 决心1` or `2感知，2决心`, by how the line begins."""
        number, pattern = r"([+\-]? ?\d{1,3})(?!\d)", self.pattern
        if re.match(rf"\s*{number} ?点?{pattern}", text):
            pairs = [(name, amount) for amount, name in re.findall(rf"{number} ?点?({pattern})", text)]
        else:
            pairs = re.findall(rf"({pattern})(?:技能)?[ :]*{number}", text)
        return {self.keys[name]: max(-99, int(amount.replace(" ", ""))) for name, amount in pairs}


@cache
def glossary(keys: tuple[str, ...]) -> Glossary:
    return Glossary({key: WORDS[key] for key in keys})


def traits() -> Glossary:
    return glossary((*ATTRIBUTES, *SKILLS))


def count(typed: str) -> int:
    return NUMERALS.get(typed) or int(typed)


def number(text: str, *patterns: str) -> int | None:
    """The first that one of the patterns finds. `#` stands for the number."""
    for pattern in patterns:
        if found := re.search(pattern.replace("#", r" ?(?<!\d)(\d{1,3})(?!\d) ?"), text):
            return int(found[1])
    return None


def says_nothing(text: str) -> bool:
    """Returns whether a labelled line only says that there is nothing to say, as `能量：无` does."""
    return bool(re.fullmatch(r"(?:无|没有|不需要|不可|立即|即时|瞬间|瞬发|自身|自己|个人|[-—/0])[。 ]*", text.strip()))


def has_only(text: str, *known: int | None) -> bool:
    """Returns whether every number in a text is among those that were read from it, as often as it is written."""
    written = Counter(int(digits) for digits in re.findall(r"[0-9]{1,20}", re.sub(r"(?<=\d),(?=\d{3})", "", text)))
    return written <= Counter(abs(value) for value in known if value is not None)


def is_a_formula(text: str) -> bool:
    return bool(re.search(r"[+*×%]|\d ?[dDxX]", text) or traits().first_in(text))


def first_of(text: str, meanings: Iterable[tuple[str, Any]]) -> Any:
    """The meaning of the first pattern that is found."""
    return next((meaning for pattern, meaning in meanings if re.search(pattern, text)), None)


def given(**values: Any) -> dict[str, Any]:
    """Without those that were not found, which keep their defaults."""
    return {name: value for name, value in values.items() if value not in (None, "", (), [], {})}
