"""Arcana and its parts, as the rest of the program sees them."""

from collections.abc import Mapping

from rules.characters import Character
from rules.core.calls import Wording
from rules.core.channels import STORY
from rules.core.figures import Breakdown, CalledCheck, Gauge, Health, PaletteLine
from rules.core.game import Game
from rules.core.house.rolls import check_new_rolls
from rules.core.parts.checks import CheckRules
from rules.core.parts.effects import EffectRules
from rules.core.parts.log import PERSONAL, LogRules
from rules.core.parts.sheet import SheetRules
from rules.core.ruleset import pick
from rules.core.text import Language, Name, phrase
from rules.errors import InvalidError
from rules.games.arcana import derived
from rules.games.arcana.cards import WORDS
from rules.games.arcana.commands import COMMANDS
from rules.games.arcana.commands.strain import Strain, check_strain_change
from rules.games.arcana.creation import ArcanaDraft
from rules.games.arcana.import_export import ArcanaImportExport
from rules.games.arcana.rules_text import ArcanaReference
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset, starter
from rules.games.arcana.sheet import DRAWN_RACES, ArcanaCharacter, ArcanaSheet, CalledTest
from rules.games.arcana.state import ArcanaPlay
from rules.games.arcana.views import sheet as sheet_views
from rules.games.arcana.views.table import ArcanaTable

STORY_EVENTS = {"contest_began", "test_began", "triggered", "redeemed", "contest_won", "showed"}


def _trait_and_skill_names(ruleset: ArcanaRuleset) -> dict[str, Name]:
    names = {trait_id: trait.name for trait_id, trait in ruleset.traits.items()}
    for skill_id, skill in ruleset.skills.items():
        names[skill_id] = skill.name
    return names


def _origin_ids(sheet: ArcanaSheet) -> dict[str, str | None]:
    """Returns the ids of the sheet's race, class and tendency, by the names of their fields."""
    return {origin_kind: getattr(sheet, origin_kind) for origin_kind in ORIGINS}


def _changed_traits(before: ArcanaSheet, after: ArcanaSheet) -> dict[str, int]:
    """Returns the traits that an edit has added or changed, with their new values."""
    return dict(after.traits.items() - before.traits.items())


def _check_changes(before: ArcanaSheet, after: ArcanaSheet, ruleset: ArcanaRuleset) -> None:
    """Refuses an origin, a trait or a skill that the ruleset lacks, and a trait that is out of range.

    Only what has changed is checked, so that a sheet outlives content taken out of the library.
    """
    for origin_kind in ORIGINS:
        origin_id = getattr(after, origin_kind)
        if origin_id is not None and origin_id != getattr(before, origin_kind):
            pick(ruleset.origins(origin_kind), origin_id, f"sheet.{origin_kind}")

    for trait_id, value in _changed_traits(before, after).items():
        field = f"sheet.traits.{trait_id}"
        pick(ruleset.traits, trait_id, field)
        if value != derived.clamp_trait(value, ruleset):
            raise InvalidError("trait_range", field=field, least=ruleset.least_trait, most=ruleset.most_trait)

    for skill_id in sorted(after.skills.keys() - before.skills.keys()):
        pick(ruleset.skills, skill_id, f"sheet.skills.{skill_id}")

    old_field_skills = {row.skill for row in before.fields}
    new_field_skills = {row.skill for row in after.fields}
    for skill_id in sorted(new_field_skills - old_field_skills):
        pick(ruleset.skills, skill_id, "skill")


PERSONAL_EVENTS = {"strained", "dealt", "dealt_chosen", "failure_lifted"}
"""A player who was away is told of these events, if they befell their character."""


class ArcanaSheetRules(SheetRules[ArcanaCharacter, ArcanaRuleset]):
    """A character has traits, which follow from three origins, and skills. Their one gauge is strain."""

    group_dialogs = ("deal", "call")

    def health(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> Health:
        if character.sheet.strain:
            return Health(id="strained", name=WORDS["strained"], level="hurt")
        return Health(id="fresh", name=WORDS["fresh"], level="well")

    def gauges(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> tuple[Gauge, ...]:
        strain = character.sheet.strain
        gauge = Gauge(
            id="strain", name=WORDS["strain"], value=strain, most=sheet_views.FULL_STRAIN_BAR, text=str(strain)
        )
        return (gauge,)

    def derive(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> derived.ArcanaDerived:
        return derived.derive(character, ruleset)

    def explain(self, character: ArcanaCharacter, ruleset: ArcanaRuleset, value: str) -> Breakdown:
        return derived.explain(character, ruleset, value)

    def page(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> sheet_views.SheetPage:
        return sheet_views.sheet_page(character, ruleset)

    def drawings(self, ruleset: ArcanaRuleset) -> dict[str, Name]:
        names = {key: category.name for key, category in ruleset.categories.items()}
        for key in DRAWN_RACES:
            names[key] = ruleset.races[key].name
        return names

    def subtitle(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> Name | None:
        """Returns the character's race, class and tendency, as far as they are chosen."""
        names = list(sheet_views.origin_names(character.sheet, ruleset).values())
        if not names:
            return None
        return phrase(WORDS["listed"], names=names)

    def labels(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> list[tuple[Name, int]]:
        return sheet_views.labels(character, ruleset)

    def change_gauge(self, play: ArcanaPlay, character_id: str, gauge_id: str, amount: int) -> None:
        if gauge_id == "strain":
            Strain(character=character_id, amount=amount).perform(play)
        else:
            super().change_gauge(play, character_id, gauge_id, amount)

    def completed(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> ArcanaCharacter:
        """Returns the character with the traits that its origins give, wherever its sheet has none written."""
        sheet = character.sheet
        traits = dict(sheet.traits)
        without_origins = derived.traits_from_origins(dict.fromkeys(ORIGINS), ruleset)
        for trait_id, value in derived.traits_from_origins(_origin_ids(sheet), ruleset).items():
            if value != without_origins[trait_id]:
                traits.setdefault(trait_id, value)
        return character.but(sheet=sheet.but(traits=traits))

    def reconcile(self, play: ArcanaPlay, before: Character | None, character_id: str) -> None:
        """Checks what has changed, and works the traits out again if an origin has."""
        old = before.sheet if isinstance(before, ArcanaCharacter) else ArcanaSheet()
        new = play[character_id].sheet
        ruleset = play.ruleset.for_sheet(old)
        _check_changes(old, new, ruleset)
        check_new_rolls(play, before, play[character_id])
        check_strain_change(play, new.strain - old.strain)
        if _origin_ids(old) != _origin_ids(new):
            traits = derived.traits_from_origins(_origin_ids(new), ruleset)
            # A trait that was typed in the same edit wins over what the origins give.
            traits.update(_changed_traits(old, new))
            play.change_sheet(character_id, traits=traits)


class ArcanaCheckRules(CheckRules[ArcanaCharacter, ArcanaRuleset]):
    """The GM calls for a check of a skill, and the player answers it with cards. So nothing here rolls one."""

    def kinds(self, ruleset: ArcanaRuleset) -> Mapping[str, Name]:
        return {"all": WORDS["all"], **_trait_and_skill_names(ruleset)}

    def from_wording(self, wording: Wording, ruleset: ArcanaRuleset) -> CalledTest | None:
        """Returns the check that the GM's words ask for. Returns None unless they name exactly one skill."""
        if len(wording.keys) != 1 or wording.keys[0] not in ruleset.skills:
            return None
        return CalledTest(skill=wording.keys[0], values=wording.numbers, why=wording.why)

    def palette(self, character: ArcanaCharacter, ruleset: ArcanaRuleset, language: Language) -> list[PaletteLine]:
        """Returns a roll for each trained skill, in which a d14 stands in for a card."""
        lines = []
        for skill_id in derived.derive(character, ruleset).skills:
            skill = derived.effective_skill(character, ruleset, skill_id)
            if skill.level:
                lines.append(PaletteLine.rolling(skill.name, f"1d14{skill.bonus:+d}", language))
        return lines

    def prompt(self, character: ArcanaCharacter, ruleset: ArcanaRuleset | None = None) -> CalledCheck | None:
        """Returns the oldest check that the character has yet to answer. The GM's values stay secret."""
        waiting = []
        for called in character.calls:
            skill = derived.effective_skill(character, ruleset or starter(), called.skill)
            waiting.append(CalledCheck.of(called, skill.name, None))
        return CalledCheck.oldest(waiting)


class ArcanaEffectRules(EffectRules[ArcanaRuleset]):
    """An effect can change any trait or skill."""

    def adjustable(self, ruleset: ArcanaRuleset) -> Mapping[str, Name]:
        return _trait_and_skill_names(ruleset)


class Arcana(Game[ArcanaCharacter, ArcanaRuleset]):
    """Arcana is played at a card table, and has no turns."""

    id = "arcana"
    backdrop = "gallery"
    words = WORDS
    character_type = ArcanaCharacter
    sheet = ArcanaSheetRules()

    commands = COMMANDS
    draft_type = ArcanaDraft
    checks = ArcanaCheckRules()
    effects = ArcanaEffectRules()
    import_export = ArcanaImportExport()
    log = LogRules(
        story=STORY | STORY_EVENTS, highlights=("contest_won", "showed"), personal=PERSONAL | PERSONAL_EVENTS
    )

    card_table = ArcanaTable()
    evening = "rules.games.arcana"
    reference = ArcanaReference()

    @property
    def starter_ruleset(self) -> ArcanaRuleset:
        return starter()
