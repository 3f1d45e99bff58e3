"""Adds effects to characters, counts their durations down, and ends them.

Time passes in two ways. In a fight, the turn tracker counts rounds and places in the turn order. Outside one, the GM
advances the clock, and each minute counts as ten rounds.

After every change to a character's effects, the game's `reconcile` brings the rest of the character into line.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import ceil

from rules.characters import Character
from rules.core.effects import MOST_EFFECTS, Effect, EffectBody, Until
from rules.core.game import Game
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.core.time.clock import ROUNDS_A_MINUTE
from rules.core.time.lifetimes import Lasts, lapsed
from rules.errors import InvalidError, RuleError


def _log_effect(play: Play, code: str, holder: Character, effect: Effect) -> None:
    """Logs an event about an effect. Unless the effect is public, only those who may read the sheet see the event."""
    readers = None if effect.public else holder.open_to
    play.emit(code, character=holder, effect=effect.name, only=readers)


def check_names(game: Game, ruleset: Ruleset, body: EffectBody) -> None:
    """Raises `InvalidError` if an effect names a value or a check that the game does not have."""
    valid_keys_by_field = {"adjust": game.effects.adjustable(ruleset), "modifiers": game.checks.kinds(ruleset)}
    for field, valid_keys in valid_keys_by_field.items():
        unknown_keys = getattr(body, field).keys() - valid_keys.keys()
        if unknown_keys:
            raise InvalidError("unknown_choice", field=field, given=min(unknown_keys), choices=", ".join(valid_keys))


def find_effect(holder: Character, effect_id: str) -> Effect:
    """Returns one of a character's effects. Raises `RuleError` if the character no longer has it."""
    for effect in holder.effects:
        if effect.id == effect_id:
            return effect
    raise RuleError("effect_gone")


def _new_effect(play: Play, body: EffectBody) -> Effect:
    """Returns an effect of the game's own type, with a new id. `body` may be a command, which has other fields too."""
    effect_type = play.game.effects.effect_type
    fields = {name: getattr(body, name) for name in effect_type.model_fields if name != "id"}
    return effect_type(id=play.dice.new_id(), **fields)


def _timing_character_id(effect: Effect) -> str | None:
    """Returns the id of the character whose place in the turn order counts the effect down, if there is one."""
    if effect.until is None:
        return None
    return effect.until.slot


def add_effect(play: Play, character: str, body: EffectBody) -> Effect:
    """Puts a new effect on a character, logs it and returns it. Raises `RuleError` if the character has too many."""
    check_names(play.game, play.ruleset, body)
    before = play[character]
    if len(before.effects) >= MOST_EFFECTS:
        raise RuleError("too_many_effects", most=MOST_EFFECTS)

    effect = _new_effect(play, body)
    timing_id = _timing_character_id(effect)
    if timing_id is not None and timing_id in play.characters:
        # An undo must not remove the character on whom the effect's duration depends.
        play.relied_on.add(timing_id)
    holder = play.put(before.but(effects=(*before.effects, effect)))
    _log_effect(play, "effect_added", holder, effect)
    play.game.sheet.reconcile(play, before, character)
    return effect


def replace_effect(play: Play, character_id: str, effect: Effect) -> None:
    """Puts an edited effect in the place of the character's effect with the same id, and logs that."""
    check_names(play.game, play.ruleset, effect)
    before = play[character_id]
    old_effect = find_effect(before, effect.id)
    timing_id = _timing_character_id(effect)
    if timing_id and timing_id != _timing_character_id(old_effect):
        play.check_known(timing_id)

    effects = tuple(effect if other is old_effect else other for other in before.effects)
    holder = play.put(before.but(effects=effects))
    _log_effect(play, "effect_edited", holder, effect)
    play.game.sheet.reconcile(play, before, character_id)


def drop_effect(play: Play, character: str, effect: Effect, code: str) -> None:
    """Takes an effect off a character, and logs that as an event with this code."""
    before = play[character]
    other_effects = tuple(other for other in before.effects if other.id != effect.id)
    holder = play.put(before.but(effects=other_effects))
    _log_effect(play, code, holder, effect)
    play.game.sheet.reconcile(play, before, character)


def _set_duration(play: Play, character_id: str, effect_id: str, until: Until) -> None:
    holder = play[character_id]
    effects = []
    for effect in holder.effects:
        if effect.id == effect_id:
            effect = effect.but(until=until)
        effects.append(effect)
    play.put(holder.but(effects=tuple(effects)))


def count_down(play: Play, holders: Iterable[str], left: Callable[[Until], Until | None], firing: bool = True) -> None:
    """Shortens the timed effects of the characters with these ids, and ends those that have run out.

    `left` is one of the `after_` functions below. It takes a duration and returns what is left of it: the same object
    if nothing has changed, or None if the time is up.

    An effect that ends is fired first, which lets it do whatever it does on expiry. A forecast turns `firing` off,
    because it rolls for that itself.
    """
    for character_id in holders:
        for effect in play[character_id].effects:
            if effect.until is None:
                continue
            remaining = left(effect.until)
            if remaining is None:
                if firing:
                    play.game.effects.fire(play, character_id, effect, "expiry")
                drop_effect(play, character_id, effect, "effect_expired")
            elif remaining is not effect.until:
                _set_duration(play, character_id, effect.id, remaining)


def after_round(until: Until) -> Until | None:
    """Returns what is left of a duration when a round ends, or None if it is over."""
    if until.round_end is None:
        return until
    if until.round_end <= 1:
        return None
    return until.but(round_end=until.round_end - 1)


def after_place(character: str, until: Until) -> Until | None:
    """Returns what is left of a duration when a character's place in the turn order comes up, or None if it is over."""
    if until.slot != character:
        return until
    if until.count <= 1:
        return None
    return until.but(count=until.count - 1)


def after_minutes(minutes: int, until: Until) -> Until | None:
    """Returns what is left of a duration when some minutes have passed, or None if it is over."""
    if until.minutes is None:
        return until
    if until.minutes <= minutes:
        return None
    return until.but(minutes=until.minutes - minutes)


def after_fight(until: Until) -> Until | None:
    """Returns what is left of a duration when a fight ends. Only a duration in minutes outlasts the fight."""
    if until.minutes:
        return until
    return None


def after_idle_rounds(rounds: int, until: Until) -> Until | None:
    """Returns what is left of a duration when some rounds have passed outside a fight, or None if it is over."""
    if until.round_end:
        if until.round_end <= rounds:
            return None
        return until.but(round_end=until.round_end - rounds)
    if until.slot:
        # There is no turn order outside a fight, so everyone's place counts as coming up once a round.
        if until.count <= rounds:
            return None
        return until.but(count=until.count - rounds)
    return until


def rounds_left(holder: Character, effect: Effect) -> int | None:
    """Returns how many rounds the clock must advance to end an effect, or None if the clock will never end it."""
    until = effect.until
    if until is None:
        return None
    if until.minutes:
        return until.minutes * ROUNDS_A_MINUTE
    # The end of a fight, and the rounds within one, are counted by the turn tracker and not by the clock.
    if until.wrap_up or holder.encounter:
        return None
    return until.round_end or until.count


def rounds_at_work(holder: Character, effect: Effect, minutes: int) -> int:
    """Returns for how many rounds an effect acts while the clock advances by these minutes.

    That is 0 for a character who is in a fight, because the turn tracker runs those rounds.
    """
    if holder.encounter:
        return 0
    rounds_passing = minutes * ROUNDS_A_MINUTE
    rounds_to_end = rounds_left(holder, effect)
    if not rounds_to_end:
        return rounds_passing
    return min(rounds_passing, rounds_to_end)


def minutes_to_next_end(holder: Character) -> int | None:
    """Returns the minutes, rounded up, until the clock ends one of a character's effects. None means it ends none."""
    rounds_to_ends = _rounds_to_each_end(holder, rounds_into_minute=0)
    if not rounds_to_ends:
        return None
    return ceil(min(rounds_to_ends) / ROUNDS_A_MINUTE)


def _rounds_to_each_end(holder: Character, rounds_into_minute: int) -> list[int]:
    """Returns the rounds that are left of each effect that the clock will end."""
    rounds_to_ends = []
    for effect in holder.effects:
        rounds = rounds_left(holder, effect)
        if not rounds:
            continue
        if effect.until and effect.until.minutes:
            # Such a duration is shortened only when a minute is complete, so it still includes the rounds of this one.
            rounds -= rounds_into_minute
        rounds_to_ends.append(rounds)
    return rounds_to_ends


def end_round_flags(play: Play, character: str) -> None:
    """Resets each of a character's fields that lasts only for a round."""
    play.put(lapsed(play[character], Lasts.A_ROUND))


def pass_idle_rounds(play: Play, character: str, rounds: int) -> None:
    """Lets some rounds pass for a character who is not in a fight. Durations in minutes are not touched."""
    end_round_flags(play, character)
    count_down(play, [character], partial(after_idle_rounds, rounds))


def steady_rounds(play: Play, character: str, minutes: int) -> Iterator[int]:
    """Lets minutes pass for one character, in stretches of rounds during which none of their effects ends.

    It yields the number of rounds in each stretch, so that the caller can apply whatever happens in them. When the
    caller asks for the next stretch, it first counts the effects down by the last one.
    """
    total_rounds = minutes * ROUNDS_A_MINUTE
    rounds_passed = 0
    while rounds_passed < total_rounds:
        rounds_into_minute = rounds_passed % ROUNDS_A_MINUTE
        rounds_to_ends = _rounds_to_each_end(play[character], rounds_into_minute)
        stretch = min([total_rounds - rounds_passed, *rounds_to_ends])
        yield stretch

        if not play[character].encounter:
            pass_idle_rounds(play, character, stretch)
        completed_minutes = (rounds_into_minute + stretch) // ROUNDS_A_MINUTE
        if completed_minutes:
            count_down(play, [character], partial(after_minutes, completed_minutes))
        rounds_passed += stretch


def pass_minutes(play: Play, character: str, minutes: int) -> None:
    """Lets minutes pass for one character. Their effects end in the order in which their time runs out."""
    # The generator does the counting down, and nothing else has to happen during a stretch.
    for _stretch in steady_rounds(play, character, minutes):
        pass
