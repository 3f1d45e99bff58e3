"""Alpha, as the rest of the program sees it."""

from collections.abc import Mapping
from typing import Any

from rules.characters import Character
from rules.core.calls import Wording
from rules.core.channels import STORY
from rules.core.effects import Effect, EffectBody
from rules.core.figures import Breakdown, CalledCheck, Gauge, Health, PaletteLine
from rules.core.game import Game
from rules.core.house.rolls import check_new_rolls
from rules.core.play import Moment
from rules.core.ruleset import pick
from rules.core.text import Language, Name, packaged
from rules.core.time.effect_timing import check_names
from rules.games.alpha import derived, health
from rules.games.alpha.commands import COMMANDS
from rules.games.alpha.commands.checks import prepared, roll_check
from rules.games.alpha.commands.gauges import Corrupt, Damage, Heal, Stress
from rules.games.alpha.commands.stances import Declare, QueueStance
from rules.games.alpha.creation import AlphaDraft
from rules.games.alpha.effects import STATS, AlphaEffect, AlphaEffectBody
from rules.games.alpha.import_export import AlphaImportExport
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, starter
from rules.games.alpha.sheet import AlphaCharacter, CalledTerms
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.tracker import AlphaTracker
from rules.games.alpha.views import sheet as shown_sheet
from rules.tracker import demo, flow

ADJUSTABLE = {
    name: WORDS[name] for name in (*STATS, *derived.DERIVED, "armour", "main_actions", "minor_actions", "moves")
}
CHECKS = {name: WORDS[name] for name in (*STATS, "attack", "incoming_attack", "initiative", "luck")}


class Alpha(Game[AlphaCharacter, AlphaRuleset]):
    id = "alpha"
    words = WORDS
    character_type = AlphaCharacter
    effect_type = AlphaEffect
    draft_type = AlphaDraft
    commands = COMMANDS
    exchange = AlphaImportExport()
    tracker = AlphaTracker()
    story = STORY | {"damaged", "healed", "at_zero", "checked_against", "contested", "won_contest", "triggered"}
    opening_rules = {"survival": {"doses_are_counted": True}}
    has_bonfires = True
    dialogs = ("check", "numbers")
    group_dialogs = ("damage", "call")

    @property
    def starter_ruleset(self) -> AlphaRuleset:
        return starter()

    def adjustable(self, ruleset: AlphaRuleset) -> Mapping[str, Name]:
        return ADJUSTABLE

    def checks(self, ruleset: AlphaRuleset) -> Mapping[str, Name]:
        return CHECKS

    def derive(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> derived.AlphaDerived:
        return derived.derive(character, ruleset)

    def explain(self, character: AlphaCharacter, ruleset: AlphaRuleset, value: str) -> Breakdown:
        return derived.explain(character, value)

    def sheet_page(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> shown_sheet.SheetPage:
        return shown_sheet.sheet_page(character, ruleset)

    def subtitle(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> Name | None:
        archetype = ruleset.archetype(character.sheet.archetype)
        return archetype.name if archetype else None

    def health(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> Health:
        return shown_sheet.health(character)

    def gauges(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[Gauge, ...]:
        return shown_sheet.gauges(character, ruleset)

    def labels(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> list[tuple[Name, int]]:
        return shown_sheet.labels(character)

    def describe(self, effect: EffectBody) -> list[Name]:
        assert isinstance(effect, AlphaEffectBody)
        return shown_sheet.describe(effect)

    def palette(self, character: AlphaCharacter, ruleset: AlphaRuleset, language: Language) -> list[PaletteLine]:
        return shown_sheet.palette(character, language)

    def prompt(self, character: AlphaCharacter, ruleset: AlphaRuleset | None = None) -> CalledCheck | None:
        return shown_sheet.called_check(character)

    def check_named(self, wording: Wording, ruleset: AlphaRuleset) -> CalledTerms | None:
        if len(wording.keys) != 1 or wording.keys[0] not in (*STATS, "luck") or len(wording.numbers) > 1:
            return None
        terms = dict(zip(("stat", "difficulty"), (*wording.keys, *wording.numbers), strict=False))
        return CalledTerms.model_validate(terms | {"why": wording.why})

    def roll_called(self, play: AlphaPlay, character: str, called: CalledTerms) -> None:
        roll_check(play, character, prepared(play[character], called), secret=False)

    def change_gauge(self, play: AlphaPlay, character: str, gauge: str, by: int) -> None:
        if gauge == "hp" and by < 0:
            Damage(character=character, amount=-by).perform(play)
        elif gauge == "hp":
            Heal(character=character, amount=by).perform(play)
        elif gauge == "stress":
            Stress(character=character, amount=by).perform(play)
        elif gauge == "corruption":
            Corrupt(character=character, amount=by).perform(play)
        else:
            super().change_gauge(play, character, gauge, by)

    def reconcile(self, play: AlphaPlay, before: Character | None, character: str) -> None:
        sheet = play[character].sheet
        # Only a change is checked, so that a sheet outlives an archetype taken out of the library.
        if sheet.archetype and sheet.archetype != getattr(before and before.sheet, "archetype", None):
            pick(play.ruleset.archetypes, sheet.archetype, "sheet.archetype")
        check_new_rolls(play, before, play[character])
        for weapon in sheet.weapons:
            if weapon.trigger:
                check_names(self, play.ruleset, weapon.trigger.effect)

    def fire(self, play: AlphaPlay, character: str, effect: Effect, moment: Moment) -> None:
        assert isinstance(effect, AlphaEffect)
        if effect.fire and effect.fire.when == moment:
            health.fire(play, character, effect)

    def set_up_demo(self, play: AlphaPlay) -> None:
        for character, part in demo.stage(play, packaged("rules.games.alpha", "content/demo.toml")).items():
            Declare(encounter=play.fight.id, character=character, stance=part["stance"]).perform(play)
        flow.settle(play)

    def ready_demo_fight(self, play: AlphaPlay) -> None:
        everyone = tuple(each.character for each in play.fight.combatants)
        QueueStance(encounter=play.fight.id, characters=everyone, stance="steady").run(play)

    def demo_route(self) -> dict[str, Any]:
        return packaged("rules.games.alpha", "content/route.toml")

    def set_up_opening(self, play: AlphaPlay) -> None:
        fight = packaged("rules.games.alpha", "content/demo.toml")
        fight["foes"] += fight["expedition_foes"]
        for character, part in demo.prepare(play, fight, secret=True).items():
            QueueStance(encounter=play.fight.id, character=character, stance=part["stance"]).perform(play)
        play.events.clear()
