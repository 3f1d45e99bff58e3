"""Who is in a fight, and where they stand in its order."""

from typing import Any

from rules.core.parts.turns import Tracker
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker.state import Combatant, Initiative


def tracker(play: Play) -> Tracker:
    """Returns the game's part for fights in turns."""
    assert play.game.tracker, "only games with a tracker are given its commands"
    return play.game.tracker


def present(play: Play) -> list[Any]:
    """The combatants who have not left. One archived since a fight was prepared counts as gone from it."""
    over = play.fight.phase == "closed"
    return [c for c in play.fight.combatants if not c.left and (over or not play[c.character].archived)]


def seen(play: Play) -> list[Any]:
    """Those present whom the sender or viewer can see."""
    return [each for each in present(play) if play.by.among(play.known_to(each.character))]


def combatant(play: Play, character: str) -> Any:
    found = play.fight.find(character)
    if found is None or found.left:
        raise RuleError("not_in_fight", character=play[character].name)
    return found


def is_out(play: Play, each: Combatant) -> bool:
    return tracker(play).is_down(play[each.character], play.ruleset) if each.out is None else each.out


def can_act(play: Play, each: Combatant) -> bool:
    return not each.left and not is_out(play, each)


def gets_a_turn(play: Play, each: Combatant) -> bool:
    return can_act(play, each) and tracker(play).takes_turns(play[each.character])


def check_turn(play: Play, character: str) -> None:
    combatant(play, character)
    if not play.fight.running:
        raise RuleError("not_running")
    play.limit(play.fight.active == character, "not_active", character=play[character].name)


def seat(play: Play, character: str, initiative: Initiative) -> None:
    """Puts someone at their initiative. A complete tie is rolled off once, by picking a place among the tied."""
    entrant = combatant(play, character).but(initiative=initiative)
    others = [each for each in play.fight.combatants if each.character != character]
    ranks = [each.initiative.rank for each in others if each.initiative]
    index = sum(rank > initiative.rank for rank in ranks)
    if tied := ranks.count(initiative.rank):
        index += play.server_dice.roll(1, tied + 1)[0] - 1
    play.change_fight(combatants=(*others[:index], entrant, *others[index:]))


def roll_initiative(play: Play, character: str) -> None:
    seat(play, character, tracker(play).roll_initiative(play, play[character]))


def place_has_passed(play: Play, character: str) -> bool:
    """For a latecomer: whether the round has already gone by where they now stand."""
    order = [each.character for each in play.fight.combatants]
    if play.fight.phase != "turns" or play.fight.place is None:
        return play.fight.phase == "round_end"
    ahead = play.fight.combatants[: order.index(character)]
    return order.index(play.fight.place) > len(ahead) and all(each.reached for each in ahead)


def tally(play: Play, character: str, **more: int) -> None:
    """Adds to the summary of the fight that a character is in, if any."""
    fight = play.encounters.get(play[character].encounter or "")
    if fight is None or not fight.running:
        return
    old = fight.place_of(character).tally
    new = old.but(**{name: getattr(old, name) + amount for name, amount in more.items()})
    combatants = tuple(each.but(tally=new) if each.character == character else each for each in fight.combatants)
    play.encounters[fight.id] = fight.but(combatants=combatants)
