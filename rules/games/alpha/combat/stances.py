"""This module handles the step that opens a round, in which each combatant declares a stance."""

from rules.core.ruleset import pick
from rules.errors import InvalidError
from rules.games.alpha import derived
from rules.games.alpha.combat import weapons
from rules.games.alpha.combat.locations import check_location
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Stance
from rules.games.alpha.state import AlphaPlay, Declaration, combatant_of
from rules.tracker import order

NO_STANCE = Stance(name=WORDS["no_stance"])


def stance_in(ruleset: AlphaRuleset, declaration: Declaration | None) -> Stance:
    """Returns the stance that a declaration names. One that has since left the library counts as no stance."""
    if declaration is None:
        return NO_STANCE
    return ruleset.stances.get(declaration.stance, NO_STANCE)


def stance_of(play: AlphaPlay, character_id: str) -> Stance:
    """Returns the stance that a character has declared for this round, or `NO_STANCE`."""
    return stance_in(play.ruleset, combatant_of(play, character_id).declared)


def _location_order(ruleset: AlphaRuleset, requested: tuple[str, ...] | None) -> tuple[str, ...]:
    """Returns the requested order of hit locations, or the usual one. Raises InvalidError for a bad location."""
    if requested is None:
        return tuple(ruleset.locations)
    for location_key in requested:
        check_location(ruleset, location_key, field="locations")
    # Only the torso may be repeated. The form has a place for every location, and fills the spare ones with it.
    aimed_at = [location_key for location_key in requested if location_key != "torso"]
    if len(set(aimed_at)) < len(aimed_at):
        raise InvalidError("location_twice", field="locations")
    return tuple(dict.fromkeys(requested))


def with_defaults(play: AlphaPlay, requested: Declaration) -> Declaration:
    """Returns a declaration with its defaults filled in. Refuses one that asks for what its stance does not allow."""
    stance = pick(play.ruleset.stances, requested.stance, "stance")

    movement = requested.movement
    if movement is None:
        movement = "careful" if stance.careful_only else "full"
    if stance.careful_only:
        play.require_unless_forced(movement == "careful", "careful_only", stance=stance.name)

    speed = None
    if movement == "other":
        if requested.speed is None:
            raise InvalidError("missing", field="speed")
        speed = requested.speed

    locations = _location_order(play.ruleset, requested.locations)
    if stance.fixed_locations:
        play.require_unless_forced(locations == tuple(play.ruleset.locations), "fixed_locations", stance=stance.name)
    return Declaration(stance=requested.stance, movement=movement, speed=speed, locations=locations)


def declare(play: AlphaPlay, character_id: str, declaration: Declaration) -> None:
    """Makes a declaration public and empties the character's queue. It warns of overwatch with nothing to shoot."""
    play.change_combatant(character_id, declared=declaration, queued=None)
    character = play[character_id]
    stance = stance_in(play.ruleset, declaration)
    play.emit("declared", character=character, stance=stance.name, movement=WORDS[f"{declaration.movement}_movement"])
    if stance.overwatch and not weapons.can_shoot(character, play.ruleset):
        play.emit("nothing_to_shoot", character=character, stance=stance.name, only=character.keepers)


def to_declare(play: AlphaPlay) -> list[str]:
    """Returns the ids of those who have yet to declare, lowest foresight first."""
    waiting_ids = []
    # On a tie, the one who is later in initiative declares first. The sort keeps this reversed order among ties.
    for combatant in reversed(play.fight.combatants):
        if combatant.declared is None and order.can_act(play, combatant):
            waiting_ids.append(combatant.character)
    return sorted(waiting_ids, key=lambda character_id: derived.value(play[character_id], play.ruleset, "FRS"))
