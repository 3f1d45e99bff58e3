"""Moves a fight from phase to phase and from turn to turn."""

from functools import partial

from rules.core.play import Play
from rules.core.time import effect_timing
from rules.core.time.lifetimes import Lasts, defaults
from rules.tracker.order import can_act, gets_a_turn, tracker
from rules.tracker.visibility import notice_foes
from rules.world import World


def holders(play: Play) -> list[str]:
    """Whose effects this fight times: also those who left it, unless another fight has them now."""
    characters = (play[each.character] for each in play.fight.combatants)
    return [each.id for each in characters if each.encounter in (None, play.fight.id) and not each.archived]


def begin_round(play: Play) -> None:
    """Starts the next round: with its declarations in a game that has them, and otherwise with its turns."""
    play.change_fight(
        phase=play.fight.declaration_phase or "turns",
        round=play.fight.round + 1,
        place=None,
        combatants=tuple(each.for_new_round() for each in play.fight.combatants),
    )
    play.emit("round_began", round=play.fight.round)
    tracker(play).hooks.round_began(play)


def _reach(play: Play, character: str) -> None:
    play.change_combatant(character, reached=True)
    play.change_fight(place=character)
    timed = holders(play)
    if character in timed:
        for effect in play[character].effects:
            play.game.effects.fire(play, character, effect, "place")
    effect_timing.count_down(play, timed, partial(effect_timing.after_place, character))


def _end_turn_flags(play: Play, character: str) -> None:
    if fresh := defaults(tracker(play).combatant_type, Lasts.TO_NEXT_TURN):
        play.change_combatant(character, **fresh)


def _begin_turn(play: Play, character: str) -> None:
    play.change_fight(active=character)
    play.emit("turn_began", character=play[character])
    if play.fight.place_of(character).delay:
        play.change_combatant(character, delay="spent")
    else:
        _end_turn_flags(play, character)
        tracker(play).hooks.turn_began(play, character)


def end_turn(play: Play) -> None:
    character = play.fight.active
    assert character
    play.change_fight(active=None)
    tracker(play).hooks.turn_ended(play, character)


def _end_round_flags(play: Play) -> None:
    for character in holders(play):
        if play[character].encounter:
            effect_timing.end_round_flags(play, character)


def _end_round(play: Play) -> None:
    play.change_fight(phase="round_end")
    play.emit("round_ended", round=play.fight.round)
    timed = holders(play)
    for character in timed:
        for effect in play[character].effects:
            play.game.effects.fire(play, character, effect, "round_end")
    tracker(play).hooks.round_ended(play)
    effect_timing.count_down(play, timed, effect_timing.after_round)
    _end_round_flags(play)


def _step(play: Play) -> None:
    """With nobody active: a delayer who asked to come back, else the next place, else those still waiting."""
    fight = play.fight
    if fight.resuming:
        play.change_fight(resuming=fight.resuming[1:])
        upcoming = fight.resuming[0]
    elif unreached := next((each for each in fight.combatants if not each.reached), None):
        upcoming = unreached.character
        _reach(play, upcoming)
    elif waiting := next((each for each in fight.combatants if each.delay == "waiting" and can_act(play, each)), None):
        upcoming = waiting.character
    else:
        _end_round(play)
        return
    if gets_a_turn(play, play.fight.place_of(upcoming)):
        _begin_turn(play, upcoming)
    elif not play.fight.place_of(upcoming).left:
        _end_turn_flags(play, upcoming)
        tracker(play).hooks.turn_skipped(play, upcoming)


def settle(play: Play) -> None:
    """Carries a fight on until it has to wait for someone."""
    tracker(play).hooks.catch_up(play)
    if play.fight.declaring and not tracker(play).to_declare(play):
        play.change_fight(phase="turns")
    if play.fight.active and not can_act(play, play.fight.place_of(play.fight.active)):
        end_turn(play)
    while play.fight.phase == "turns" and play.fight.active is None:
        _step(play)


def settle_all(play: Play, before: World) -> None:
    """Any command can move a fight on: damage dealt from a sheet may fell the foe whose turn it is."""
    for encounter in [each for each in play.encounters.values() if each.running]:
        play.encounter_id = encounter.id
        # An NPC that is handed to a player lends the party its eyes, for example.
        notice_foes(play)
        settle(play)
        # Undone alone, a fall or a recovery could leave the fight waiting for someone who cannot act.
        cast = [each.character for each in encounter.combatants if each.character in before.characters]
        is_down = partial(tracker(play).is_down, ruleset=play.ruleset)
        if any(is_down(before.characters[each]) != is_down(play[each]) for each in cast):
            play.relied_on.add(encounter.id)


def wrap_up(play: Play) -> None:
    timed = holders(play) if play.fight.running else []
    play.emit("wrapped_up", rounds=play.fight.round)
    effect_timing.count_down(play, timed, effect_timing.after_fight)
    for character in timed:
        tracker(play).hooks.fight_ended(play, character)
    _end_round_flags(play)
    play.change_fight(phase="wrap_up", active=None, resuming=())
