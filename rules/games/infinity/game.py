"""無限恐怖 and its parts, as the rest of the program sees them."""

from collections.abc import Mapping
from typing import Any

from rules.characters import Character, Viewer
from rules.core.calls import Wording
from rules.core.channels import STORY
from rules.core.effects import EffectBody
from rules.core.figures import Breakdown, CalledCheck, Chance, Gauge, Health, PaletteLine
from rules.core.game import Game
from rules.core.parts.checks import CheckRules
from rules.core.parts.effects import EffectRules
from rules.core.parts.films import Films
from rules.core.parts.log import EDITS, PERSONAL, LogRules
from rules.core.parts.reference import Reference
from rules.core.parts.sheet import SheetRules
from rules.core.text import Language, Name
from rules.games.infinity.catalogue import InfinityCatalogue
from rules.games.infinity.commands import COMMANDS
from rules.games.infinity.commands.checks import roll_called
from rules.games.infinity.commands.films import AddMission, BeginFilm
from rules.games.infinity.commands.harm import Damage, SetTrack
from rules.games.infinity.commands.recovery import check_alive
from rules.games.infinity.commands.resources import ChangeEnergy, Willpower
from rules.games.infinity.creation import InfinityDraft
from rules.games.infinity.derived import summary, vitals
from rules.games.infinity.drawings import OBJECT_DRAWING, SKILLS_OF_DRAWING
from rules.games.infinity.films import Film, FilmView, films_as_prepared, show_film
from rules.games.infinity.import_export import InfinityImportExport
from rules.games.infinity.injuries import health
from rules.games.infinity.ruleset import ADJUSTABLE, CHECKS, Chapters, InfinityRuleset, starter
from rules.games.infinity.sheet.character import CalledPool, InfinityCharacter
from rules.games.infinity.sheet.effects import InfinityEffect, InfinityEffectBody
from rules.games.infinity.sheet.traits import ATTRIBUTES, SAVES, SKILLS, skill_name, usual_attribute, without_field
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.tracker import InfinityTracker
from rules.games.infinity.views import checks as check_views
from rules.games.infinity.views import sheet as sheet_views
from rules.games.infinity.words import WORDS

FIGHT_EVENTS = {"resisted", "used_power", "reeled", "overcome", "devastated", "surprise_round"}
HEALTH_EVENTS = {"wounded", "wounded_in_part", "slain", "gave_first_aid", "healed", "served"}
STATE_EVENTS = {"now_ok", "now_reeling", "now_unconscious", "now_dying", "now_stable", "now_dead", "now_destroyed"}
GENE_LOCK_EVENTS = {"tried_the_lock", "lock_opened", "lock_shifted", "lock_closed"}
FILM_EVENTS = {"film_began", "mission_given", "mission_done", "film_ended"}

PERSONAL_EVENTS = {
    "wounded",
    "wounded_in_part",
    "worsened",
    "healed",
    "rested",
    "treated",
    "repaired",
    "slain",
    "afflicted",
    "relieved",
    "overcome",
    "devastated",
    "hardened",
    "deranged",
    "willpower",
    "energy",
    "awarded",
    "docked",
    "paid",
    "billed",
    "bought",
    "given",
}
"""A player who was away is told of these events, if they befell their character."""


class InfinitySheetRules(SheetRules[InfinityCharacter, InfinityRuleset]):
    """A character has attributes and skills, a track of wounds, willpower, and pools of energy."""

    dialogs = (
        "check",
        "weapon",
        "damage",
        "rest",
        "tend",
        "repair",
        "harm",
        "buy",
        "numbers",
        "power",
        "gene_lock",
        "sin",
        "service",
    )
    group_dialogs = ("damage_all", "award", "downtime", "call", "surprise")

    def health(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> Health:
        return sheet_views.health(character)

    def can_walk(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> bool:
        return vitals.is_conscious(character)

    def gauges(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> tuple[Gauge, ...]:
        return sheet_views.gauges(character)

    def derive(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> summary.InfinityDerived:
        return summary.derive_all(character)

    def explain(self, character: InfinityCharacter, ruleset: InfinityRuleset, value: str) -> Breakdown:
        return summary.explain_value(character, value)

    def page(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> sheet_views.SheetPage:
        return sheet_views.sheet_page(character, ruleset.prices.repair, ruleset)

    def drawings(self, ruleset: InfinityRuleset) -> dict[str, Name]:
        return {key: WORDS[f"drawing_{key}"] for key in (*SKILLS_OF_DRAWING, OBJECT_DRAWING)}

    def subtitle(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> Name | None:
        return WORDS["object"] if character.sheet.object else None

    def marks(self, character: InfinityCharacter, readable: bool) -> list[Name]:
        return sheet_views.marks(character, readable)

    def labels(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> list[tuple[Name, int]]:
        return sheet_views.labels(character)

    def change_gauge(self, play: InfinityPlay, character_id: str, gauge_id: str, amount: int) -> None:
        """A line of chat names no kind of wound. So a loss is taken as lethal, and a gain mends the lightest first."""
        if gauge_id == "willpower":
            Willpower(character=character_id, amount=amount).perform(play)
        elif gauge_id != "wounds":
            pool = gauge_id.removeprefix(sheet_views.ENERGY_GAUGE_PREFIX)
            ChangeEnergy(character=character_id, pool=pool, amount=amount).perform(play)
        elif amount < 0:
            Damage(character=character_id, L=-amount).perform(play)
        else:
            play.check_controls(character_id)
            check_alive(play, character_id)
            # Bashing, then lethal, then aggravated wounds turn back into sound boxes.
            mended = vitals.track_of(play[character_id]).turn(amount, ("B", "P"), ("L", "P"), ("A", "P"))
            SetTrack(character=character_id, track=str(mended)).perform(play)

    def reconcile(self, play: InfinityPlay, before: Character | None, character_id: str) -> None:
        assert before is None or isinstance(before, InfinityCharacter)
        health.reconcile(play, before, character_id)


class InfinityCheckRules(CheckRules[InfinityCharacter, InfinityRuleset]):
    """A check rolls a pool of dice for an attribute or a save, and for at most one skill."""

    def kinds(self, ruleset: InfinityRuleset) -> Mapping[str, Name]:
        return CHECKS

    def names(self, ruleset: InfinityRuleset, character: InfinityCharacter | None) -> Mapping[str, Name]:
        """Adds the character's own skills, since some are taken for a field that only their sheet names."""
        names: dict[str, Name] = dict(CHECKS)
        if character:
            for skill in character.sheet.skills:
                names[skill] = skill_name(skill)
        return names

    def from_wording(self, wording: Wording, ruleset: InfinityRuleset) -> CalledPool | None:
        skills = [key for key in wording.keys if without_field(key) in SKILLS]
        attributes = [key for key in wording.keys if key not in skills]
        if not attributes:
            # A skill alone is rolled with its usual attribute.
            attributes = [usual_attribute(skill) for skill in skills]

        # A check has exactly one attribute or save, at most one skill, and at most one number for its difficulty.
        if len(attributes) != 1 or len(skills) > 1 or len(wording.numbers) > 1:
            return None
        if attributes[0] not in (*ATTRIBUTES, *SAVES):
            return None

        skill = skills[0] if skills else None
        difficulty = wording.numbers[0] if wording.numbers else 1
        terms = {"attribute": attributes[0], "skill": skill, "dc": difficulty, "why": wording.why}
        return CalledPool.model_validate(terms)

    def roll(self, play: InfinityPlay, character_id: str, called: CalledPool) -> None:
        roll_called(play, character_id, called)

    def palette(self, character: InfinityCharacter, ruleset: InfinityRuleset, language: Language) -> list[PaletteLine]:
        return check_views.palette(character, language)

    def prompt(self, character: InfinityCharacter, ruleset: InfinityRuleset | None = None) -> CalledCheck | None:
        return check_views.called_check(character)

    def chance(self, character: InfinityCharacter) -> Chance | None:
        """Returns the roll to open the gene lock, which mortal danger offers."""
        return check_views.gene_lock_chance(character) if character.lock_stirs else None


class InfinityEffectRules(EffectRules[InfinityRuleset]):
    """An effect changes a character's numbers for as long as it lasts, and never fires."""

    effect_type = InfinityEffect

    def adjustable(self, ruleset: InfinityRuleset) -> Mapping[str, Name]:
        return ADJUSTABLE

    def describe(self, effect: EffectBody) -> list[Name]:
        assert isinstance(effect, InfinityEffectBody)
        return sheet_views.describe(effect)


class InfinityFilms(Films):
    """The Lord God sends the team into one horror film after another."""

    state_type = Film
    view_type = FilmView

    def show(self, film: Film | None, viewer: Viewer) -> FilmView:
        return show_film(film or Film(), viewer)

    def is_running(self, film: Film | None) -> bool:
        return film is not None and film.running

    def begin(self, play: InfinityPlay, prepared: dict[str, Any]) -> None:
        BeginFilm.model_validate({"title": prepared.get("title")}).run(play)
        for mission in prepared.get("missions", ()):
            fields = {name: value for name, value in mission.items() if name in ("name", "reward", "secret")}
            AddMission.model_validate(fields).run(play)

    def earner_ids(self, film: Film | None) -> list[str]:
        earner_ids: list[str] = []
        if film:
            for mission in film.missions:
                earner_ids += mission.earners
        return earner_ids

    def as_prepared(self, versions: list[Film]) -> list[dict[str, Any]]:
        return [film.model_dump(mode="json", exclude_defaults=True) for film in films_as_prepared(versions)]

    def usual_xp(self, ruleset: InfinityRuleset) -> int:
        return ruleset.prices.film_xp


class InfinityReference(Reference[InfinityRuleset]):
    """The core rules are one chapter. The Lord God and the optional rules are another."""

    package = "rules.games.infinity"
    chapter_ids = ("infinity", "lord-god")
    shared_chapters = ("rules.board", "rules.travel")


class Infinity(Game[InfinityCharacter, InfinityRuleset]):
    """無限恐怖 has fights in turns, films with missions, and a catalogue to spend the rewards in."""

    id = "infinity"
    backdrop = "ward"
    words = WORDS
    character_type = InfinityCharacter
    sheet = InfinitySheetRules()

    commands = COMMANDS
    opening_rules = {"chapters": dict.fromkeys(Chapters.model_fields, True)}
    draft_type = InfinityDraft
    checks = InfinityCheckRules()
    effects = InfinityEffectRules()
    import_export = InfinityImportExport()
    log = LogRules(
        story=STORY | FIGHT_EVENTS | HEALTH_EVENTS | STATE_EVENTS | GENE_LOCK_EVENTS | FILM_EVENTS,
        personal=PERSONAL | STATE_EVENTS | PERSONAL_EVENTS,
        edits=EDITS | {"awarded", "bought", "given", "took_update"},
    )

    tracker = InfinityTracker()
    catalogue = InfinityCatalogue()
    films = InfinityFilms()
    evening = "rules.games.infinity"
    reference = InfinityReference()

    @property
    def starter_ruleset(self) -> InfinityRuleset:
        return starter()
