"""Arcana in other tools, where a d14 has to stand in for a card."""

from typing import Any

from rules.core.import_export.slots import ImportExport, Macro, Slot
from rules.core.text import Language, Name, say
from rules.games.arcana.cards import SUITS, WORDS
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter


class ArcanaImportExport(ImportExport[ArcanaCharacter, ArcanaRuleset]):
    def slots(self, ruleset: ArcanaRuleset) -> list[Slot]:
        return [
            *(
                Slot(
                    choice,
                    WORDS[choice],
                    kind="choice",
                    options={k: o.name for k, o in ruleset.origins(choice).items()},
                )
                for choice in ORIGINS
            ),
            *(Slot(f"traits.{key}", trait.name, expected=True, blank=1) for key, trait in ruleset.traits.items()),
            *(
                Slot(f"skills.{key}", skill.name, sparse=True, by_field=skill.per_field)
                for key, skill in ruleset.skills.items()
            ),
            Slot("strain", WORDS["strain"]),
        ]

    def field_skills(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> list[tuple[Name, Name, int]]:
        known = [row for row in character.sheet.fields if row.skill in ruleset.skills]
        return [(ruleset.skills[row.skill].name, row.name, row.level) for row in known]

    def with_field(self, sheet: dict[str, Any], slot: str, name: str, level: int) -> dict[str, Any]:
        row = {"name": name, "skill": slot.removeprefix("skills."), "level": level}
        return {"fields": [*sheet.get("fields", []), row]}

    def palette(self, character: ArcanaCharacter, ruleset: ArcanaRuleset, language: Language) -> list[Macro]:
        trained = [
            (skill.name, level) for key, skill in ruleset.skills.items() if (level := character.sheet.skills.get(key))
        ]
        trained += [(row.name, row.level) for row in character.sheet.fields]
        suits = ",".join(say(WORDS[suit], language) for suit in SUITS)
        return [
            Macro(say(WORDS["palette_suit"], language), f"choice[{suits}]"),
            Macro(say(WORDS["palette_card"], language), "1D14", ".rr 1d14"),
            *(Macro(say(name, language), f"1D14+{level}", f".rr 1d14+{level}") for name, level in trained),
        ]
