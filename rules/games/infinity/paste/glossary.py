"""Finds the game's terms, such as attributes and damage types, in normalised text."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Generic, TypeVar, get_args

from rules.core.text import Name, Text
from rules.games.infinity.import_export import OLDER_NAMES
from rules.games.infinity.paste.lines import normalise
from rules.games.infinity.sheet.traits import ATTRIBUTES, SKILLS, DamageType
from rules.games.infinity.words import WORDS

KeyT = TypeVar("KeyT", bound=str)

# Words that players use for a term, besides the name that we show for it.
SYNONYMS = {
    "heat": ("火焰",),
    "cold": ("寒冷", "寒冰"),
    "electric": ("电流", "闪电"),
    "acid": ("强酸",),
    "holy": ("光明",),
    "unholy": ("亵渎",),
    "psychic": ("心灵",),
    "poison": ("毒",),
    "health_max": ("生命值", "生命"),
    "amulet": ("项链",),
    "boots": ("鞋", "靴"),
    "body_armour": ("轻甲", "重甲"),
    "helmet": ("头部",),
}
NEVER_MATCHES = "(?!)"
# `2`, `+2` or `- 1`.
SIGNED_AMOUNT = r"(?P<amount>[+\-]? ?\d{1,3})(?!\d)"
LOWEST_AMOUNT = -99


def _spellings(key: str, name: Name) -> list[str]:
    if isinstance(name, Text):
        spellings = [name.hant, name.hans]
    else:
        spellings = [name]
    spellings.extend(OLDER_NAMES.get(key, ()))
    spellings.extend(SYNONYMS.get(key, ()))
    return spellings


class Glossary(Generic[KeyT]):
    """A set of terms to look for. It finds a term by any of its spellings, and answers with the term's key."""

    def __init__(self, names: Mapping[KeyT, Name]) -> None:
        self.names = names

    @cached_property
    def key_by_spelling(self) -> dict[str, KeyT]:
        """Returns the key for each normalised spelling. If two terms share a spelling, the earlier term has it."""
        keys: dict[str, KeyT] = {}
        for key, name in self.names.items():
            for spelling in _spellings(key, name):
                keys.setdefault(normalise(spelling), key)
        return keys

    @cached_property
    def pattern(self) -> str:
        """Returns a regular expression that matches any spelling of any term. It captures nothing."""
        # The longest come first, so that `生命值` is not cut short as `生命`.
        spellings = sorted(self.key_by_spelling, key=len, reverse=True)
        alternatives = "|".join(re.escape(spelling) for spelling in spellings)
        return f"(?:{alternatives or NEVER_MATCHES})"

    def find_all(self, text: str) -> list[KeyT]:
        """Returns the key of each term in the text, once, in the order in which they are written."""
        keys = [self.key_by_spelling[spelling] for spelling in re.findall(self.pattern, text)]
        return list(dict.fromkeys(keys))

    def find_first(self, text: str) -> KeyT | None:
        """Returns the key of the first term in the text, or None if it has none."""
        match = re.search(self.pattern, text)
        if match is None:
            return None
        return self.key_by_spelling[match[0]]

    def find_amounts(self, text: str) -> dict[str, int]:
        """Returns the number that stands beside each term, by the term's key.

        The start of the text shows whether its numbers come before or after their terms.
        """
        amount_first = rf"{SIGNED_AMOUNT} ?点?(?P<term>{self.pattern})"  # `2感知,2决心`
        term_first = rf"(?P<term>{self.pattern})(?:技能)?[ :]*{SIGNED_AMOUNT}"  # `感知+2 决心1`
        if re.match(rf"\s*{amount_first}", text):
            matches = re.finditer(amount_first, text)
        else:
            matches = re.finditer(term_first, text)

        amounts: dict[str, int] = {}
        for match in matches:
            key = self.key_by_spelling[match["term"]]
            amount = int(match["amount"].replace(" ", ""))
            amounts[key] = max(LOWEST_AMOUNT, amount)
        return amounts


def glossary_of(keys: Iterable[KeyT]) -> Glossary[KeyT]:
    """Returns a glossary of terms that the game's own word list names."""
    return Glossary({key: WORDS[key] for key in keys})


ATTRIBUTE_NAMES = glossary_of(ATTRIBUTES)
SKILL_NAMES = glossary_of(SKILLS)
ATTRIBUTE_AND_SKILL_NAMES: Glossary[str] = glossary_of([*ATTRIBUTES, *SKILLS])
DAMAGE_TYPE_NAMES: Glossary[DamageType] = glossary_of(get_args(DamageType))


def matching_keys(text: str, patterns: Mapping[KeyT, str]) -> list[KeyT]:
    """Returns the keys of the patterns that are found in the text, in the order of the table."""
    return [key for key, pattern in patterns.items() if re.search(pattern, text)]


def first_matching_key(text: str, patterns: Mapping[KeyT, str]) -> KeyT | None:
    """Returns the key of the table's first pattern that is found in the text, or None if none is."""
    for key, pattern in patterns.items():
        if re.search(pattern, text):
            return key
    return None
