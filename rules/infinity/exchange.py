"""無限恐怖 in other tools."""

import re
from typing import Any, get_args

from rules.base import half_width
from rules.exchange.slots import Exchange, Macro, Slot
from rules.infinity import derived, pools
from rules.infinity.attack import traits_of
from rules.infinity.ruleset import InfinityRuleset
from rules.infinity.sheet import InfinityCharacter
from rules.infinity.traits import ATTRIBUTES, SAVES, SKILLS, WORDS, Vice, Virtue
from rules.showing import Meter
from rules.text import Language, Name, say

MOST_BCDICE = 200
USUAL_ATTRIBUTE = {"physical": "dexterity", "mental": "intelligence", "social": "presence"}
TRACK = re.compile(r"([0-9]{1,7}) *([PBLA])", re.IGNORECASE)


def _macro(name: str, size: int, written: str | None = None, again: int = 10) -> Macro:
    if size <= 0:
        return Macro(name, "1R10[10]>=10")
    pool = written if written and size <= MOST_BCDICE else min(size, MOST_BCDICE)
    return Macro(name, f"({pool})R10[{again}]>=8", f".{size}wd{again}")


class InfinityExchange(Exchange[InfinityCharacter, InfinityRuleset]):
    gauge_fields = {"willpower": "willpower_spent"}

    def slots(self, ruleset: InfinityRuleset) -> list[Slot]:
        return [
            *(Slot(f"attributes.{name}", WORDS[name], default=1, expected=True) for name in ATTRIBUTES),
            *(Slot(f"skills.{name}", WORDS[name], sparse=True) for name in SKILLS),
            Slot("health", WORDS["health"], ("HP", "生命"), "gauge"),
            *(Slot(f"wounds.{wound}", WORDS[wound], sparse=True) for wound in "BLA"),
            Slot("willpower", WORDS["willpower"], kind="gauge"),
            *(Slot(name, WORDS[name]) for name in ("size", "morality")),
            *(Slot(name, WORDS[name], sparse=True) for name in ("temporary", "gene_lock", "points", "xp")),
            *(
                Slot(name, WORDS[name], kind="choice", options={key: WORDS[key] for key in keys})
                for name, keys in (("virtue", get_args(Virtue)), ("vice", get_args(Vice)))
            ),
        ]

    def expand(self, slot: str, text: str) -> dict[str, str]:
        if slot != "health" or TRACK.sub("", half_width(text)).strip(" ,+"):
            return {slot: text}
        points = {kind.upper(): int(count) for count, kind in TRACK.findall(half_width(text))}
        most = {"health max": str(sum(points.values()))} if "P" in points else {}
        return most | {f"wounds.{wound}": str(points.get(wound, 0)) for wound in "BLA" if points}

    def gauges(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> dict[str, Meter]:
        track = derived.track(character)
        return {
            "health": Meter(current=track.P, max=track.size),
            "willpower": Meter(current=derived.willpower(character), max=derived.value(character, "willpower")),
        }

    def fills(self, gauge: str) -> bool:
        return True

    def with_maximum(self, gauge: str, most: int) -> dict[str, Any]:
        return {"health_max": most} if gauge == "health" else {"overrides": {gauge: most}}

    def with_current(self, gauge: str, now: Meter, current: int) -> dict[str, Any]:
        """Points lost to no named kind of wound are B. If kinds are named and disagree, the patch is refused."""
        if gauge == "willpower":
            return {"willpower_spent": now.max - current}
        return {"wounds": {"B": now.max - current if now.current == now.max else -1}}

    def derived(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> list[tuple[Name, int]]:
        return [(WORDS[name], derived.value(character, name)) for name in ("initiative", "defence", "speed", *SAVES)]

    def initiative(self, character: InfinityCharacter) -> int:
        return derived.value(character, "initiative")

    def palette(self, character: InfinityCharacter, ruleset: InfinityRuleset, language: Language) -> list[Macro]:
        def word(key: str) -> str:
            return say(WORDS[key], language)

        sheet = character.sheet
        macros = [
            Macro(word("initiative"), f"1D10+{{{word('initiative')}}}", f".rr 1d10{self.initiative(character):+d}")
        ]
        macros += [_macro(word(save), derived.value(character, save), f"{{{word(save)}}}") for save in SAVES]
        macros += [_macro(word(name), getattr(sheet.attributes, name), f"{{{word(name)}}}") for name in ATTRIBUTES]
        for skill in (each for each in SKILLS if sheet.skills.get(each)):
            attribute = USUAL_ATTRIBUTE[SKILLS[skill]]
            size = getattr(sheet.attributes, attribute) + sheet.skills[skill]
            macros.append(_macro(f"{word(attribute)}+{word(skill)}", size, f"{{{word(attribute)}}}+{{{word(skill)}}}"))
        for weapon in sheet.weapons:
            size = pools.pool_for(character, *traits_of(weapon), weapon.modifier).size + weapon.damage
            macros.append(_macro(say(weapon.name, language), size, again=weapon.again))
        for power in sheet.powers:
            if power.attribute:
                size = pools.pool_for(character, power.attribute, power.skill, power.modifier).size
                macros.append(_macro(say(power.name, language), size, again=power.again))
        return [*macros, _macro(word("chance_die"), 0)]
