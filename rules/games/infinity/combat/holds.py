"""Who is holding whom in a grapple, and when a hold ends."""

from rules.games.infinity.derived import vitals
from rules.games.infinity.state import InfinityCombatant, InfinityPlay


def _can_hold(play: InfinityPlay, character_id: str) -> bool:
    combatant = play.fight.place_of(character_id)
    return not combatant.left and not combatant.out and vitals.is_conscious(play[character_id])


def holder_of(play: InfinityPlay, character_id: str) -> str | None:
    """Returns the id of whoever holds the character. Returns None if nobody does, or the holder no longer can."""
    combatant = play.fight.place_of(character_id)
    assert isinstance(combatant, InfinityCombatant)
    if combatant.held_by and not combatant.left and _can_hold(play, combatant.held_by):
        return combatant.held_by
    return None


def grapple_partners(play: InfinityPlay, character_id: str) -> list[str]:
    """Returns the ids of those whom the character holds, and of whoever holds the character."""
    partner_ids = []
    for combatant in play.fight.combatants:
        if combatant.held_by is None or holder_of(play, combatant.character) is None:
            continue
        if combatant.held_by == character_id:
            partner_ids.append(combatant.character)
        elif combatant.character == character_id:
            partner_ids.append(combatant.held_by)
    return partner_ids


def drop_broken(play: InfinityPlay) -> None:
    """Forgets the holds of those who have left or are out, so that a hold does not come back with them."""
    for combatant in play.fight.combatants:
        if combatant.held_by and holder_of(play, combatant.character) is None:
            play.change_combatant(combatant.character, held_by=None, grip=0)


def _as_fallen(combatant: InfinityCombatant, is_dead: bool) -> InfinityCombatant:
    """Returns the combatant without their aim, block or full defence. Nobody goes on holding the dead."""
    combatant = combatant.but(aim=0, blocking=0)
    if combatant.posture == "full_defence":
        combatant = combatant.but(posture=None)
    if is_dead:
        combatant = combatant.but(held_by=None, grip=0)
    return combatant


def go_limp(play: InfinityPlay, character_id: str) -> None:
    """Ends all that someone was keeping up when they fell: their holds, their aim, their block and full defence."""
    character = play[character_id]
    # A blow that is dealt from a sheet is addressed to no encounter, so `play.fight` cannot be used here.
    fight = play.encounters.get(character.encounter or "")
    if fight is None or not fight.running:
        return

    combatants = []
    for combatant in fight.combatants:
        if combatant.held_by == character_id:
            combatant = combatant.but(held_by=None, grip=0)
        if combatant.character == character_id:
            combatant = _as_fallen(combatant, vitals.is_dead_or_destroyed(character))
        combatants.append(combatant)
    if tuple(combatants) != fight.combatants:
        play.encounters[fight.id] = fight.but(combatants=tuple(combatants))
