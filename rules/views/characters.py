"""Characters as one viewer may see them."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from rules.characters import Character, Viewer
from rules.core.base import View
from rules.core.effects import Effect, EffectBody, Until
from rules.core.figures import Gauge, Health
from rules.core.game import Game
from rules.core.looks import Colour, Crop
from rules.core.text import COMMON_WORDS, Name, Text, phrase, signed


class EffectView(View):
    id: str
    name: Name
    does: tuple[Name, ...] = Field((), description="Empty for those who may not read the sheet.")
    lasts: Name | None = None


class CharacterSummary(View):
    """A character at a glance."""

    id: str
    name: str
    npc: bool
    mine: bool = Field(description="The viewer may command it.")
    unclaimed: bool
    archived: bool
    exposure: str | None = Field(description="For the GM alone.")
    portrait: str | None
    crop: Crop | None = None
    colour: Colour | None = None
    health: Health
    subtitle: Name | None
    gauges: tuple[Gauge, ...]
    effects: tuple[EffectView, ...]
    marks: tuple[Name, ...]


def describe(game: Game, ruleset: Any, effect: EffectBody) -> tuple[Name, ...]:
    """Leaves out a value that the house rules no longer have, since nothing then reads it."""
    parts = (
        ("adjusts", effect.adjust, game.effects.adjustable(ruleset)),
        ("modifies", effect.modifiers, game.checks.kinds(ruleset)),
    )
    numbers = [
        phrase(COMMON_WORDS[term], name=names[key], by=signed(by))
        for term, changes, names in parts
        for key, by in changes.items()
        if key in names
    ]
    return (*numbers, *game.effects.describe(effect))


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


def _effect(game: Game, ruleset: Any, effect: Effect, names: Mapping[str, str]) -> EffectView:
    return EffectView(
        id=effect.id, name=effect.name, does=describe(game, ruleset, effect), lasts=duration(effect.until, names)
    )


def glance(
    game: Game, character: Character, ruleset: Any, viewer: Viewer, names: Mapping[str, str]
) -> CharacterSummary:
    character = character.as_seen_by(viewer)
    readable = viewer.reads(character)
    if readable:
        effects = [_effect(game, ruleset, effect, names) for effect in character.effects]
    else:
        effects = [EffectView(id=effect.id, name=effect.name) for effect in character.effects if effect.public]
    return CharacterSummary(
        id=character.id,
        name=character.name,
        npc=character.npc,
        mine=viewer.controls(character),
        unclaimed=character.unclaimed,
        archived=character.archived,
        exposure=character.exposure if viewer.gm else None,
        portrait=character.portrait,
        crop=character.crop,
        colour=character.colour,
        health=game.sheet.health(character, ruleset),
        subtitle=game.sheet.subtitle(character, ruleset) if readable else None,
        gauges=game.sheet.gauges(character, ruleset) if readable else (),
        effects=tuple(effects),
        marks=tuple(game.sheet.marks(character, readable)),
    )
