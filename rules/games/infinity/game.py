"""無限恐怖, as the rest of the program sees it."""

from collections.abc import Mapping

from rules.characters import Character
from rules.core.calls import Wording
from rules.core.channels import STORY
from rules.core.effects import EffectBody
from rules.core.figures import Breakdown, CalledCheck, Chance, Gauge, Health, PaletteLine
from rules.core.game import Game
from rules.core.text import Language, Name, packaged
from rules.games.infinity import derived, health
from rules.games.infinity.catalogue import InfinityCatalogue
from rules.games.infinity.commands import COMMANDS
from rules.games.infinity.commands.checks import roll_called
from rules.games.infinity.commands.harm import Damage, SetTrack
from rules.games.infinity.commands.recovery import check_alive
from rules.games.infinity.commands.resources import ChangeEnergy, Willpower
from rules.games.infinity.creation import InfinityDraft
from rules.games.infinity.effects import InfinityEffect, InfinityEffectBody
from rules.games.infinity.import_export import InfinityImportExport
from rules.games.infinity.ruleset import ADJUSTABLE, CHECKS, Chapters, InfinityRuleset, starter
from rules.games.infinity.sheet import CalledPool, InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.tracker import InfinityTracker
from rules.games.infinity.traits import ATTRIBUTES, SAVES, SKILLS, WORDS, kind_of, skill_name, usual_attribute
from rules.games.infinity.views import checks as shown_checks
from rules.games.infinity.views import sheet as shown_sheet
from rules.tracker import demo


class Infinity(Game[InfinityCharacter, InfinityRuleset]):
    id = "infinity"
    words = WORDS
    character_type = InfinityCharacter
    effect_type = InfinityEffect
    draft_type = InfinityDraft
    commands = COMMANDS
    exchange = InfinityImportExport()
    tracker = InfinityTracker()
    catalogue = InfinityCatalogue()
    opening_rules = {"chapters": dict.fromkeys(Chapters.model_fields, True)}
    story = STORY | {"wounded", "wounded_in_part", "slain", "resisted", "used_power", "reeled", "gave_first_aid"}
    story |= {f"now_{state}" for state in ("ok", "reeling", "unconscious", "dying", "stable", "dead", "destroyed")}
    story |= {
        "healed",
        "overcome",
        "devastated",
        "tried_the_lock",
        "lock_opened",
        "lock_shifted",
        "lock_closed",
        "served",
        "surprise_round",
    }
    story |= {"film_began", "mission_given", "mission_done", "film_ended"}
    dialogs = (
        *("check", "damage", "rest", "tend", "repair", "harm", "buy", "numbers"),
        *("power", "gene_lock", "sin", "service"),
    )
    group_dialogs = ("damage_all", "award", "downtime", "call", "surprise")

    @property
    def starter_ruleset(self) -> InfinityRuleset:
        return starter()

    def adjustable(self, ruleset: InfinityRuleset) -> Mapping[str, Name]:
        return ADJUSTABLE

    def checks(self, ruleset: InfinityRuleset) -> Mapping[str, Name]:
        return CHECKS

    def derive(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> derived.InfinityDerived:
        return derived.derive(character)

    def explain(self, character: InfinityCharacter, ruleset: InfinityRuleset, value: str) -> Breakdown:
        return derived.explain(character, value)

    def sheet_page(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> shown_sheet.SheetPage:
        return shown_sheet.sheet_page(character, ruleset.prices.repair, ruleset)

    def subtitle(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> Name | None:
        return WORDS["object"] if character.sheet.object else None

    def health(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> Health:
        return shown_sheet.health(character)

    def gauges(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> tuple[Gauge, ...]:
        return shown_sheet.gauges(character)

    def marks(self, character: InfinityCharacter, readable: bool) -> list[Name]:
        return shown_sheet.marks(character, readable)

    def labels(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> list[tuple[Name, int]]:
        return shown_sheet.labels(character)

    def describe(self, effect: EffectBody) -> list[Name]:
        assert isinstance(effect, InfinityEffectBody)
        return shown_sheet.describe(effect)

    def palette(self, character: InfinityCharacter, ruleset: InfinityRuleset, language: Language) -> list[PaletteLine]:
        return shown_checks.palette(character, language)

    def prompt(self, character: InfinityCharacter, ruleset: InfinityRuleset | None = None) -> CalledCheck | None:
        return shown_checks.called_check(character)

    def chance(self, character: InfinityCharacter) -> Chance | None:
        return shown_checks.gene_lock_chance(character) if character.lock_stirs else None

    def check_named(self, wording: Wording, ruleset: InfinityRuleset) -> CalledPool | None:
        """A skill alone is rolled with its usual attribute."""
        skills = [key for key in wording.keys if kind_of(key) in SKILLS]
        traits = [key for key in wording.keys if key not in skills] or [usual_attribute(key) for key in skills]
        if len(traits) != 1 or traits[0] not in (*ATTRIBUTES, *SAVES) or len(skills) > 1 or len(wording.numbers) > 1:
            return None
        terms = {"attribute": traits[0], "skill": next(iter(skills), None), "dc": next(iter(wording.numbers), 1)}
        return CalledPool.model_validate(terms | {"why": wording.why})

    def check_names(self, ruleset: InfinityRuleset, character: InfinityCharacter | None) -> Mapping[str, Name]:
        return {**CHECKS, **{skill: skill_name(skill) for skill in (character.sheet.skills if character else ())}}

    def roll_called(self, play: InfinityPlay, character: str, called: CalledPool) -> None:
        roll_called(play, character, called)

    def change_gauge(self, play: InfinityPlay, character: str, gauge: str, by: int) -> None:
        """A line of chat names no kind of wound. A loss is taken as lethal, and a gain mends the lightest first."""
        if gauge == "willpower":
            Willpower(character=character, amount=by).perform(play)
        elif gauge != "wounds":
            ChangeEnergy(character=character, pool=gauge.removeprefix(shown_sheet.POOL), amount=by).perform(play)
        elif by < 0:
            Damage(character=character, L=-by).perform(play)
        else:
            play.check_controls(character)
            check_alive(play, character)
            mended = derived.track(play[character]).turn(by, ("B", "P"), ("L", "P"), ("A", "P"))
            SetTrack(character=character, track=str(mended)).perform(play)

    def reconcile(self, play: InfinityPlay, before: Character | None, character: str) -> None:
        assert before is None or isinstance(before, InfinityCharacter)
        health.reconcile(play, before, character)

    def set_up_demo(self, play: InfinityPlay) -> None:
        demo.stage(play, packaged("rules.games.infinity", "content/demo.toml"))

    def set_up_opening(self, play: InfinityPlay) -> None:
        demo.prepare(play, packaged("rules.games.infinity", "content/demo.toml"), secret=True)
