"""Effects arriving, counting down and ending."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from rules.effects import MOST_EFFECTS, Effect, EffectBody, Until
from rules.errors import InvalidError, RuleError
from rules.events import Readers
from rules.play import Play
from rules.ruleset import Ruleset

if TYPE_CHECKING:
    from rules.game import Game


def _readers(play: Play, character: str, effect: Effect) -> Readers:
    readers: Readers = None if effect.public else play[character].open_to
    return readers


def check_names(game: "Game", ruleset: Ruleset, body: EffectBody) -> None:
    for field, known in (("adjust", game.adjustable(ruleset)), ("modifiers", game.checks(ruleset))):
        for name in sorted(getattr(body, field).keys() - known.keys()):
            raise InvalidError("unknown_choice", field=field, given=name, choices=", ".join(known))


def add_effect(play: Play, character: str, body: EffectBody) -> Effect:
    check_names(play.game, play.ruleset, body)
    before = play[character]
    if len(before.effects) >= MOST_EFFECTS:
        raise RuleError("too_many_effects", most=MOST_EFFECTS)
    fields = {name: getattr(body, name) for name in play.game.effect_type.model_fields if name != "id"}
    effect = play.game.effect_type(id=play.dice.new_id(), **fields)
    if effect.until and effect.until.slot in play.characters:
        play.relied_on.add(effect.until.slot)
    holder = play.put(before.but(effects=(*before.effects, effect)))
    play.emit("effect_added", character=holder, effect=effect.name, only=_readers(play, character, effect))
    play.game.reconcile(play, before, character)
    return effect


def drop_effect(play: Play, character: str, effect: Effect, code: str) -> None:
    before = play[character]
    holder = play.put(before.but(effects=tuple(each for each in before.effects if each.id != effect.id)))
    play.emit(code, character=holder, effect=effect.name, only=_readers(play, character, effect))
    play.game.reconcile(play, before, character)


def count_down(play: Play, holders: Iterable[str], left: Callable[[Until], Until | None], firing: bool = True) -> None:
    """Gives each timed effect the duration that is `left` of it, and ends those with none."""
    for character in holders:
        for effect in play[character].effects:
            if effect.until is None or (until := left(effect.until)) is effect.until:
                continue
            if until is None:
                if firing:
                    play.game.fire(play, character, effect, "expiry")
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
