"""Characters as one viewer may see them."""

from collections.abc import Mapping

from pydantic import Field

from rules.characters import Character, Viewer
from rules.core.base import View
from rules.core.effects import Effect, EffectBody, Until
from rules.core.figures import Gauge, Health
from rules.core.game import Game
from rules.core.looks import Colour, Crop
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Name, Text, phrase, signed


class EffectView(View):
    """An effect on a character, with what it does and how long it lasts in words."""

    id: str
    name: Name
    does: tuple[Name, ...] = Field((), description="This is empty for those who may not read the sheet.")
    lasts: Name | None = None


class CharacterSummary(View):
    """What a list or a row shows of a character."""

    id: str
    name: str
    npc: bool
    mine: bool = Field(description="The viewer may command it.")
    unclaimed: bool
    archived: bool
    exposure: str | None = Field(description="This is null for everyone but the GM.")
    portrait: str | None
    crop: Crop | None = None
    colour: Colour | None = None
    drawing: str = Field(description="This is the drawn portrait that pages show while `portrait` is null.")
    health: Health
    subtitle: Name | None
    gauges: tuple[Gauge, ...]
    effects: tuple[EffectView, ...]
    marks: tuple[Name, ...]


def _describe_changes(wording: Text, changes: Mapping[str, int], names: Mapping[str, Name]) -> list[Name]:
    """Returns a phrase such as "Strength +2" for each change."""
    phrases: list[Name] = []
    for key, amount in changes.items():
        # The house rules may no longer have the value. Nothing then reads the change, so it is left out.
        if key in names:
            phrases.append(phrase(wording, name=names[key], by=signed(amount)))
    return phrases


def describe(game: Game, ruleset: Ruleset, effect: EffectBody) -> tuple[Name, ...]:
    """Returns a short phrase for each thing that an effect does."""
    adjustments = _describe_changes(COMMON_WORDS["adjusts"], effect.adjust, game.effects.adjustable(ruleset))
    modifiers = _describe_changes(COMMON_WORDS["modifies"], effect.modifiers, game.checks.kinds(ruleset))
    return (*adjustments, *modifiers, *game.effects.describe(effect))


def duration(until: Until | None, names: Mapping[str, str]) -> Text | None:
    """Returns how long an effect lasts in words, or None if it has no end.

    `names` has the characters that the viewer can see, by id. Nobody else is named, even if they time the effect.
    """
    if until is None:
        return None
    if until.slot:
        # It lasts until this character's place in the order has come up so many times.
        if until.slot not in names:
            return COMMON_WORDS["lasts_a_while"]
        wording = "lasts_to_place" if until.count == 1 else "lasts_to_places"
        return phrase(COMMON_WORDS[wording], name=names[until.slot], count=until.count)
    if until.round_end:
        wording = "lasts_round" if until.round_end == 1 else "lasts_rounds"
        return phrase(COMMON_WORDS[wording], count=until.round_end)
    if until.minutes:
        return phrase(COMMON_WORDS["lasts_minutes"], count=until.minutes)
    return COMMON_WORDS["lasts_to_wrap_up"]


def _full_effect_view(game: Game, ruleset: Ruleset, effect: Effect, names: Mapping[str, str]) -> EffectView:
    return EffectView(
        id=effect.id,
        name=effect.name,
        does=describe(game, ruleset, effect),
        lasts=duration(effect.until, names),
    )


def summarize(
    game: Game, character: Character, ruleset: Ruleset, viewer: Viewer, names: Mapping[str, str]
) -> CharacterSummary:
    """Returns what a viewer may see of a character in a list. `names` has those whom its effects' durations may name.

    A viewer who may not read the sheet gets no numbers, and only the names of the effects that are public.
    """
    character = character.as_seen_by(viewer)
    readable = viewer.reads(character)
    if readable:
        subtitle = game.sheet.subtitle(character, ruleset)
        gauges = game.sheet.gauges(character, ruleset)
        effects = [_full_effect_view(game, ruleset, effect, names) for effect in character.effects]
    else:
        subtitle = None
        gauges = ()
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
        drawing=character.shown_drawing,
        health=game.sheet.health(character, ruleset),
        subtitle=subtitle,
        gauges=gauges,
        effects=tuple(effects),
        marks=tuple(game.sheet.marks(character, readable)),
    )
