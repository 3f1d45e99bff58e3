"""Moves a fight from phase to phase and from turn to turn.

A combatant's *place* in the order comes up once a round, and effects are timed by it. Their *turn* normally begins
there, but it can be delayed or skipped.
"""

from functools import partial

from rules.core.play import Play
from rules.core.time import effect_timing
from rules.core.time.lifetimes import Lasts, defaults
from rules.tracker.order import can_act, gets_a_turn, tracker
from rules.tracker.state import Encounter
from rules.tracker.visibility import notice_foes
from rules.world import World


def timed_character_ids(play: Play) -> list[str]:
    """Returns the ids of the characters whose effects run out by this fight's rounds.

    That includes those who have left it, unless they are now in another fight or archived.
    """
    fight = play.fight
    character_ids = []
    for combatant in fight.combatants:
        character = play[combatant.character]
        if character.encounter in (None, fight.id) and not character.archived:
            character_ids.append(character.id)
    return character_ids


def begin_round(play: Play) -> None:
    """Starts the next round: with its declarations in a game that has them, and otherwise with its turns."""
    fight = play.fight
    play.change_fight(
        phase=fight.declaration_phase or "turns",
        round=fight.round + 1,
        place=None,
        combatants=tuple(combatant.for_new_round() for combatant in fight.combatants),
    )
    play.emit("round_began", round=play.fight.round)
    tracker(play).hooks.round_began(play)


def _reach_place(play: Play, character_id: str) -> None:
    """Moves the round on to a character's place. Their effects fire, and all that are timed by them count down."""
    play.change_combatant(character_id, reached=True)
    play.change_fight(place=character_id)
    timed_ids = timed_character_ids(play)
    if character_id in timed_ids:
        for effect in play[character_id].effects:
            play.game.effects.fire(play, character_id, effect, "place")
    effect_timing.count_down(play, timed_ids, partial(effect_timing.after_place, character_id))


def _reset_turn_fields(play: Play, character_id: str) -> None:
    """Resets the fields of a combatant that last only until their next turn."""
    fresh_values = defaults(tracker(play).combatant_type, Lasts.TO_NEXT_TURN)
    if fresh_values:
        play.change_combatant(character_id, **fresh_values)


def _begin_turn(play: Play, character_id: str) -> None:
    play.change_fight(active=character_id)
    play.emit("turn_began", character=play[character_id])
    if play.fight.place_of(character_id).delay:
        # They go on with the turn that they put off, so nothing is renewed a second time.
        play.change_combatant(character_id, delay="spent")
    else:
        _reset_turn_fields(play, character_id)
        tracker(play).hooks.turn_began(play, character_id)


def _begin_or_skip_turn(play: Play, character_id: str) -> None:
    combatant = play.fight.place_of(character_id)
    if gets_a_turn(play, combatant):
        _begin_turn(play, character_id)
    elif not combatant.left:
        _reset_turn_fields(play, character_id)
        tracker(play).hooks.turn_skipped(play, character_id)


def end_turn(play: Play) -> None:
    """Ends the active character's turn. The next one begins when `settle` runs."""
    character_id = play.fight.active
    assert character_id
    play.change_fight(active=None)
    tracker(play).hooks.turn_ended(play, character_id)


def _reset_round_fields(play: Play) -> None:
    """Resets the fields that last for one round, on each character who is still in the fight."""
    for character_id in timed_character_ids(play):
        if play[character_id].encounter:
            effect_timing.end_round_flags(play, character_id)


def _end_round(play: Play) -> None:
    """Fires the effects that act at the end of a round, and then counts down those that last for some rounds."""
    play.change_fight(phase="round_end")
    play.emit("round_ended", round=play.fight.round)
    timed_ids = timed_character_ids(play)
    for character_id in timed_ids:
        for effect in play[character_id].effects:
            play.game.effects.fire(play, character_id, effect, "round_end")
    tracker(play).hooks.round_ended(play)
    effect_timing.count_down(play, timed_ids, effect_timing.after_round)
    _reset_round_fields(play)


def _go_to_next_turn(play: Play) -> None:
    """Moves on to whoever is next while nobody is active, or ends the round if nobody is left."""
    fight = play.fight

    # Someone who delayed, and has asked to come back, goes first.
    if fight.resuming:
        play.change_fight(resuming=fight.resuming[1:])
        _begin_or_skip_turn(play, fight.resuming[0])
        return

    for combatant in fight.combatants:
        if not combatant.reached:
            _reach_place(play, combatant.character)
            _begin_or_skip_turn(play, combatant.character)
            return

    # Those who delayed and never asked to come back act at the end of the round.
    for combatant in fight.combatants:
        if combatant.delay == "waiting" and can_act(play, combatant):
            _begin_or_skip_turn(play, combatant.character)
            return

    _end_round(play)


def settle(play: Play) -> None:
    """Carries a fight on until it has to wait for someone."""
    tracker(play).hooks.catch_up(play)
    if play.fight.declaring and not tracker(play).to_declare(play):
        play.change_fight(phase="turns")

    active_id = play.fight.active
    if active_id and not can_act(play, play.fight.place_of(active_id)):
        end_turn(play)

    while play.fight.phase == "turns" and play.fight.active is None:
        _go_to_next_turn(play)


def _anyone_fell_or_recovered(play: Play, before: World, encounter: Encounter) -> bool:
    """Returns whether any combatant is down now and was not before the command, or the other way round."""
    is_down = tracker(play).is_down
    for combatant in encounter.combatants:
        earlier = before.characters.get(combatant.character)
        character = play.characters[combatant.character]
        # A character that the command did not change is still the same object, and most are.
        if earlier is None or earlier is character:
            continue
        if is_down(earlier, play.ruleset) != is_down(character, play.ruleset):
            return True
    return False


def settle_all(play: Play, before: World) -> None:
    """Carries on every running fight after a command. `before` is the world as the command found it.

    Any command can move a fight on. For example, damage that is dealt from a sheet may fell the foe whose turn it is.
    """
    running = [encounter for encounter in play.encounters.values() if encounter.running and not encounter.is_elsewhere]
    for encounter in running:
        play.encounter_id = encounter.id
        # Any command can also bring foes into view. For example, an NPC that is given to a player sees for the party.
        notice_foes(play)
        settle(play)
        # If a fall or a recovery were undone alone, the fight could be left waiting for someone who cannot act.
        if _anyone_fell_or_recovered(play, before, encounter):
            play.relied_on.add(encounter.id)


def wrap_up(play: Play) -> None:
    """Ends the fighting, and with it the effects that last only as long as a fight."""
    # An encounter that is ended in preparation has never timed anyone's effects.
    timed_ids = timed_character_ids(play) if play.fight.running else []
    play.emit("wrapped_up", rounds=play.fight.round)
    effect_timing.count_down(play, timed_ids, effect_timing.after_fight)
    for character_id in timed_ids:
        tracker(play).hooks.fight_ended(play, character_id)
    _reset_round_fields(play)
    play.change_fight(phase="wrap_up", active=None, resuming=())
