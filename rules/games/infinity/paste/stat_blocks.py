"""Foes for the library, from a bestiary's stat blocks. A block's whole text stays on the foe's sheet."""

import re
from collections.abc import Iterator
from typing import Any

from rules.characters import MOST_ROWS
from rules.core.base import LONGEST_PROSE
from rules.core.parts.catalogue import Reading
from rules.core.text import Text, phrase
from rules.errors import TooLargeError
from rules.games.infinity.paste import gear, headings
from rules.games.infinity.paste.figures import given, glossary, has_only
from rules.games.infinity.paste.lines import Line, blocks, joined
from rules.games.infinity.ruleset import InfinityFoe
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Armour, Holding, Weapon
from rules.games.infinity.sheet.traits import ATTRIBUTES, HIGHEST_SKILL, SKILLS
from rules.games.infinity.words import WORDS

VALUES = {
    "生命": "health_max", "生命值": "health_max", "体型": "size", "体积": "size",
    "意志": "will", "意志值": "will", "先攻": "initiative", "速度": "speed",
}  # fmt: skip
PARTS = {
    "攻击": "attack", "攻击能力": "attack", "天生武器": "attack", "防御": "defence", "防御能力": "defence",
    "天生防御": "defence", "天然防御": "defence", "特性": "traits", "特殊能力": "traits",
}  # fmt: skip
AFTER_THE_NAME = re.compile(r" ?(?:[DCBAS]{1,3} ?级|无支线|出自|[,——]+)| [^ ]{6}")
LONGEST_LINE_OF_VALUES = 60
"""A longer line is prose, which is never read."""
WORD = r"[一-鿿]{1,6}"


def _scores(line: Line) -> dict[str, int | None]:
    """None for a dash: the creature has no such attribute."""
    names = glossary(ATTRIBUTES)
    found = re.findall(rf"({names.pattern})(?:\([^()]{{1,6}}\))?[ :]*(\d{{1,3}}|[-—无])", line.plain)
    is_a_list = len(found) >= 3 and re.match(names.pattern, line.plain)
    return {names.keys[name]: int(score) if score.isdigit() else None for name, score in found} if is_a_list else {}


def _split(block: list[Line]) -> Iterator[list[Line]]:
    """Where no separator stands between two creatures, the second begins on the line above its Strength."""
    lines = [line for line in block if line.raw]
    starts = [max(0, place - 1) for place, line in enumerate(lines) if "strength" in _scores(line)]
    for start, end in zip([0, *starts[1:]], [*starts[1:], len(lines)], strict=True):
        if lines[start:end]:
            yield lines[start:end]


def _parts(lines: list[Line]) -> dict[str, list[Line]]:
    parts: dict[str, list[Line]] = {"head": [], "attack": [], "defence": [], "traits": []}
    part = "head"
    for line in lines:
        part = PARTS.get(line.label or line.plain, part) if part != "traits" or not line.value else part
        parts[part].append(line)
    return parts


def _weapon_name(line: Line, found: re.Match[str]) -> str:
    """`爪子视为5L`, `5L爪子` or `长剑：5L`."""
    before = re.search(rf"({WORD}?)(?:视为|为|:|,)?(?:拥有)?$", line.plain[: found.start()])
    after = re.match(rf"的?({WORD})", line.plain[found.end() :])
    if before and (before[1] not in PARTS or not (after or line.label)) and len(before[1]) <= 5:
        return line.raw[slice(*before.span(1))]
    if line.label and line.label not in PARTS:
        return line.raw[: len(line.label)]
    return line.raw[found.end() :][slice(*after.span(1))] if after else line.raw[: len(line.label or "")] or found[0]


def _weapons(lines: list[Line]) -> Iterator[Weapon]:
    for line in lines:
        found = [
            each
            for each in re.finditer(gear.DAMAGE, line.plain)
            if not re.search("(?:额外|受到|造成)[^,。]{0,3}$", line.plain[: each.start()])
        ]
        for each, following in zip(found, [*found[1:], None], strict=False):
            own = line.plain[each.start() : following.start() if following else None]
            # A line's last qualities are those of every weapon on it that has none of its own.
            words = own if "【" in own else f"{own} {line.plain[found[-1].end() :]}"
            is_natural = "天生" in line.plain or re.search("[爪牙齿尾咬触拳]", line.plain[: each.end() + 3])
            if weapon := gear.weapon(_weapon_name(line, each), words, "肉搏" if is_natural else line.label or ""):
                yield weapon


def _armour(lines: list[Line]) -> Iterator[Armour]:
    for line in lines:
        named = line.raw[: len(line.label)] if line.label and line.label not in PARTS else None
        if armour := gear.armour(named or "?", line.plain):
            yield armour if named else armour.but(name=WORDS["armour"])


def _skills(lines: list[Line]) -> tuple[dict[str, int], list[dict[str, str]]]:
    names, levels, specialties = glossary(tuple(SKILLS)), {}, []
    for line in lines:
        found = re.match(rf"({names.pattern})[ :]*(\d{{1,2}}) ?(?:\(([^)]*))?", line.plain)
        if found and int(found[2]):
            skill = names.keys[found[1]]
            levels[skill] = min(HIGHEST_SKILL, int(found[2]))
            specialties += [
                {"name": name, "skill": skill} for name in re.findall(r"[^\s,，、/]{1,80}", line.part(found, 3))
            ]
    return levels, specialties


def _feats(lines: list[Line]) -> list[dict[str, Any]]:
    listed = " ".join(line.raw_value for line in lines if line.label == "专长")
    found = re.findall(r"([^\s\d,，、。]{1,80}) ?([1-9](?!\d))?", listed)
    return [{"name": name, "level": int(level or 1)} for name, level in found if name not in ("无", "無")]


def _unread(head: list[Line], known: list[int]) -> list[Text]:
    """Returns, in quotation marks, the short lines of a block's head that have a number which was not read."""
    quoted = []
    for line in head:
        is_read = _scores(line) or line.label == "专长" or has_only(line.plain, *known, 0)
        if not is_read and len(line.raw) <= LONGEST_LINE_OF_VALUES:
            quoted.append(phrase(WORDS["quoted_line"], line=line.raw))
    return quoted


def _foe(lines: list[Line], warnings: list[Text]) -> InfinityFoe:
    parts, text = _parts(lines), joined(lines)
    name = headings.tidy(lines[0].raw[: len(AFTER_THE_NAME.split(lines[0].plain)[0])]) or lines[0].raw[:20]
    if len(text) > LONGEST_PROSE:
        raise TooLargeError("entry_too_long", field="text", name=name, most=f"{LONGEST_PROSE:,}")
    scores = {key: score for line in reversed(parts["head"]) for key, score in _scores(line).items()}
    if "stamina" in scores and not scores["stamina"]:
        warnings.append(phrase(WORDS["warn_no_stamina"], name=name))
        scores["stamina"] = 1
    values: dict[str, Any] = {}
    for line in reversed(parts["head"]):
        for label, amount in re.findall(
            rf"(?:^| )({'|'.join(VALUES)}) ?: ?(?:[步陆]行|速度|单移动)*(\d{{1,3}})(?!\d)", line.plain
        ):
            values[VALUES[label]] = int(amount)
    skills, specialties = _skills(parts["head"])
    guards = gear.guards(" ".join(line.plain for line in parts["defence"]))
    rows: dict[str, list[Any]] = {
        "specialties": specialties,
        "feats": _feats(parts["head"]),
        "weapons": list(_weapons(parts["attack"])),
        "armour": list(_armour(parts["defence"])),
    }
    for term, listed in rows.items():
        if len(listed) > MOST_ROWS:
            raise TooLargeError("stat_block_too_long", field="text", name=name, rows=WORDS[term], most=MOST_ROWS)
    if unread := _unread(parts["head"][1:], [*values.values(), *skills.values()]):
        warnings.append(phrase(WORDS["warn_unread"], name=name, lines=unread))
    sheet = InfinitySheet(
        attributes={key: score or 0 for key, score in scores.items()},
        skills=skills,
        **rows,
        holdings=(Holding(name=WORDS["stat_block"], text=text, **dict(guards)),),
        **given(health_max=values.pop("health_max", 0) or None, size=values.pop("size", None)),
        overrides=values,
    )
    about = lines[0].raw[len(name) :].strip(" ，,—")[:80]
    return InfinityFoe(name=name, about=about or None, sheet=sheet)


def read(text: str) -> Reading[InfinityFoe]:
    """Text that is no creature is named in a warning, and stays in the box that it was pasted into."""
    reading = Reading[InfinityFoe]()
    for block in blocks(text):
        for lines in _split(block.lines):
            if any(map(_scores, lines)):
                reading.found.append(_foe(lines, reading.warnings))
            else:
                reading.warnings.append(phrase(WORDS["warn_no_stat_block"], name=lines[0].raw[:30]))
    return reading
