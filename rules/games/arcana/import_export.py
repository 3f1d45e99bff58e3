"""Maps an Arcana sheet to the labels, values and dice commands of other tools."""

from rules.core.import_export.slots import FieldSkill, ImportExport, Macro, Patch, SheetData, Slot
from rules.core.text import Language, Name, say
from rules.games.arcana.cards import SUITS, WORDS
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter


class ArcanaImportExport(ImportExport[ArcanaCharacter, ArcanaRuleset]):
    """An Arcana file holds the character's origins, traits, skills and strain."""

    def slots(self, ruleset: ArcanaRuleset) -> list[Slot]:
        slots = []
        for origin_kind in ORIGINS:
            options = {key: origin.name for key, origin in ruleset.origins(origin_kind).items()}
            slots.append(Slot(origin_kind, WORDS[origin_kind], kind="choice", options=options))
        for key, trait in ruleset.traits.items():
            slots.append(Slot(f"traits.{key}", trait.name, is_main_stat=True, blank=1))
        for key, skill in ruleset.skills.items():
            slots.append(Slot(f"skills.{key}", skill.name, sparse=True, by_field=skill.per_field))
        slots.append(Slot("strain", WORDS["strain"]))
        return slots

    def field_skills(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> list[FieldSkill]:
        """Returns the character's fields, without those whose skill the house rules have removed."""
        ruleset = ruleset.for_sheet(character.sheet)
        skills = []
        for row in character.sheet.fields:
            if row.skill in ruleset.skills:
                skills.append(FieldSkill(ruleset.skills[row.skill].name, row.name, row.level))
        return skills

    def field_skill_patch(self, sheet: SheetData, slot_id: str, field_name: str, level: int) -> Patch:
        row = {"name": field_name, "skill": slot_id.removeprefix("skills."), "level": level}
        return {"fields": [*sheet.get("fields", []), row]}

    def palette(self, character: ArcanaCharacter, ruleset: ArcanaRuleset, language: Language) -> list[Macro]:
        """Returns rolls for a suit, a card and each trained skill. A d14 stands in for a card, as bots have no deck."""
        ruleset = ruleset.for_sheet(character.sheet)
        suits = ",".join(say(WORDS[suit], language) for suit in SUITS)
        macros = [
            Macro(say(WORDS["palette_suit"], language), f"choice[{suits}]"),
            Macro(say(WORDS["palette_card"], language), "1D14", ".rr 1d14"),
        ]
        for key, skill in ruleset.skills.items():
            level = character.sheet.skills.get(key)
            if level:
                macros.append(_skill_macro(skill.name, level, language))
        for row in character.sheet.fields:
            macros.append(_skill_macro(row.name, row.level, language))
        return macros


def _skill_macro(name: Name, level: int, language: Language) -> Macro:
    return Macro(say(name, language), f"1D14+{level}", f".rr 1d14+{level}")
