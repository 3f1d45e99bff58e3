"""Characters as one viewer may see them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from rules.base import View
from rules.characters import Character, Viewer
from rules.effects import Effect, EffectBody, Term, Until
from rules.text import COMMON_WORDS, Name, Text, phrase, signed

if TYPE_CHECKING:
    from rules.game import Game


class Breakdown(View):
    name: Name
    formula: Name | None = None
    terms: tuple[Term, ...]
    total: int


class Meter(View):
    current: int
    max: int


class Value(View):
    id: str
    name: Text
    value: int
    changed: bool
    """An effect or an override has moved it."""


class Step(View):
    label: Name
    shows: str


class Working(View):
    """What a command without dice would do, step by step."""

    steps: tuple[Step, ...]
    result: str
    caption: Name


class Health(View):
    """A word for how a character is doing, which is all that players learn of a foe's health."""

    id: str
    name: Text
    level: Literal["well", "hurt", "grave"]
    urgent: bool = Field(False, description="It gets worse unless someone acts.")
    gone: bool = Field(False, description="Dead or destroyed.")


class Gauge(View):
    id: str
    name: Text
    value: int
    signed: bool = Field(False, description="It runs from minus `most` to `most`.")
    most: int
    warning: Text | None = None
    text: str | None = Field(None, description="Written instead of value and most.")
    parts: dict[str, int] = Field({}, description="The kinds of point that fill it, in order.")


class Call(View):
    """Something that the table is waiting for a player to do."""

    what: Text
    who: Name


class EffectView(View):
    id: str
    name: Name
    does: tuple[Name, ...] = Field((), description="Empty for those who may not read the sheet.")
    lasts: Name | None = None


class Card(View):
    """A character at a glance."""

    id: str
    name: str
    npc: bool
    mine: bool = Field(description="The viewer may command it.")
    unclaimed: bool
    archived: bool
    exposure: str | None = Field(description="For the GM alone.")
    portrait: str | None
    health: Health
    subtitle: Name | None
    gauges: tuple[Gauge, ...]
    effects: tuple[EffectView, ...]
    marks: tuple[Name, ...]


def describe(game: "Game", ruleset: Any, effect: EffectBody) -> tuple[Name, ...]:
    """Leaves out a value that the house rules no longer have, since nothing then reads it."""
    parts = (("adjusts", effect.adjust, game.adjustable(ruleset)), ("modifies", effect.modifiers, game.checks(ruleset)))
    numbers = [
        phrase(COMMON_WORDS[term], name=names[key], by=signed(by))
        for term, changes, names in parts
        for key, by in changes.items()
        if key in names
    ]
    return (*numbers, *game.describe(effect))


def duration(until: Until | None, names: Mapping[str, str]) -> Text | None:
    """`names` holds those whom the viewer can see, so an effect timed by a hidden foe does not name it."""
    if until is None:
        return None
    if until.slot:
        if until.slot not in names:
            return COMMON_WORDS["lasts_a_while"]
        term = "lasts_to_place" if until.count == 1 else "lasts_to_places"
        return phrase(COMMON_WORDS[term], name=names[until.slot], count=until.count)
    if until.round_end:
        return phrase(COMMON_WORDS["lasts_round" if until.round_end == 1 else "lasts_rounds"], count=until.round_end)
    if until.minutes:
        return phrase(COMMON_WORDS["lasts_minutes"], count=until.minutes)
    return COMMON_WORDS["lasts_to_wrap_up"]


def _effect(game: "Game", ruleset: Any, effect: Effect, names: Mapping[str, str]) -> EffectView:
    return EffectView(
        id=effect.id, name=effect.name, does=describe(game, ruleset, effect), lasts=duration(effect.until, names)
    )


def card(game: "Game", character: Character, ruleset: Any, viewer: Viewer, names: Mapping[str, str]) -> Card:
    readable = viewer.reads(character)
    if readable:
        effects = [_effect(game, ruleset, effect, names) for effect in character.effects]
    else:
        effects = [EffectView(id=effect.id, name=effect.name) for effect in character.effects if effect.public]
    return Card(
        id=character.id,
        name=character.name,
        npc=character.npc,
        mine=viewer.controls(character),
        unclaimed=character.unclaimed,
        archived=character.archived,
        exposure=character.exposure if viewer.gm else None,
        portrait=character.portrait,
        health=game.health(character, ruleset),
        subtitle=game.subtitle(character, ruleset) if readable else None,
        gauges=game.gauges(character, ruleset) if readable else (),
        effects=tuple(effects),
        marks=tuple(game.marks(character, readable)),
    )
