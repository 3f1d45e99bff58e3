"""Traits and skills after effects, and what they allow in a contest."""

from collections.abc import Mapping

from rules.core.base import View
from rules.core.effects import Term, adjustment, adjustments, modifiers, total
from rules.core.figures import Breakdown
from rules.core.text import Name, phrase
from rules.errors import MissingError
from rules.games.arcana.cards import WORDS
from rules.games.arcana.ruleset import MAIN_HAND, ORIGINS, ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter, FieldSkill


class Ability(View):
    """A skill, as one character can bring it to a contest."""

    id: str
    name: Name
    level: int
    bonus: int
    """What each card's rank gains: the level, and any modifiers."""
    main: int
    reserve: int


class ArcanaDerived(View):
    traits: dict[str, int]
    skills: dict[str, int]
    strain: int


def clamped(value: int, ruleset: ArcanaRuleset) -> int:
    return min(ruleset.most_trait, max(ruleset.least_trait, value))


def from_origins(chosen: Mapping[str, str | None], ruleset: ArcanaRuleset) -> dict[str, int]:
    origins = [origin for choice in ORIGINS if (origin := ruleset.origins(choice).get(chosen[choice] or ""))]
    return {key: clamped(1 + sum(each.traits.get(key, 0) for each in origins), ruleset) for key in ruleset.traits}


def trait(character: ArcanaCharacter, ruleset: ArcanaRuleset, key: str) -> int:
    return clamped(character.sheet.traits.get(key, 1) + adjustment(character.effects, key), ruleset)


def field_of(character: ArcanaCharacter, key: str) -> FieldSkill | None:
    return next((row for row in character.sheet.fields if row.id == key), None)


def skill_and_field(character: ArcanaCharacter, ruleset: ArcanaRuleset, key: str) -> tuple[Name, Name | None]:
    """Returns the name of a skill, and of the field that it was taken for."""
    row = field_of(character, key)
    skill = ruleset.skills.get(row.skill if row else key)
    name = skill.name if skill else WORDS["former_skill"]
    return name, row.name if row else None


def in_field(skill: Name, field: Name | None) -> Name:
    return phrase(WORDS["in_field"], skill=skill, field=field) if field else skill


def ability(character: ArcanaCharacter, ruleset: ArcanaRuleset, key: str) -> Ability:
    """`key` is a skill's, or a row's in `fields`. A skill that has left the library is played with the least trait."""
    row = field_of(character, key)
    of = row.skill if row else key
    skill = ruleset.skills.get(of)
    level = max(0, (row.level if row else character.sheet.skills.get(key, 0)) + adjustment(character.effects, of))
    checks = (of, "all", *([skill.trait] if skill else []))
    return Ability(
        id=key,
        name=in_field(*skill_and_field(character, ruleset, key)),
        level=level,
        bonus=level + sum(total(modifiers(character.effects, check)) for check in checks),
        main=min(MAIN_HAND, trait(character, ruleset, skill.trait) if skill else ruleset.least_trait),
        reserve=2 if level >= ruleset.overdraw_two_at else int(level >= ruleset.overdraw_one_at),
    )


def derive(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> ArcanaDerived:
    keys = (*ruleset.skills, *(str(row.id) for row in character.sheet.fields))
    return ArcanaDerived(
        traits={key: trait(character, ruleset, key) for key in ruleset.traits},
        skills={key: ability(character, ruleset, key).level for key in keys},
        strain=character.sheet.strain,
    )


def explain(character: ArcanaCharacter, ruleset: ArcanaRuleset, key: str) -> Breakdown:
    if key in ruleset.traits:
        name, base = ruleset.traits[key].name, character.sheet.traits.get(key, 1)
        value = trait(character, ruleset, key)
    elif key in ruleset.skills:
        name, base = ruleset.skills[key].name, character.sheet.skills.get(key, 0)
        value = ability(character, ruleset, key).level
    else:
        raise MissingError
    terms = [Term(label=WORDS["on_the_sheet"], value=base), *adjustments(character.effects, key)]
    limit = [Term(label=WORDS["within_limits"], value=value - total(terms))] if value != total(terms) else []
    return Breakdown(name=name, terms=(*terms, *limit), total=value)
