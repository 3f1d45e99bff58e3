"""A character's traits and skills after effects, and what they allow in a contest.

Some skills, such as Academics, are taken for one field at a time. Each field is a row on the sheet, with its own id
and level. So a `skill_id` in this module is the id of either a skill in the ruleset or such a row.
"""

from collections.abc import Mapping

from rules.core.base import View
from rules.core.effects import Term, adjustment, adjustments, modifiers, total
from rules.core.figures import Breakdown
from rules.core.text import Name, phrase, signed
from rules.errors import MissingError
from rules.games.arcana.cards import WORDS
from rules.games.arcana.ruleset import MAIN_HAND_SIZE, ORIGINS, STARTING_TRAIT, ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter, FieldSkill


class EffectiveSkill(View):
    """This is a skill as one character can bring it to a contest, after effects."""

    id: str
    name: Name
    level: int
    bonus: int
    """Each card's rank gains this much. It is the level plus any modifiers."""
    main: int
    """The character may play this many cards from the main hand."""
    reserve: int
    """The character may add this many cards from the reserve, which is called an overdraw."""


class ArcanaDerived(View):
    """These are a character's traits and skill levels after effects, and their strain."""

    traits: dict[str, int]
    skills: dict[str, int]
    strain: int


def clamp_trait(value: int, ruleset: ArcanaRuleset) -> int:
    return min(ruleset.most_trait, max(ruleset.least_trait, value))


def traits_from_origins(origin_ids: Mapping[str, str | None], ruleset: ArcanaRuleset) -> dict[str, int]:
    """Returns the traits that a race, a class and a tendency add up to. One that is not chosen adds nothing."""
    origins = []
    for origin_kind in ORIGINS:
        origin_id = origin_ids[origin_kind]
        library = ruleset.origins(origin_kind)
        if origin_id and origin_id in library:
            origins.append(library[origin_id])

    traits = {}
    for trait_id in ruleset.traits:
        gained = sum(origin.traits.get(trait_id, 0) for origin in origins)
        traits[trait_id] = clamp_trait(STARTING_TRAIT + gained, ruleset)
    return traits


def effective_trait(character: ArcanaCharacter, ruleset: ArcanaRuleset, trait_id: str) -> int:
    """Returns a trait after effects, within the ruleset's limits."""
    base = character.sheet.traits.get(trait_id, STARTING_TRAIT)
    return clamp_trait(base + adjustment(character.effects, trait_id), ruleset)


def find_field_skill(character: ArcanaCharacter, skill_id: str) -> FieldSkill | None:
    """Returns the character's field that has this id. Returns None for the id of an ordinary skill."""
    for row in character.sheet.fields:
        if row.id == skill_id:
            return row
    return None


def skill_and_field_names(
    character: ArcanaCharacter, ruleset: ArcanaRuleset, skill_id: str
) -> tuple[Name, Name | None]:
    """Returns the name of a skill, and the name of the field that it was taken for, if any."""
    ruleset = ruleset.for_sheet(character.sheet)
    field_name = None
    row = find_field_skill(character, skill_id)
    if row:
        skill_id = row.skill
        field_name = row.name
    if skill_id not in ruleset.skills:
        return WORDS["former_skill"], field_name
    return ruleset.skills[skill_id].name, field_name


def full_skill_name(skill_name: Name, field_name: Name | None) -> Name:
    """Returns the skill's name, together with its field if it has one."""
    if field_name:
        return phrase(WORDS["in_field"], skill=skill_name, field=field_name)
    return skill_name


def _overdraw_limit(level: int, ruleset: ArcanaRuleset) -> int:
    """Returns how many reserve cards a skill of this level may add to a play."""
    if level >= ruleset.overdraw_two_at:
        return 2
    if level >= ruleset.overdraw_one_at:
        return 1
    return 0


def effective_skill(character: ArcanaCharacter, ruleset: ArcanaRuleset, skill_id: str) -> EffectiveSkill:
    """Returns a skill's level after effects, with the bonus that it gives and the cards that it allows."""
    ruleset = ruleset.for_sheet(character.sheet)
    row = find_field_skill(character, skill_id)
    if row:
        ruleset_skill_id = row.skill
        base_level = row.level
    else:
        ruleset_skill_id = skill_id
        base_level = character.sheet.skills.get(skill_id, 0)
    level = max(0, base_level + adjustment(character.effects, ruleset_skill_id))

    # An effect can modify the checks of one skill, all checks, or the checks of every skill under a trait.
    check_kinds = [ruleset_skill_id, "all"]
    skill = ruleset.skills.get(ruleset_skill_id)
    if skill:
        check_kinds.append(skill.trait)
        trait = effective_trait(character, ruleset, skill.trait)
    else:
        # The house rules have removed the skill, so it belongs to no trait.
        trait = ruleset.least_trait

    bonus = level
    for check_kind in check_kinds:
        bonus += total(modifiers(character.effects, check_kind))

    skill_name, field_name = skill_and_field_names(character, ruleset, skill_id)
    return EffectiveSkill(
        id=skill_id,
        name=full_skill_name(skill_name, field_name),
        level=level,
        bonus=bonus,
        main=min(MAIN_HAND_SIZE, trait),
        reserve=_overdraw_limit(level, ruleset),
    )


def derive(character: ArcanaCharacter, ruleset: ArcanaRuleset) -> ArcanaDerived:
    """Returns every trait and skill after effects. The skills include the character's own fields."""
    ruleset = ruleset.for_sheet(character.sheet)
    skill_ids = list(ruleset.skills)
    for row in character.sheet.fields:
        skill_ids.append(str(row.id))
    return ArcanaDerived(
        traits={trait_id: effective_trait(character, ruleset, trait_id) for trait_id in ruleset.traits},
        skills={skill_id: effective_skill(character, ruleset, skill_id).level for skill_id in skill_ids},
        strain=character.sheet.strain,
    )


def explain(character: ArcanaCharacter, ruleset: ArcanaRuleset, value_id: str) -> Breakdown:
    """Returns the terms that add up to a trait or a skill's level. Raises MissingError for any other id."""
    ruleset = ruleset.for_sheet(character.sheet)
    if value_id in ruleset.traits:
        name = ruleset.traits[value_id].name
        base = character.sheet.traits.get(value_id, STARTING_TRAIT)
        value = effective_trait(character, ruleset, value_id)
        meaning = phrase(WORDS["trait_means"], value=value)
    elif value_id in ruleset.skills:
        name = ruleset.skills[value_id].name
        base = character.sheet.skills.get(value_id, 0)
        skill = effective_skill(character, ruleset, value_id)
        value = skill.level
        meaning = phrase(WORDS["skill_means"], bonus=signed(skill.bonus), main=skill.main, reserve=skill.reserve)
    else:
        raise MissingError

    terms = [Term(label=WORDS["on_the_sheet"], value=base), *adjustments(character.effects, value_id)]
    # If a limit has changed the value, one more term makes the sum come out right.
    correction = value - total(terms)
    if correction:
        terms.append(Term(label=WORDS["within_limits"], value=correction))
    return Breakdown(name=name, terms=tuple(terms), total=value, formula=meaning)
