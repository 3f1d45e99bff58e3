"""Who is in a fight, and where they stand in its order.

A function that returns combatants is typed `Any`, because each game reads them as its own subclass of `Combatant`.
"""

from collections.abc import Iterable
from typing import Any

from rules.characters import Viewer
from rules.core.parts.turns import Tracker
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker.state import Combatant, Initiative

ANYONE = Viewer()


def tracker(play: Play) -> Tracker:
    """Returns the game's part for fights in turns."""
    assert play.game.tracker, "only games with a tracker are given its commands"
    return play.game.tracker


def present(play: Play) -> list[Any]:
    """Returns the combatants who have not left, in the order of play.

    A character who has been archived counts as gone too, except from a closed encounter. Closing one archives its foes.
    """
    return _still_here(play, play.fight.combatants)


def _still_here(play: Play, combatants: Iterable[Combatant]) -> list[Any]:
    remaining = [combatant for combatant in combatants if not combatant.left]
    if play.fight.phase == "closed":
        return remaining
    characters = play.characters
    return [combatant for combatant in remaining if not characters[combatant.character].archived]


def seen(play: Play) -> list[Any]:
    """Returns the combatants who are present and whom the sender or viewer knows of."""
    viewer = play.by
    if viewer.gm:
        return present(play)
    visible = []
    for combatant in present(play):
        if viewer.among(combatant.known_to(play.characters[combatant.character])):
            visible.append(combatant)
    return visible


def controlled(play: Play) -> list[Any]:
    """Returns the combatants who are present and whom the sender or viewer may command."""
    own_ids = play.by.controlled_ids(play.characters)
    own = [combatant for combatant in play.fight.combatants if combatant.character in own_ids]
    return _still_here(play, own)


def combatant(play: Play, character_id: str) -> Any:
    """Returns a character's combatant. Raises RuleError if they are not in the fight, or have left it."""
    entry = play.fight.find(character_id)
    if entry is None or entry.left:
        raise RuleError("not_in_fight", character=play[character_id].name)
    return entry


def check_in_fight(play: Play, character_id: str) -> None:
    """Raises RuleError if the character is not in the fight, or has left it."""
    combatant(play, character_id)


def is_out(play: Play, combatant: Combatant) -> bool:
    """Returns whether a combatant's turns are skipped. The GM's mark decides, or else the character's health."""
    if combatant.out is not None:
        return combatant.out
    return tracker(play).is_down(play.characters[combatant.character], play.ruleset)


def seems_out(play: Play, combatant: Combatant) -> bool:
    """Returns whether a combatant was out when the players last saw it."""
    if combatant.out_as_seen is not None:
        return combatant.out_as_seen
    if combatant.out is not None:
        return combatant.out
    character = play.characters[combatant.character]
    return tracker(play).is_down(character.as_seen_by(ANYONE), play.ruleset)


def can_act(play: Play, combatant: Combatant) -> bool:
    """Returns whether a combatant is still in the fight and is not out."""
    return not combatant.left and not is_out(play, combatant)


def gets_a_turn(play: Play, combatant: Combatant) -> bool:
    """Returns whether a combatant can act and is more than scenery."""
    return can_act(play, combatant) and tracker(play).takes_turns(play[combatant.character])


def check_turn(play: Play, character_id: str) -> None:
    """Raises RuleError unless the character is in a running fight and it is their turn. The GM may force the turn."""
    check_in_fight(play, character_id)
    if not play.fight.running:
        raise RuleError("not_running")
    play.require_unless_forced(play.fight.active == character_id, "not_active", character=play[character_id].name)


def _group_of(play: Play, character_id: str) -> list[Any]:
    """Returns the combatants who share a character's initiative, in the order of play. The character is among them."""
    own = combatant(play, character_id)
    if own.group is None:
        return [own]
    return [other for other in play.fight.combatants if other.group == own.group and not other.left]


def _places_in_tie(others: list[Any], rank: tuple[int, ...]) -> list[int]:
    """Returns the indexes at which someone of this rank could go: before, between or after those who are tied."""
    ranks = [other.initiative.rank for other in others if other.initiative]
    first = sum(other_rank > rank for other_rank in ranks)
    last = first + ranks.count(rank)
    places = []
    for index in range(first, last + 1):
        splits_a_group = first < index < last and others[index].group and others[index].group == others[index - 1].group
        if not splits_a_group:
            places.append(index)
    return places


def place_by_initiative(play: Play, character_id: str, initiative: Initiative) -> None:
    """Gives a combatant and its group an initiative, and moves them to its place in the order."""
    entrants = [member.but(initiative=initiative) for member in _group_of(play, character_id)]
    entrant_ids = {entrant.character for entrant in entrants}
    others = [other for other in play.fight.combatants if other.character not in entrant_ids]

    # A complete tie is rolled off with one die.
    places = _places_in_tie(others, initiative.rank)
    index = places[0]
    if len(places) > 1:
        (face,) = play.server_dice.roll(1, len(places))
        index = places[face - 1]
    play.change_fight(combatants=(*others[:index], *entrants, *others[index:]))


def _follow_in_order(play: Play, character_id: str, leader: Combatant) -> None:
    """Gives a combatant another's initiative, and the place just after theirs."""
    entrant = combatant(play, character_id).but(initiative=leader.initiative)
    others = [other for other in play.fight.combatants if other.character != character_id]
    others.insert(others.index(leader) + 1, entrant)
    play.change_fight(combatants=tuple(others))


def roll_initiative(play: Play, character_id: str) -> None:
    """Rolls a combatant's initiative by the game's rules, and moves them to its place. A group rolls only once."""
    members = _group_of(play, character_id)
    placed = [member for member in members if member.initiative]
    if placed and combatant(play, character_id).initiative is None:
        _follow_in_order(play, character_id, placed[-1])
        return

    # If a concealed member rolled, the players would see the others get a place without a roll.
    known = [member for member in members if not member.concealed]
    roller = (known or members)[0]
    initiative = tracker(play).roll_initiative(play, play[roller.character])
    place_by_initiative(play, character_id, initiative)


def place_has_passed(play: Play, character_id: str) -> bool:
    """Returns whether this round has already gone past the place where a latecomer has been put."""
    fight = play.fight
    if fight.phase == "round_end":
        return True
    if fight.phase != "turns" or fight.place is None:
        return False

    character_ids = [combatant.character for combatant in fight.combatants]
    own_index = character_ids.index(character_id)
    if character_ids.index(fight.place) <= own_index:
        return False
    # The GM may have moved someone who has yet to act ahead of the latecomer. The round then comes this way again.
    return all(combatant.reached for combatant in fight.combatants[:own_index])


def tally(play: Play, character_id: str, **amounts: int) -> None:
    """Adds to a character's figures in the summary of their fight. Does nothing if they are in no running fight."""
    # A blow that is dealt from a sheet is addressed to no encounter, so `play.fight` cannot be used here.
    fight = play.encounters.get(play[character_id].encounter or "")
    if fight is None or not fight.running:
        return
    old_tally = fight.place_of(character_id).tally
    totals = {name: getattr(old_tally, name) + amount for name, amount in amounts.items()}
    play.encounters[fight.id] = fight.with_combatant_changed(character_id, tally=old_tally.but(**totals))
