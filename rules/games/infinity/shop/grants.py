"""Adds up the bonuses that the tiers of one entry grant."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.shop.state import Tier

# These fields of `Grants` are dicts of amounts, which add up key by key.
SUMMED_DICTS = ("adjust", "modifiers", "successes", "resists")


def _add_amounts(earlier: Mapping[str, int], later: Mapping[str, int]) -> dict[str, int]:
    totals = dict(earlier)
    for key, amount in later.items():
        totals[key] = totals.get(key, 0) + amount
    return totals


def add_grants(earlier: Grants, later: Grants) -> Grants:
    """Returns what two tiers of one entry grant together. The result is not validated.

    Numbers add up, and lists are joined. For anything else, the later tier wins wherever it says something.
    """
    combined: dict[str, Any] = {}
    for field_name, later_value in later:
        earlier_value = getattr(earlier, field_name)
        if field_name in SUMMED_DICTS:
            combined[field_name] = _add_amounts(earlier_value, later_value)
        elif type(later_value) is int:  # `isinstance` would let a bool through
            combined[field_name] = earlier_value + later_value
        elif isinstance(later_value, dict):
            combined[field_name] = earlier_value | later_value
        elif isinstance(later_value, tuple):
            without_repeats = dict.fromkeys(earlier_value + later_value)
            combined[field_name] = tuple(without_repeats)
        else:
            combined[field_name] = later_value or earlier_value
    return earlier.but(**combined)


def total_grants(tiers: Sequence[Tier]) -> Grants:
    """Returns what someone who owns all these tiers is granted."""
    total = Grants()
    for tier in tiers:
        total = add_grants(total, tier.grants)
    return total
