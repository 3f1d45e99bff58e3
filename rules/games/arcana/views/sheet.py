"""What the page of an Arcana sheet shows."""

from rules.core.base import View
from rules.core.creation import Option, options
from rules.core.text import Name
from rules.games.arcana import derived
from rules.games.arcana.cards import WORDS
from rules.games.arcana.ruleset import ORIGINS, STARTING_TRAIT, ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter, ArcanaSheet

FULL_STRAIN_BAR = 6
"""The rules give strain no limit. Its bar is drawn full at this much."""


class Rating(View):
    """This is a trait or a skill. Its `base` is on the sheet, and its `value` is what effects make of that."""

    id: str
    name: Name
    base: int
    value: int

    @property
    def changed(self) -> bool:
        return self.value != self.base


class TraitGroup(Rating):
    """This is a trait with the skills that belong to it."""

    skills: tuple[Rating, ...]


class SheetPage(View):
    """This is what the sheet's page needs besides the stored sheet."""

    origins: dict[str, tuple[Option, ...]]
    origin_names: dict[str, Name]
    """These are the names of the character's race, class and tendency, by the terms that explain them."""
    groups: tuple[TraitGroup, ...]
    field_skills: tuple[Option, ...]
    """These skills can be taken for a field."""
    skill_names: dict[str, Name]
    """These are the names of the skills that the character has fields in."""
    field_levels: dict[str, int] = {}
    """This is each field's level after effects, by the id of its row."""


def _skill_ratings(
    sheet: ArcanaSheet, ruleset: ArcanaRuleset, trait_id: str, levels: dict[str, int]
) -> tuple[Rating, ...]:
    """Returns the skills under one trait. `levels` has the level of every skill after effects."""
    ratings = []
    for skill_id, skill in ruleset.skills.items():
        if skill.trait != trait_id:
            continue
        base = sheet.skills.get(skill_id, 0)
        # Fields are listed apart, so such a skill appears here only if it has a level of its own.
        if skill.per_field and not base:
            continue
        ratings.append(Rating(id=skill_id, name=skill.name, base=base, value=levels[skill_id]))
    return tuple(ratings)


def trait_groups(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> tuple[TraitGroup, ...]:
    """Returns every trait of the character, each with its skills."""
    ruleset = ruleset.for_sheet(character.sheet)
    effective = derived.derive(character, ruleset)
    groups = []
    for trait_id, trait in ruleset.traits.items():
        group = TraitGroup(
            id=trait_id,
            name=trait.name,
            base=character.sheet.traits.get(trait_id, STARTING_TRAIT),
            value=effective.traits[trait_id],
            skills=_skill_ratings(character.sheet, ruleset, trait_id, effective.skills),
        )
        groups.append(group)
    return tuple(groups)


def origin_names(sheet: ArcanaSheet, ruleset: ArcanaRuleset) -> dict[str, Name]:
    """Returns the names of the race, class and tendency that are chosen, by the terms that explain them."""
    ruleset = ruleset.for_sheet(sheet)
    libraries = {"race": "races", "category": "categories", "tendency": "tendencies"}
    names = {}
    for origin_kind in ORIGINS:
        origin_id = getattr(sheet, origin_kind)
        origin = ruleset.origins(origin_kind).get(origin_id)
        if origin:
            names[f"{libraries[origin_kind]}.{origin_id}"] = origin.name
    return names


def sheet_page(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> SheetPage:
    ruleset = ruleset.for_sheet(character.sheet)
    skill_names: dict[str, Name] = {}
    field_levels = {}
    for row in character.sheet.fields:
        if row.skill in ruleset.skills:
            skill_names[row.skill] = ruleset.skills[row.skill].name
        else:
            skill_names[row.skill] = WORDS["former_skill"]
        row_id = str(row.id)
        field_levels[row_id] = derived.effective_skill(character, ruleset, row_id).level

    per_field_skills = {skill_id: skill for skill_id, skill in ruleset.skills.items() if skill.per_field}
    return SheetPage(
        origins={origin_kind: options(ruleset.origins(origin_kind)) for origin_kind in ORIGINS},
        origin_names=origin_names(character.sheet, ruleset),
        groups=trait_groups(character, ruleset),
        field_skills=options(per_field_skills),
        skill_names=skill_names,
        field_levels=field_levels,
    )


def labels(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> list[tuple[Name, int]]:
    """Returns the name and the value, after effects, of each trait, each skill and the strain."""
    ruleset = ruleset.for_sheet(character.sheet)
    effective = derived.derive(character, ruleset)
    named_values: list[tuple[Name, int]] = []
    for trait_id, trait in ruleset.traits.items():
        named_values.append((trait.name, effective.traits[trait_id]))
    for skill_id, level in effective.skills.items():
        skill = derived.effective_skill(character, ruleset, skill_id)
        named_values.append((skill.name, level))
    named_values.append((WORDS["strain"], effective.strain))
    return named_values
