"""Sensible choices for a player who has asked to have a character made for them."""

from collections.abc import Callable, Mapping, Sequence

from rules.core.base import Frozen
from rules.core.creation import CreationContent, pick_one
from rules.core.text import Text, packaged
from rules.dice.source import Dice
from rules.games.infinity import point_buy
from rules.games.infinity.checks.pools import pool_for
from rules.games.infinity.combat.weapon_stats import missing_strength, traits_of
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import ATTRIBUTES, ATTRIBUTES_OF, GROUPS, SKILLS, Attribute, without_field

HIGHEST_SUGGESTED_ATTRIBUTE = 4
"""The next dot costs double, which is poor value for a new character."""


class Calling(Frozen):
    """What someone did before the films, as the attributes and skills that it made them good at."""

    attributes: tuple[Attribute, ...]
    skills: tuple[str, ...]


class InfinityCreationContent(CreationContent):
    """The contents of this game's `creation.toml`."""

    hints: dict[Attribute, Text]
    callings: dict[str, Calling]
    specialties: dict[str, Text]
    """This has a specialty for each skill that is ever suggested."""
    feats: tuple[Text, ...]
    languages: tuple[Text, Text]


CONTENT = InfinityCreationContent.model_validate(packaged("rules.games.infinity", "content/creation.toml"))


def _attributes_fit(scores: Mapping[str, int]) -> bool:
    spent = dict.fromkeys(GROUPS, 0)
    for group in GROUPS:
        spent[group] = sum(point_buy.attribute_cost(scores[attribute]) for attribute in ATTRIBUTES_OF[group])
    return point_buy.free_points_spent(spent, point_buy.ATTRIBUTE_ALLOWANCES) <= point_buy.FREE_ATTRIBUTE_POINTS


def _skills_fit(levels: Mapping[str, int]) -> bool:
    spent = dict.fromkeys(GROUPS, 0)
    for skill, level in levels.items():
        spent[SKILLS[without_field(skill)]] += level
    return point_buy.free_points_spent(spent, point_buy.SKILL_ALLOWANCES) <= point_buy.FREE_SKILL_POINTS


def _add_dots(
    levels: Mapping[str, int], wishes: Sequence[str], highest: int, fits: Callable[[Mapping[str, int]], bool]
) -> dict[str, int]:
    """Returns the levels with one more dot for each wish in turn, wherever the points and the limit allow it."""
    result = dict(levels)
    for name in wishes:
        raised = result | {name: result.get(name, 0) + 1}
        if raised[name] <= highest and fits(raised):
            result = raised
    return result


def suggest_attributes(scores: Mapping[str, int], calling: Calling, dice: Dice) -> dict[str, int]:
    """Returns the scores with the remaining points spent, first on the calling's attributes and then evenly."""
    shuffled = dice.sample(ATTRIBUTES, len(ATTRIBUTES))
    wishes = [*calling.attributes * 2, *shuffled * HIGHEST_SUGGESTED_ATTRIBUTE]
    return _add_dots(scores, wishes, HIGHEST_SUGGESTED_ATTRIBUTE, _attributes_fit)


def suggest_skills(levels: Mapping[str, int], calling: Calling, dice: Dice) -> dict[str, int]:
    """Returns the levels with the remaining points spent, first on the calling's skills and then on any others."""
    shuffled = dice.sample(list(CONTENT.specialties), len(CONTENT.specialties))
    highest = point_buy.HIGHEST_STARTING_SKILL
    # The calling's first two skills are the ones that reach the limit.
    wishes = [*calling.skills * 2, *calling.skills[:2], *shuffled * highest]
    return _add_dots(levels, wishes, highest, _skills_fit)


def suggest_weapon(character: InfinityCharacter, ruleset: InfinityRuleset, dice: Dice) -> str | None:
    """Returns the key of a weapon that uses the character's best traits, or None if none suits them."""
    pool_sizes = {}
    for key, weapon in ruleset.weapons.items():
        # A weapon that is thrown is gone after one attack, so it makes a poor only weapon.
        if weapon.form != "thrown" and not missing_strength(character, weapon):
            attribute, skill = traits_of(weapon)
            pool_sizes[key] = pool_for(character, attribute, skill, weapon.modifier).size
    if not pool_sizes:
        return None
    largest = max(pool_sizes.values())
    return pick_one([key for key, size in pool_sizes.items() if size == largest], dice)
