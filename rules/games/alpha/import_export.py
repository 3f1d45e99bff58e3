"""Alpha in other tools. BCDice has no median, so a check there needs two hits in three dice, at the same odds."""

from collections.abc import Collection
from typing import Any

from rules.core.figures import Meter
from rules.core.import_export.formulas import for_bcdice, for_hktrpg
from rules.core.import_export.labels import REST
from rules.core.import_export.slots import Assumption, ImportExport, Macro, Slot
from rules.core.text import Language, Name, phrase, say
from rules.games.alpha import derived
from rules.games.alpha.effects import STATS, USUAL_STAT, Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter

USUAL_DIFFICULTY = 4


class AlphaImportExport(ImportExport[AlphaCharacter, AlphaRuleset]):
    gauge_fields = {"HP": "damage", "ST": "stress", "COR": "corruption"}

    def slots(self, ruleset: AlphaRuleset) -> list[Slot]:
        archetypes = {key: each.name for key, each in ruleset.archetypes.items()}
        return [
            Slot("archetype", WORDS["archetype"], ("職業", "职业", "class"), kind="choice", options=archetypes),
            *(Slot(f"stats.{stat}", WORDS[stat], default=USUAL_STAT, expected=True) for stat in STATS),
            *(Slot(gauge, WORDS[gauge], kind="gauge") for gauge in ("HP", "ST", "COR")),
        ]

    def gauges(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> dict[str, Meter]:
        sheet = character.sheet
        gauges = {
            "HP": Meter(current=derived.hp(character), max=derived.value(character, "HP")),
            "ST": Meter(current=sheet.stress, max=derived.value(character, "ST")),
        }
        if derived.is_old_human(character, ruleset):
            gauges["COR"] = Meter(current=sheet.corruption, max=derived.value(character, "COR"))
        return gauges

    def assumption(self, character: AlphaCharacter, given: Collection[str]) -> Assumption | None:
        """A sheet with no archetype would be a beast's, which has no stress or corruption. Most files are people's."""
        if character.sheet.archetype or character.sheet.old_human:
            return None
        is_our_export_of_a_beast = REST in given and "COR" not in given
        if is_our_export_of_a_beast:
            return None
        return Assumption({"old_human": True}, WORDS["warn_no_archetype"])

    def stated(self, character: AlphaCharacter) -> dict[str, Any]:
        return {} if character.sheet.archetype else {"old_human": character.sheet.old_human}

    def fills(self, gauge: str) -> bool:
        return gauge == "HP"

    def with_maximum(self, gauge: str, most: int) -> dict[str, Any]:
        return {"overrides": {gauge: most}}

    def with_current(self, gauge: str, now: Meter, current: int) -> dict[str, Any]:
        return {self.gauge_fields[gauge]: now.max - current if self.fills(gauge) else current}

    def derived(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> list[tuple[Name, int]]:
        bonuses = [(derived.bonus_name(stat), derived.bonus(character, stat)) for stat in STATS]
        return [*bonuses, *((WORDS[name], derived.value(character, name)) for name in derived.DERIVED[:5])]

    def initiative(self, character: AlphaCharacter) -> int:
        return derived.value(character, "INI")

    def palette(self, character: AlphaCharacter, ruleset: AlphaRuleset, language: Language) -> list[Macro]:
        def check(name: Name, stat: Stat) -> Macro:
            bcdice = f"3B20>=11-({{{say(derived.bonus_name(stat), language)}}}-{USUAL_DIFFICULTY})"
            note = phrase(WORDS["palette_check"], name=name, difficulty=USUAL_DIFFICULTY)
            return Macro(
                say(name, language), bcdice, f".rr 3d20dh1dl1{derived.bonus(character, stat):+d}", say(note, language)
            )

        luck, bonus = say(WORDS["luck"], language), self.initiative(character)
        note = say(phrase(WORDS["palette_initiative"], bonus=f"{bonus:+d}"), language)
        macros = [
            Macro(say(WORDS["INI"], language), "3D20DH1", f".rr 3d20dh1dl1{bonus:+d}", note),
            Macro(luck, f"1D100<={{{luck}}}", f".rr 1d100<={derived.value(character, 'luck')}"),
            *(check(WORDS[stat], stat) for stat in STATS),
        ]
        for weapon in character.sheet.weapons:
            macros.append(check(weapon.name, weapon.stat))
            name = say(phrase(WORDS["adjusts"], name=weapon.name, by=WORDS["damage"]), language)
            macros.append(Macro(name, for_bcdice(weapon.damage), for_hktrpg(weapon.damage)))
        return macros
