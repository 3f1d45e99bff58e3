"""This module puts Alpha together from its parts, as the rest of the program sees it."""

from collections.abc import Mapping
from typing import Any

from rules.characters import Character
from rules.core.calls import Wording
from rules.core.channels import STORY
from rules.core.effects import Effect, EffectBody
from rules.core.figures import Breakdown, CalledCheck, Gauge, Health, PaletteLine
from rules.core.game import Game
from rules.core.house.rolls import check_new_rolls
from rules.core.parts.checks import CheckRules
from rules.core.parts.effects import EffectRules, Moment
from rules.core.parts.log import PERSONAL, LogRules
from rules.core.parts.reference import Reference
from rules.core.parts.sheet import SheetRules
from rules.core.ruleset import pick
from rules.core.text import Language, Name, inert_markdown, say
from rules.core.time.effect_timing import check_names
from rules.games.alpha import derived, health, skills
from rules.games.alpha.checks.one_sided import prepare_one_sided, roll_one_sided
from rules.games.alpha.commands import COMMANDS
from rules.games.alpha.commands.gauges import Corrupt, Damage, Heal, Stress
from rules.games.alpha.creation import AlphaDraft
from rules.games.alpha.effects import STATS, AlphaEffect, AlphaEffectBody
from rules.games.alpha.import_export import AlphaImportExport
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, starter
from rules.games.alpha.sheet import AlphaCharacter, AlphaSheet, CalledTerms
from rules.games.alpha.starting import with_starting_kit
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.survival.bonfires import Bonfires
from rules.games.alpha.tracker import AlphaTracker
from rules.games.alpha.views import sheet as sheet_views
from rules.games.alpha.views.skills import explain_skill

ADJUSTABLE = {
    name: WORDS[name] for name in (*STATS, *derived.DERIVED, "armour", "main_actions", "minor_actions", "moves")
}
CHECKS = {name: WORDS[name] for name in (*STATS, "attack", "incoming_attack", "initiative", "luck")}
STORY_EVENTS = {"damaged", "healed", "at_zero", "checked_against", "contested", "won_contest", "triggered"}

PERSONAL_EVENTS = {
    "damaged",
    "healed",
    "at_zero",
    "stressed",
    "at_stress_limit",
    "corrupted",
    "abnormal",
    "dosed",
    "slept",
    "strained_by_effects",
}
"""A player who was away is told of these events, if they befell their character."""


class AlphaSheetRules(SheetRules[AlphaCharacter, AlphaRuleset]):
    """A character has nine stats, and gauges for hit points, stress and corruption."""

    dialogs = ("check", "weapon", "numbers")
    group_dialogs = ("damage", "call")

    def health(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> Health:
        return sheet_views.health(character, ruleset)

    def can_walk(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> bool:
        return derived.hp(character, ruleset) > 0

    def gauges(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[Gauge, ...]:
        return sheet_views.gauges(character, ruleset)

    def derive(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> derived.AlphaDerived:
        return derived.derive(character, ruleset)

    def explain(self, character: AlphaCharacter, ruleset: AlphaRuleset, value: str) -> Breakdown:
        skill = skills.find_skill(character.sheet, ruleset, value)
        if skill and value not in ADJUSTABLE:
            return explain_skill(character, ruleset, skill)
        return derived.explain(character, ruleset, value)

    def page(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> sheet_views.SheetPage:
        return sheet_views.sheet_page(character, ruleset)

    def drawings(self, ruleset: AlphaRuleset) -> dict[str, Name]:
        return {key: archetype.name for key, archetype in ruleset.archetypes.items()}

    def subtitle(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> Name | None:
        archetype = ruleset.archetype(character.sheet.archetype)
        return archetype.name if archetype else None

    def labels(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> list[tuple[Name, int]]:
        return sheet_views.labels(character, ruleset)

    def change_gauge(self, play: AlphaPlay, character_id: str, gauge_id: str, amount: int) -> None:
        if gauge_id == "hp" and amount < 0:
            Damage(character=character_id, amount=-amount).perform(play)
        elif gauge_id == "hp":
            Heal(character=character_id, amount=amount).perform(play)
        elif gauge_id == "stress":
            Stress(character=character_id, amount=amount).perform(play)
        elif gauge_id == "corruption":
            Corrupt(character=character_id, amount=amount).perform(play)
        else:
            super().change_gauge(play, character_id, gauge_id, amount)

    def starting_sheet(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> AlphaSheet:
        return with_starting_kit(character.sheet, ruleset)

    def packed(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> AlphaCharacter:
        return skills.with_carried_skills(character, ruleset)

    def reconcile(self, play: AlphaPlay, before: Character | None, character_id: str) -> None:
        """Refuses an unknown archetype or skill, an impossible roll, and a weapon whose effect names nothing."""
        sheet = play[character_id].sheet
        old_sheet = before.sheet if isinstance(before, AlphaCharacter) else None
        old_archetype = old_sheet.archetype if old_sheet else None
        # Only a change is checked, so that a sheet outlives an archetype taken out of the library.
        if sheet.archetype and sheet.archetype != old_archetype:
            pick(play.ruleset.archetypes, sheet.archetype, "sheet.archetype")
        skills.check_new_ranks(sheet, old_sheet, play.ruleset)
        check_new_rolls(play, before, play[character_id])
        for weapon in sheet.weapons:
            if weapon.trigger:
                check_names(play.game, play.ruleset, weapon.trigger.effect)


class AlphaCheckRules(CheckRules[AlphaCharacter, AlphaRuleset]):
    """A check rolls one stat, a skill, or luck, against a difficulty."""

    def kinds(self, ruleset: AlphaRuleset) -> Mapping[str, Name]:
        return CHECKS

    def names(self, ruleset: AlphaRuleset, character: AlphaCharacter | None) -> Mapping[str, Name]:
        names: dict[str, Name] = dict(CHECKS)
        if character:
            for held in skills.trained_skills(character.sheet, ruleset):
                names[held.term_id] = held.name
        for key, skill in ruleset.skills.items():
            names[skills.SKILL_PREFIX + key] = skill.name
        return names

    def from_wording(self, wording: Wording, ruleset: AlphaRuleset) -> CalledTerms | None:
        if len(wording.keys) != 1 or len(wording.numbers) > 1:
            return None
        key = wording.keys[0]
        terms: dict[str, Any] = {"why": wording.why}
        if key.startswith(skills.SKILL_PREFIX):
            terms["skill"] = key.removeprefix(skills.SKILL_PREFIX)
        elif key in (*STATS, "luck"):
            terms["stat"] = key
        else:
            return None
        if wording.numbers:
            terms["difficulty"] = wording.numbers[0]
        return CalledTerms.model_validate(terms)

    def roll(self, play: AlphaPlay, character_id: str, called: CalledTerms) -> None:
        check = prepare_one_sided(play[character_id], play.ruleset, called)
        roll_one_sided(play, character_id, check, secret=False)

    def palette(self, character: AlphaCharacter, ruleset: AlphaRuleset, language: Language) -> list[PaletteLine]:
        return sheet_views.palette(character, ruleset, language)

    def prompt(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> CalledCheck | None:
        return sheet_views.called_check(character, ruleset)


class AlphaEffectRules(EffectRules[AlphaRuleset]):
    """An effect can change stats and actions, and can harm or heal its holder at a set moment."""

    effect_type = AlphaEffect

    def adjustable(self, ruleset: AlphaRuleset) -> Mapping[str, Name]:
        return ADJUSTABLE

    def describe(self, effect: EffectBody) -> list[Name]:
        assert isinstance(effect, AlphaEffectBody)
        return sheet_views.describe(effect)

    def fire(self, play: AlphaPlay, character_id: str, effect: Effect, moment: Moment) -> None:
        assert isinstance(effect, AlphaEffect)
        if effect.fire and effect.fire.when == moment:
            health.fire(play, character_id, effect)


class AlphaReference(Reference[AlphaRuleset]):
    """Alpha's rules are one chapter, and it uses the board."""

    package = "rules.games.alpha"
    chapter_ids = ("alpha",)
    shared_chapters = ("rules.board", "rules.travel")
    score_libraries = ("skills",)

    def passage(self, placeholder: str, ruleset: AlphaRuleset, language: Language) -> str | None:
        """Fills in `formula.NAME`, and marks a formula that the GM has rewritten as a house rule."""
        kind, _, name = placeholder.partition(".")
        if kind != "formula":
            return None
        words = inert_markdown(say(ruleset.formulas.worded[name], language))
        return f"[H] {words}" if ruleset.formulas.rewritten(name) else words


class Alpha(Game[AlphaCharacter, AlphaRuleset]):
    """Alpha has fights in turns, and journeys on which the daylight is a danger."""

    id = "alpha"
    backdrop = "town"
    words = WORDS
    character_type = AlphaCharacter
    sheet = AlphaSheetRules()

    commands = COMMANDS
    opening_rules = {"survival": {"doses_are_counted": True}}
    draft_type = AlphaDraft
    checks = AlphaCheckRules()
    effects = AlphaEffectRules()
    import_export = AlphaImportExport()
    log = LogRules(story=STORY | STORY_EVENTS, personal=PERSONAL | PERSONAL_EVENTS)
    travel = Bonfires()
    reference = AlphaReference()

    tracker = AlphaTracker()
    evening = "rules.games.alpha"

    @property
    def starter_ruleset(self) -> AlphaRuleset:
        return starter()
