"""Reads foes for the library from a bestiary's stat blocks. A block's whole text stays on the foe's sheet."""

import re
from collections.abc import Sized
from typing import NamedTuple

from rules.characters import MOST_ROWS
from rules.core.base import LONGEST_PROSE
from rules.core.parts.catalogue import Reading
from rules.core.text import Text, phrase
from rules.errors import TooLargeError
from rules.games.infinity.paste import foe_combat
from rules.games.infinity.paste.glossary import ATTRIBUTE_NAMES, SKILL_NAMES
from rules.games.infinity.paste.headings import clean_name
from rules.games.infinity.paste.lines import Line, join_lines, non_empty, split_before, split_into_blocks
from rules.games.infinity.paste.numbers import has_no_other_numbers, omit_missing
from rules.games.infinity.ruleset import InfinityFoe
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Feat, Holding, Specialty
from rules.games.infinity.sheet.traits import HIGHEST_SKILL
from rules.games.infinity.words import WORDS

# What may follow the name on a block's first line.
AFTER_THE_NAME = re.compile(
    r"""
      [ ]? (?: [DCBAS]{1,3}[ ]?级    # its rank: `D级`
             | 无支线                # "no side plot"
             | 出自                  # "from", and a film
             | [,—]+
           )
    | [ ][^ ]{6}                     # a space, and a longer remark
    """,
    re.VERBOSE,
)
# A foe without a name is called by this many characters of its first line.
FALLBACK_NAME_LENGTH = 20
LONGEST_ABOUT = 80
LONGEST_QUOTE = 30
# A longer line is prose, which is never read.
LONGEST_LINE_OF_VALUES = 60
FEWEST_ATTRIBUTES_IN_A_LIST = 3

# The labels of the single values in a block's head, and the name that each value has on a sheet.
VALUE_LABELS = {
    "生命": "health_max",
    "生命值": "health_max",
    "体型": "size",
    "体积": "size",
    "意志": "will",
    "意志值": "will",
    "先攻": "initiative",
    "速度": "speed",
}
# `先攻:7` or `速度:步行16`. A line may have several, with spaces between them.
LABELLED_VALUE = re.compile(
    rf"""
    (?:^|[ ])
    (?P<label>{"|".join(VALUE_LABELS)}) [ ]?:[ ]?
    (?:[步陆]行|速度|单移动)*    # words for a speed on foot
    (?P<value>\d{{1,3}})(?!\d)
    """,
    re.VERBOSE,
)
# Each name in `跳躍、攀爬`.
SPECIALTY = re.compile(r"[^\s,，、/]{1,80}")
FEATS_LABEL = "专长"
# Each feat in `快速反射2，追蹤`, with its level if it has one.
FEAT = re.compile(r"(?P<name>[^\s\d,，、。]{1,80}) ?(?P<level>[1-9](?!\d))?")
NO_FEATS = ("无", "無")


class Parts(NamedTuple):
    """The parts of a stat block that are read. The head has the name, attributes, skills and single values."""

    head: list[Line]
    attack: list[Line]
    defence: list[Line]


class Skills(NamedTuple):
    """A foe's level in each skill that it has, and its specialties."""

    levels: dict[str, int]
    specialties: list[Specialty]


def _attributes_of_line(line: Line) -> dict[str, int]:
    """Returns the scores of a line such as `力量4 敏捷5 耐力-`, or nothing if the line is no list of attributes.

    A dash means that the creature has no such attribute, and counts as 0.
    """
    # `力量4`, `力量(传奇):12` or `耐力-`.
    attribute_score = rf"({ATTRIBUTE_NAMES.pattern})(?:\([^()]{{1,6}}\))?[ :]*(\d{{1,3}}|[-—无])"
    pairs = re.findall(attribute_score, line.normalised)
    if len(pairs) < FEWEST_ATTRIBUTES_IN_A_LIST or not re.match(ATTRIBUTE_NAMES.pattern, line.normalised):
        return {}

    scores: dict[str, int] = {}
    for spelling, score in pairs:
        attribute = ATTRIBUTE_NAMES.key_by_spelling[spelling]
        scores[attribute] = int(score) if score.isdigit() else 0
    return scores


def _split_into_creatures(block_lines: list[Line]) -> list[list[Line]]:
    """Returns the lines of each creature. With no separator between two, the second begins just above its Strength."""
    lines = non_empty(block_lines)
    name_indexes = []
    for index, line in enumerate(lines):
        if "strength" in _attributes_of_line(line):
            name_indexes.append(max(0, index - 1))
    # The first creature also takes whatever stands above its name.
    creatures = split_before(lines, name_indexes[1:])
    return [creature for creature in creatures if creature]


def _split_into_parts(lines: list[Line]) -> Parts:
    lines_by_part: dict[str, list[Line]] = {"head": [], "attack": [], "defence": [], "traits": []}
    part = "head"
    for line in lines:
        # A trait may have a label such as "attack", so only a label with nothing after it ends the traits.
        if part != "traits" or not line.value:
            part = foe_combat.PART_LABELS.get(line.label or line.normalised, part)
        lines_by_part[part].append(line)
    return Parts(lines_by_part["head"], lines_by_part["attack"], lines_by_part["defence"])


def _read_name(first_line: Line) -> str:
    name_length = len(AFTER_THE_NAME.split(first_line.normalised)[0])
    return clean_name(first_line.raw[:name_length]) or first_line.raw[:FALLBACK_NAME_LENGTH]


def _read_attributes(head: list[Line]) -> dict[str, int]:
    scores: dict[str, int] = {}
    # The lines are read from the bottom up, so that the first to give a score wins.
    for line in reversed(head):
        scores |= _attributes_of_line(line)
    return scores


def _read_values(head: list[Line]) -> dict[str, int]:
    """Returns the health, size, will, initiative and speed that the head gives, by their names on a sheet."""
    values = {}
    # The lines are read from the bottom up, so that the first to give a value wins.
    for line in reversed(head):
        for match in LABELLED_VALUE.finditer(line.normalised):
            value_name = VALUE_LABELS[match["label"]]
            values[value_name] = int(match["value"])
    return values


def _read_skills(head: list[Line]) -> Skills:
    # `肉搏4` or `运动:3(跳跃)`.
    skill_line = rf"(?P<skill>{SKILL_NAMES.pattern})[ :]*(?P<level>\d{{1,2}}) ?(?:\((?P<specialties>[^)]*))?"
    skills = Skills(levels={}, specialties=[])
    for line in head:
        match = re.match(skill_line, line.normalised)
        if match is None or int(match["level"]) == 0:
            continue
        skill = SKILL_NAMES.key_by_spelling[match["skill"]]
        skills.levels[skill] = min(HIGHEST_SKILL, int(match["level"]))
        for name in SPECIALTY.findall(line.as_typed(match, "specialties")):
            skills.specialties.append(Specialty(name=name, skill=skill))
    return skills


def _read_feats(head: list[Line]) -> list[Feat]:
    text = " ".join(line.raw_value for line in head if line.label == FEATS_LABEL)
    feats = []
    for match in FEAT.finditer(text):
        if match["name"] not in NO_FEATS:
            feats.append(Feat(name=match["name"], level=int(match["level"] or 1)))
    return feats


def _quote_unread_lines(lines: list[Line], numbers_read: list[int]) -> list[Text]:
    """Returns, in quotation marks, the short lines that have a number which was not read."""
    quotes = []
    for line in lines:
        if len(line.raw) > LONGEST_LINE_OF_VALUES or line.label == FEATS_LABEL or _attributes_of_line(line):
            continue
        # Nothing is lost by not reading a 0, such as that of an untrained skill.
        if not has_no_other_numbers(line.normalised, *numbers_read, 0):
            quotes.append(phrase(WORDS["quoted_line"], line=line.raw))
    return quotes


def _check_row_counts(foe_name: str, **lists: Sized) -> None:
    """Raises TooLargeError if one of the lists has more rows than a sheet can hold."""
    for list_name, rows in lists.items():
        if len(rows) > MOST_ROWS:
            raise TooLargeError(
                "stat_block_too_long", field="text", name=foe_name, rows=WORDS[list_name], most=MOST_ROWS
            )


def _read_foe(lines: list[Line], warnings: list[Text]) -> InfinityFoe:
    """Returns the foe of one stat block, and adds to `warnings` what it could not take as written."""
    name = _read_name(lines[0])
    text = join_lines(lines)
    if len(text) > LONGEST_PROSE:
        raise TooLargeError("entry_too_long", field="text", name=name, most=f"{LONGEST_PROSE:,}")

    parts = _split_into_parts(lines)
    attributes = _read_attributes(parts.head)
    # A Stamina of 0 is death, so a creature that has none gets 1.
    if attributes.get("stamina") == 0:
        warnings.append(phrase(WORDS["warn_no_stamina"], name=name))
        attributes["stamina"] = 1

    values = _read_values(parts.head)
    skills = _read_skills(parts.head)
    protections = foe_combat.read_protections(parts.defence)
    feats = _read_feats(parts.head)
    weapons = foe_combat.read_weapons(parts.attack)
    armour = foe_combat.read_armour(parts.defence)
    _check_row_counts(name, specialties=skills.specialties, feats=feats, weapons=weapons, armour=armour)

    unread = _quote_unread_lines(parts.head[1:], [*values.values(), *skills.levels.values()])
    if unread:
        warnings.append(phrase(WORDS["warn_unread"], name=name, lines=unread))

    # Health and size have fields of their own. The other values replace what the sheet would derive.
    health_max = values.pop("health_max", None)
    size = values.pop("size", None)
    sheet = InfinitySheet(
        attributes=attributes,
        skills=skills.levels,
        specialties=skills.specialties,
        feats=feats,
        weapons=weapons,
        armour=armour,
        holdings=(Holding(name=WORDS["stat_block"], text=text, **dict(protections)),),
        overrides=values,
        **omit_missing(health_max=health_max or None, size=size),
    )
    about = lines[0].raw[len(name) :].strip(" ，,—")[:LONGEST_ABOUT]
    return InfinityFoe(name=name, about=about or None, sheet=sheet)


def read(text: str) -> Reading[InfinityFoe]:
    """Returns the foes in a paste.

    Text without a line of attributes is no creature. It is named in a warning, and stays in the box that it was pasted
    into. Raises TooLargeError if a stat block is too long for a sheet.
    """
    reading = Reading[InfinityFoe]()
    for block in split_into_blocks(text):
        for lines in _split_into_creatures(block.lines):
            if any(_attributes_of_line(line) for line in lines):
                reading.found.append(_read_foe(lines, reading.warnings))
            else:
                reading.warnings.append(phrase(WORDS["warn_no_stat_block"], name=lines[0].raw[:LONGEST_QUOTE]))
    return reading
