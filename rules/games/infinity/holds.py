"""Who is holding whom in a grapple, and when a hold ends."""

from rules.games.infinity import derived
from rules.games.infinity.state import InfinityCombatant, InfinityPlay


def _can_hold(play: InfinityPlay, character: str) -> bool:
    combatant = play.fight.place_of(character)
    return not combatant.left and not combatant.out and derived.is_conscious(play[character])


def holder_of(play: InfinityPlay, character: str) -> str | None:
    """Returns whoever is holding the character."""
    combatant = play.fight.place_of(character)
    assert isinstance(combatant, InfinityCombatant)
    if combatant.held_by and not combatant.left and _can_hold(play, combatant.held_by):
        return combatant.held_by
    return None


def grappling(play: InfinityPlay, character: str) -> list[str]:
    """Returns those whom the character holds, and whoever holds the character."""
    partners = []
    for combatant in play.fight.combatants:
        if combatant.held_by is None or holder_of(play, combatant.character) is None:
            continue
        if combatant.held_by == character:
            partners.append(combatant.character)
        elif combatant.character == character:
            partners.append(combatant.held_by)
    return partners


def drop_broken(play: InfinityPlay) -> None:
    """Forgets the holds of those who have left or are out, so that a hold does not come back with them."""
    for combatant in play.fight.combatants:
        if combatant.held_by and holder_of(play, combatant.character) is None:
            play.change_combatant(combatant.character, held_by=None, grip=0)


def go_limp(play: InfinityPlay, character: str) -> None:
    """Ends all that someone was keeping up when they fell: their holds, their aim, their block and full defence.

    A blow dealt from a sheet is addressed to no encounter, so this looks the fight up by the character.
    """
    fight = play.encounters.get(play[character].encounter or "")
    if fight is None or not fight.running:
        return
    gone = derived.is_gone(play[character])
    combatants = []
    for before in fight.combatants:
        combatant = before
        is_fallen = combatant.character == character
        if combatant.held_by == character or (is_fallen and gone):
            combatant = combatant.but(held_by=None, grip=0)
        if is_fallen:
            combatant = combatant.but(aim=0, blocking=0)
        if is_fallen and combatant.posture == "full_defence":
            combatant = combatant.but(posture=None)
        combatants.append(combatant)
    if tuple(combatants) != fight.combatants:
        play.encounters[fight.id] = fight.but(combatants=tuple(combatants))
