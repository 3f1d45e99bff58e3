"""Defence as it stands in a fight. Attacks subtract this number, and the roster shows it."""

from rules.infinity import derived
from rules.infinity.actions import entry, is_flat_footed
from rules.infinity.pools import WILLPOWER
from rules.infinity.state import InfinityPlay

AGILE = ("base", "dodge")
PIERCED = ("shield", "armour", "natural")
ALL_OUT = 2


def resists(play: InfinityPlay, character: str) -> bool:
    """Whether willpower will be spent against the next attack."""
    wants = entry(play, character).resolute
    return wants and not is_flat_footed(play, character) and derived.willpower(play[character]) > 0


def successes_left(play: InfinityPlay, character: str) -> int:
    if is_flat_footed(play, character):
        return 0
    return max(0, derived.defence_successes(play[character]) - entry(play, character).parried)


def _cut(points: int, by: int) -> int:
    """A cut stops at 0, and leaves a penalty as it is."""
    return max(min(0, points), points - by)


def against(play: InfinityPlay, character: str, piercing: int = 0, high_speed: int = 0, willpower: bool = True) -> int:
    combatant = entry(play, character)
    base = agile = armour = others = 0
    for bonus in derived.defence_parts(play[character]):
        if bonus.type == "base":
            base += bonus.term.value
        if bonus.type in AGILE:
            agile += bonus.term.value
        elif bonus.type in PIERCED:
            armour += bonus.term.value
        else:
            others += bonus.term.value
    if combatant.posture == "full_defence":
        agile += max(0, base)
    if combatant.posture == "all_out":
        others -= ALL_OUT
    if willpower and resists(play, character):
        others += WILLPOWER.value
    if is_flat_footed(play, character):
        agile = min(0, agile)
    return max(0, _cut(agile, high_speed + combatant.attacks_suffered) + _cut(armour, piercing) + others)
