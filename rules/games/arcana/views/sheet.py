"""What an Arcana sheet shows."""

from rules.core.base import View
from rules.core.creation import Option, options
from rules.core.text import Name
from rules.games.arcana import derived
from rules.games.arcana.cards import WORDS
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter

FULL_STRAIN_BAR = 6


class Rating(View):
    id: str
    name: Name
    base: int
    value: int

    @property
    def changed(self) -> bool:
        return self.value != self.base


class TraitGroup(Rating):
    skills: tuple[Rating, ...]


class SheetPage(View):
    origins: dict[str, tuple[Option, ...]]
    groups: tuple[TraitGroup, ...]
    field_skills: tuple[Option, ...]
    skill_names: dict[str, Name]
    field_levels: dict[str, int] = {}
    """By row, after effects."""


def groups(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> tuple[TraitGroup, ...]:
    sheet, values = character.sheet, derived.derive(character, ruleset)
    return tuple(
        TraitGroup(
            id=of,
            name=trait.name,
            base=sheet.traits.get(of, 1),
            value=values.traits[of],
            skills=tuple(
                Rating(id=key, name=skill.name, base=sheet.skills.get(key, 0), value=values.skills[key])
                for key, skill in ruleset.skills.items()
                if skill.trait == of and (not skill.per_field or sheet.skills.get(key))
            ),
        )
        for of, trait in ruleset.traits.items()
    )


def sheet_page(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> SheetPage:
    names: dict[str, Name] = {row.skill: WORDS["former_skill"] for row in character.sheet.fields}
    rows = [str(row.id) for row in character.sheet.fields]
    return SheetPage(
        origins={choice: options(ruleset.origins(choice)) for choice in ORIGINS},
        groups=groups(character, ruleset),
        field_skills=options({key: skill for key, skill in ruleset.skills.items() if skill.per_field}),
        skill_names=names | {key: ruleset.skills[key].name for key in names if key in ruleset.skills},
        field_levels={row: derived.ability(character, ruleset, row).level for row in rows},
    )


def labels(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> list[tuple[Name, int]]:
    values = derived.derive(character, ruleset)
    return [
        *((trait.name, values.traits[key]) for key, trait in ruleset.traits.items()),
        *((derived.ability(character, ruleset, key).name, level) for key, level in values.skills.items()),
        (WORDS["strain"], values.strain),
    ]
