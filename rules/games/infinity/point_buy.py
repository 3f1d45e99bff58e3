"""The points that a new character has to spend, and what things cost."""

from collections.abc import Mapping

from rules.games.infinity.sheet.traits import GROUPS, Group

# The physical, mental and social groups each get one of three allowances. Free points can go to any group.
ATTRIBUTE_ALLOWANCES = (3, 2, 1)
FREE_ATTRIBUTE_POINTS = 3
SKILL_ALLOWANCES = (6, 5, 4)
FREE_SKILL_POINTS = 5

SPECIALTIES = 3
FEAT_POINTS = 5
LANGUAGE_POINTS_PER_INTELLIGENCE = 2
HIGHEST_STARTING_SKILL = 3


def attribute_cost(score: int) -> int:
    """Returns the points that a score costs. The first dot is free, and from the fifth on each costs two."""
    bought_dots = max(0, score - 1)
    dots_that_cost_double = max(0, score - 4)
    return bought_dots + dots_that_cost_double


def share_allowances(spent: Mapping[Group, int], allowances: tuple[int, ...]) -> dict[Group, int]:
    """Returns each group's allowance. The largest goes to the group that spends most, which is never worse."""
    biggest_spender_first = sorted(GROUPS, key=lambda group: -spent[group])
    return dict(zip(biggest_spender_first, allowances, strict=True))


def free_points_spent(spent: Mapping[Group, int], allowances: tuple[int, ...]) -> int:
    """Returns what the groups spend past their allowances, which comes out of the free points."""
    allowed = share_allowances(spent, allowances)
    return sum(max(0, spent[group] - allowed[group]) for group in GROUPS)
