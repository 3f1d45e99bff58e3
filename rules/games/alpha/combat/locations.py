"""This module decides where on the body a hit lands."""

from rules.core.remembered import remembered
from rules.core.ruleset import pick
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Location, Stance
from rules.games.alpha.state import Declaration

TORSO = Location(name=WORDS["torso"], threshold=1)
"""Every ruleset has the torso without listing it. A hit that lands nowhere else lands there."""


@remembered
def _locations_with_torso(ruleset: AlphaRuleset) -> dict[str, Location]:
    return {**ruleset.locations, "torso": TORSO}


def check_location(ruleset: AlphaRuleset, location_key: str, field: str) -> None:
    """Raises InvalidError, about the named field of a command, if there is no such location."""
    pick(_locations_with_torso(ruleset), location_key, field)


def location_named(ruleset: AlphaRuleset, location_key: str) -> Location:
    return ruleset.locations.get(location_key, TORSO)


def location_hit(ruleset: AlphaRuleset, declaration: Declaration | None, stance: Stance, natural: int) -> str:
    """Returns the key of the first location in the attacker's declared order whose threshold the natural meets."""
    locations = _locations_with_torso(ruleset)
    location_order = tuple(locations)
    if declaration and declaration.locations is not None:
        location_order = declaration.locations
    for location_key in location_order:
        # A location may have been taken out of the library since it was declared.
        if location_key in locations and natural >= locations[location_key].threshold + stance.thresholds:
            return location_key
    return "torso"
