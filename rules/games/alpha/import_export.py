"""Maps an Alpha sheet to the labels, values and dice commands of other tools."""

from collections.abc import Collection

from rules.core.figures import Meter
from rules.core.import_export.formulas import for_bcdice, for_hktrpg
from rules.core.import_export.labels import REST
from rules.core.import_export.slots import Assumption, ImportExport, Macro, Patch, SheetData, Slot
from rules.core.text import Language, Name, phrase, say
from rules.games.alpha import derived
from rules.games.alpha.effects import STATS, USUAL_STAT, Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.skills import trained_skills

USUAL_DIFFICULTY = 4
ARCHETYPE_ALIASES = ("職業", "职业", "class")
# The other derived values are the maximums of the gauges, which are exported with those.
EXPORTED_DERIVED_VALUES = derived.DERIVED[:5]


class AlphaImportExport(ImportExport[AlphaCharacter, AlphaRuleset]):
    """An Alpha file holds an archetype, the stats, skills, and gauges for hit points, stress and corruption."""

    gauge_fields = {"HP": "damage", "ST": "stress", "COR": "corruption"}

    def slots(self, ruleset: AlphaRuleset) -> list[Slot]:
        archetypes = {key: archetype.name for key, archetype in ruleset.archetypes.items()}
        slots = [Slot("archetype", WORDS["archetype"], ARCHETYPE_ALIASES, kind="choice", options=archetypes)]
        for stat in STATS:
            slots.append(Slot(f"stats.{stat}", WORDS[stat], default=USUAL_STAT, is_main_stat=True))
        for key, skill in ruleset.skills.items():
            slots.append(Slot(f"skills.{key}", skill.name, sparse=True, coded=False))
        for gauge in ("HP", "ST", "COR"):
            slots.append(Slot(gauge, WORDS[gauge], kind="gauge"))
        return slots

    def gauges(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> dict[str, Meter]:
        """Returns hit points and stress, and for an Old Human corruption too."""
        sheet = character.sheet
        gauges = {
            "HP": Meter(current=derived.hp(character, ruleset), max=derived.value(character, ruleset, "HP")),
            "ST": Meter(current=sheet.stress, max=derived.value(character, ruleset, "ST")),
        }
        if derived.is_old_human(character, ruleset):
            gauges["COR"] = Meter(current=sheet.corruption, max=derived.value(character, ruleset, "COR"))
        return gauges

    def assumption(self, character: AlphaCharacter, slots_in_file: Collection[str]) -> Assumption | None:
        """Assumes that a character with no archetype is an Old Human.

        Such a sheet would otherwise be a beast's, which has no stress or corruption, and most files are people's.
        """
        if character.sheet.archetype or character.sheet.old_human:
            return None
        is_our_export_of_a_beast = REST in slots_in_file and "COR" not in slots_in_file
        if is_our_export_of_a_beast:
            return None
        return Assumption({"old_human": True}, WORDS["warn_no_archetype"])

    def always_exported(self, character: AlphaCharacter) -> SheetData:
        """Says whether a character with no archetype is an Old Human, so that an import need not assume it."""
        if character.sheet.archetype:
            return {}
        return {"old_human": character.sheet.old_human}

    def gauge_order(self, gauge: str, ruleset: AlphaRuleset) -> int:
        return ruleset.formulas.depth(gauge) if gauge in self.gauge_fields else 0

    def starts_full(self, gauge: str) -> bool:
        return gauge == "HP"

    def maximum_patch(self, gauge: str, maximum: int) -> Patch:
        return {"overrides": {gauge: maximum}}

    def value_patch(self, gauge: str, meter: Meter, value: int) -> Patch:
        field_name = self.gauge_fields[gauge]
        if self.starts_full(gauge):
            # The sheet stores the damage taken, and not the hit points that are left.
            return {field_name: meter.max - value}
        return {field_name: value}

    def derived(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> list[tuple[Name, int]]:
        """Returns the bonus of each stat, and then the derived values such as luck."""
        values: list[tuple[Name, int]] = []
        for stat in STATS:
            values.append((derived.bonus_name(stat), derived.bonus(character, stat)))
        for name in EXPORTED_DERIVED_VALUES:
            values.append((WORDS[name], derived.value(character, ruleset, name)))
        return values

    def initiative(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> int:
        return derived.value(character, ruleset, "INI")

    def palette(self, character: AlphaCharacter, ruleset: AlphaRuleset, language: Language) -> list[Macro]:
        """Returns rolls for initiative, luck, each stat and each trained skill, and each weapon's attack and damage."""
        macros = [
            _initiative_macro(self.initiative(character, ruleset), language),
            _luck_macro(character, ruleset, language),
        ]
        for stat in STATS:
            macros.append(_check_macro(character, WORDS[stat], stat, language))
        for skill in trained_skills(character.sheet, ruleset):
            macros.append(_check_macro(character, skill.name, skill.stat, language, skill.rank))
        for weapon in character.sheet.weapons:
            macros.append(_check_macro(character, weapon.name, weapon.stat, language))
            damage_name = say(phrase(WORDS["adjusts"], name=weapon.name, by=WORDS["damage"]), language)
            macros.append(Macro(damage_name, for_bcdice(weapon.damage), for_hktrpg(weapon.damage)))
        return macros


def _hktrpg_median(bonus: int) -> str:
    """Returns HKTRPG's command for the middle one of three d20, plus a bonus."""
    return f".rr 3d20dh1dl1{bonus:+d}"


def _initiative_macro(bonus: int, language: Language) -> Macro:
    """Returns the roll for initiative. BCDice has no median, so a note there says how to read the dice."""
    note = phrase(WORDS["palette_initiative"], bonus=f"{bonus:+d}")
    return Macro(say(WORDS["INI"], language), "3D20DH1", _hktrpg_median(bonus), say(note, language))


def _luck_macro(character: AlphaCharacter, ruleset: AlphaRuleset, language: Language) -> Macro:
    label = say(WORDS["luck"], language)
    luck = derived.value(character, ruleset, "luck")
    return Macro(label, f"1D100<={{{label}}}", f".rr 1d100<={luck}")


def _check_macro(character: AlphaCharacter, name: Name, stat: Stat, language: Language, rank: int = 0) -> Macro:
    """Returns the roll for a check, which takes the median of three d20.

    BCDice has no median. There the check needs two of the three dice to reach the target, which has the same odds.
    """
    bonus_label = say(derived.bonus_name(stat), language)
    plus_rank = f"+{rank}" if rank else ""
    note = phrase(WORDS["palette_check"], name=name, difficulty=USUAL_DIFFICULTY)
    return Macro(
        name=say(name, language),
        bcdice=f"3B20>=11-({{{bonus_label}}}{plus_rank}-{USUAL_DIFFICULTY})",
        hktrpg=_hktrpg_median(derived.bonus(character, stat) + rank),
        note=say(note, language),
    )
