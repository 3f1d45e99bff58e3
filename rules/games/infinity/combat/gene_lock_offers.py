"""Danger offers a character a roll to open their gene lock. The offer is withdrawn when the danger has passed."""

from rules.games.infinity.derived import vitals
from rules.games.infinity.state import InfinityEncounter, InfinityPlay


def withdraw_offer(play: InfinityPlay, character_id: str) -> None:
    """Takes back the roll that the character was offered, if there is one."""
    character = play[character_id]
    if character.lock_stirs:
        play.put(character.but(lock_stirs=False))


def _faces_an_enemy(play: InfinityPlay, fight: InfinityEncounter, side: str) -> bool:
    """Returns whether this side has a conscious enemy left.

    Hidden foes do not count, because an offer that stayed would give them away.
    """
    for combatant in fight.combatants:
        if combatant.side == side or combatant.left:
            continue
        enemy = play[combatant.character]
        everyone_sees_them = fight.visible_to(enemy) is None
        if everyone_sees_them and vitals.is_conscious(enemy) and not enemy.sheet.object:
            return True
    return False


def withdraw_after_fall(play: InfinityPlay, fallen_id: str) -> None:
    """Withdraws a fallen character's offer if they are dead, and the offers of those whose last enemy they were."""
    if vitals.is_dead_or_destroyed(play[fallen_id]):
        withdraw_offer(play, fallen_id)

    fallen = play[fallen_id]
    fight = play.encounters.get(fallen.encounter or "")
    if fight is None or not fight.running:
        return
    # The fall of a hidden foe must change nothing that the players can see.
    if fight.visible_to(fallen) is not None:
        return

    fallen_side = fight.place_of(fallen_id).side
    for combatant in fight.combatants:
        if combatant.side == fallen_side or not play[combatant.character].lock_stirs:
            continue
        if not _faces_an_enemy(play, fight, combatant.side):
            withdraw_offer(play, combatant.character)
