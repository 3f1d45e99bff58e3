"""Defence as it stands in a fight. Attacks subtract this number, and the roster shows it."""

from dataclasses import dataclass

from rules.infinity import derived, pools
from rules.infinity.actions import entry, is_flat_footed
from rules.infinity.state import InfinityPlay

AGILE = derived.AGILE
PIERCED = ("shield", "armour", "natural")
ALL_OUT = 2
PRONE = 4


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


@dataclass(frozen=True)
class Approach:
    """How an attack comes, where that changes the defence that it meets."""

    attacker: str | None = None
    ranged: bool = False
    touch: bool = False
    """Past armour, shield and natural defence."""


ANYHOW = Approach()


def grappling(play: InfinityPlay, character: str) -> list[str]:
    """Whom they hold, and who holds them. A hold ends when its holder can no longer act."""
    holds = [(each.held_by, each.character) for each in play.fight.combatants if each.held_by and not each.left]
    kept = (pair for pair in holds if character in pair and _can_hold(play, pair[0]))
    return [held if holder == character else holder for holder, held in kept]


def _can_hold(play: InfinityPlay, character: str) -> bool:
    return not play.fight.place_of(character).left and derived.is_conscious(play[character])


def _loses_base(play: InfinityPlay, character: str, approach: Approach) -> bool:
    partners = grappling(play, character)
    if partners and approach.attacker not in partners:
        return True
    if approach.attacker is None or approach.ranged:
        return False
    attacker = entry(play, approach.attacker)
    return attacker.feinted == character and play.fight.round <= attacker.feint_ends


def against(
    play: InfinityPlay,
    character: str,
    piercing: int = 0,
    high_speed: int = 0,
    willpower: bool = True,
    approach: Approach = ANYHOW,
) -> int:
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
    if _loses_base(play, character, approach):
        agile = _cut(agile, max(0, base))
    elif combatant.posture == "full_defence":
        agile += max(0, base)
    agile += combatant.blocking
    if combatant.prone and approach.attacker:
        agile, others = (agile + PRONE, others) if approach.ranged else (agile, others - PRONE)
    others -= combatant.charged + (ALL_OUT if combatant.posture == "all_out" else 0)
    if willpower and resists(play, character):
        others += pools.willpower(play[character]).value
    if is_flat_footed(play, character):
        agile = min(0, agile)
    armour = min(0, armour) if approach.touch else _cut(armour, piercing)
    return max(0, _cut(agile, high_speed + combatant.attacks_suffered) + armour + others)
