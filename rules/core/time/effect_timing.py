"""Effects arriving, counting down and ending."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import ceil

from rules.characters import Character
from rules.core.effects import MOST_EFFECTS, Effect, EffectBody, Until
from rules.core.events import Readers
from rules.core.game import Game
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.core.time.clock import ROUNDS_A_MINUTE
from rules.core.time.lifetimes import Lasts, lapsed
from rules.errors import InvalidError, RuleError


def _readers(play: Play, character: str, effect: Effect) -> Readers:
    readers: Readers = None if effect.public else play[character].open_to
    return readers


def check_names(game: Game, ruleset: Ruleset, body: EffectBody) -> None:
    for field, known in (("adjust", game.effects.adjustable(ruleset)), ("modifiers", game.checks.kinds(ruleset))):
        for name in sorted(getattr(body, field).keys() - known.keys()):
            raise InvalidError("unknown_choice", field=field, given=name, choices=", ".join(known))


def add_effect(play: Play, character: str, body: EffectBody) -> Effect:
    check_names(play.game, play.ruleset, body)
    before = play[character]
    if len(before.effects) >= MOST_EFFECTS:
        raise RuleError("too_many_effects", most=MOST_EFFECTS)
    fields = {name: getattr(body, name) for name in play.game.effects.effect_type.model_fields if name != "id"}
    effect = play.game.effects.effect_type(id=play.dice.new_id(), **fields)
    if effect.until and effect.until.slot in play.characters:
        play.relied_on.add(effect.until.slot)
    holder = play.put(before.but(effects=(*before.effects, effect)))
    play.emit("effect_added", character=holder, effect=effect.name, only=_readers(play, character, effect))
    play.game.sheet.reconcile(play, before, character)
    return effect


def replace_effect(play: Play, character: str, effect: Effect) -> None:
    check_names(play.game, play.ruleset, effect)
    before = play[character]
    old = next(each for each in before.effects if each.id == effect.id)
    if effect.until and effect.until.slot and effect.until.slot != (old.until and old.until.slot):
        play.check_known(effect.until.slot)
    holder = play.put(before.but(effects=tuple(effect if each is old else each for each in before.effects)))
    play.emit("effect_edited", character=holder, effect=effect.name, only=_readers(play, character, effect))
    play.game.sheet.reconcile(play, before, character)


def drop_effect(play: Play, character: str, effect: Effect, code: str) -> None:
    before = play[character]
    holder = play.put(before.but(effects=tuple(each for each in before.effects if each.id != effect.id)))
    play.emit(code, character=holder, effect=effect.name, only=_readers(play, character, effect))
    play.game.sheet.reconcile(play, before, character)


def count_down(play: Play, holders: Iterable[str], left: Callable[[Until], Until | None], firing: bool = True) -> None:
    """Gives each timed effect the duration that is `left` of it, and ends those with none.

    A forecast turns `firing` off, because it rolls for an ending effect by itself.
    """
    for character in holders:
        for effect in play[character].effects:
            if effect.until is None or (until := left(effect.until)) is effect.until:
                continue
            if until is None:
                if firing:
                    play.game.effects.fire(play, character, effect, "expiry")
                drop_effect(play, character, effect, "effect_expired")
            else:
                effects = (each.but(until=until) if each.id == effect.id else each for each in play[character].effects)
                play.put(play[character].but(effects=tuple(effects)))


def after_round(until: Until) -> Until | None:
    if until.round_end is None:
        return until
    return until.but(round_end=until.round_end - 1) if until.round_end > 1 else None


def after_place(character: str, until: Until) -> Until | None:
    if until.slot != character:
        return until
    return until.but(count=until.count - 1) if until.count > 1 else None


def after_minutes(minutes: int, until: Until) -> Until | None:
    if until.minutes is None:
        return until
    return until.but(minutes=until.minutes - minutes) if until.minutes > minutes else None


def after_fight(until: Until) -> Until | None:
    """With no more rounds to count, only campaign time outlasts a fight."""
    return until if until.minutes else None


def after_idle_rounds(rounds: int, until: Until) -> Until | None:
    """Outside a fight, where everyone's place counts as coming up once a round."""
    if until.round_end:
        return until.but(round_end=until.round_end - rounds) if until.round_end > rounds else None
    if until.slot:
        return until.but(count=until.count - rounds) if until.count > rounds else None
    return until


def rounds_left(holder: Character, effect: Effect) -> int | None:
    """How many rounds of the clock an effect has left. None if the clock will not end it."""
    until = effect.until
    if until and until.minutes:
        return until.minutes * ROUNDS_A_MINUTE
    if until is None or until.wrap_up or holder.encounter:
        return None
    return until.round_end or until.count


def rounds_at_work(holder: Character, effect: Effect, minutes: int) -> int:
    """In how many rounds of these minutes an effect acts. A fight's rounds are the tracker's to run."""
    if holder.encounter:
        return 0
    rounds = minutes * ROUNDS_A_MINUTE
    return min(rounds, rounds_left(holder, effect) or rounds)


def minutes_to_next_end(holder: Character) -> int | None:
    ends = [rounds for effect in holder.effects if (rounds := rounds_left(holder, effect))]
    return ceil(min(ends) / ROUNDS_A_MINUTE) if ends else None


def end_round_flags(play: Play, character: str) -> None:
    play.put(lapsed(play[character], Lasts.A_ROUND))


def pass_idle_rounds(play: Play, character: str, rounds: int) -> None:
    end_round_flags(play, character)
    count_down(play, [character], partial(after_idle_rounds, rounds))


def _rounds_to_next_end(holder: Character, rounds_into_minute: int) -> list[int]:
    ends = []
    for effect in holder.effects:
        rounds = rounds_left(holder, effect)
        if rounds and effect.until and effect.until.minutes:
            ends.append(rounds - rounds_into_minute)
        elif rounds:
            ends.append(rounds)
    return ends


def steady_rounds(play: Play, character: str, minutes: int) -> Iterator[int]:
    """Passes minutes for one character, in runs of rounds during which none of their effects ends.

    It yields the length of each run for the caller to play, and then counts the effects down by that much.
    """
    passed = 0
    total = minutes * ROUNDS_A_MINUTE
    while passed < total:
        rounds_into_minute = passed % ROUNDS_A_MINUTE
        rounds = min([total - passed, *_rounds_to_next_end(play[character], rounds_into_minute)])
        yield rounds
        if not play[character].encounter:
            pass_idle_rounds(play, character, rounds)
        if whole_minutes := (rounds_into_minute + rounds) // ROUNDS_A_MINUTE:
            count_down(play, [character], partial(after_minutes, whole_minutes))
        passed += rounds


def pass_minutes(play: Play, character: str, minutes: int) -> None:
    """Runs down all that the clock times for one character. Effects end in the order that their time runs out."""
    for _ in steady_rounds(play, character, minutes):
        pass
