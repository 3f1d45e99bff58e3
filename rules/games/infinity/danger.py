"""When the danger that offered a roll for the gene lock has passed."""

from rules.games.infinity import derived
from rules.games.infinity.state import InfinityEncounter, InfinityPlay


def withdraw_offer(play: InfinityPlay, character: str) -> None:
    if play[character].lock_stirs:
        play.put(play[character].but(lock_stirs=False))


def _faces_an_enemy(play: InfinityPlay, fight: InfinityEncounter, side: str) -> bool:
    """Hidden foes do not count, or an offer that stayed would give them away."""
    for combatant in fight.combatants:
        if combatant.side == side or combatant.left:
            continue
        enemy = play[combatant.character]
        if fight.visible_to(enemy) is None and derived.is_conscious(enemy) and not enemy.sheet.object:
            return True
    return False


def after_a_fall(play: InfinityPlay, fallen: str) -> None:
    """Withdraws the offers of the dead, and of those whose last enemy this was."""
    if derived.is_gone(play[fallen]):
        withdraw_offer(play, fallen)
    fight = play.encounters.get(play[fallen].encounter or "")
    if fight is None or not fight.running or fight.visible_to(play[fallen]) is not None:
        return
    fallen_side = fight.place_of(fallen).side
    for combatant in fight.combatants:
        offered = combatant.side != fallen_side and play[combatant.character].lock_stirs
        if offered and not _faces_an_enemy(play, fight, combatant.side):
            withdraw_offer(play, combatant.character)
