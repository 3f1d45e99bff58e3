"""Arcana, as the rest of the program sees it."""

from collections.abc import Mapping

from rules.characters import Character
from rules.core.calls import Wording
from rules.core.channels import STORY
from rules.core.commands.characters import create
from rules.core.effects import Effect
from rules.core.figures import Breakdown, CalledCheck, Gauge, Health, PaletteLine
from rules.core.game import Game
from rules.core.house.rolls import check_new_rolls
from rules.core.ruleset import pick
from rules.core.text import Language, Name, packaged, phrase, say
from rules.errors import InvalidError
from rules.games.arcana import derived
from rules.games.arcana.cards import WORDS
from rules.games.arcana.commands import COMMANDS
from rules.games.arcana.commands.contests import OpenContest
from rules.games.arcana.commands.hands import Deal
from rules.games.arcana.commands.strain import Strain, check_strain_change
from rules.games.arcana.creation import ArcanaDraft
from rules.games.arcana.import_export import ArcanaImportExport
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset, starter
from rules.games.arcana.sheet import ArcanaCharacter, ArcanaSheet, CalledTest
from rules.games.arcana.state import ArcanaPlay
from rules.games.arcana.views import sheet as shown_sheet
from rules.games.arcana.views.table import ArcanaTable


def _check_changes(before: ArcanaSheet, after: ArcanaSheet, ruleset: ArcanaRuleset) -> None:
    """Only what has changed is checked, so that a sheet outlives content taken out of the library."""
    for choice in ORIGINS:
        if getattr(after, choice) not in (None, getattr(before, choice)):
            pick(ruleset.origins(choice), getattr(after, choice), f"sheet.{choice}")
    for key, value in after.traits.items() - before.traits.items():
        pick(ruleset.traits, key, f"sheet.traits.{key}")
        if value != derived.clamped(value, ruleset):
            limits = {"least": ruleset.least_trait, "most": ruleset.most_trait}
            raise InvalidError("trait_range", field=f"sheet.traits.{key}", **limits)
    for key in sorted(after.skills.keys() - before.skills.keys()):
        pick(ruleset.skills, key, f"sheet.skills.{key}")
    for key in sorted({row.skill for row in after.fields} - {row.skill for row in before.fields}):
        pick(ruleset.skills, key, "skill")


class Arcana(Game[ArcanaCharacter, ArcanaRuleset]):
    id = "arcana"
    words = WORDS
    character_type = ArcanaCharacter
    effect_type = Effect
    draft_type = ArcanaDraft
    commands = COMMANDS
    exchange = ArcanaImportExport()
    card_table = ArcanaTable()
    highlights = ("contest_won", "showed")
    story = STORY | {"contest_began", "test_began", "triggered", "redeemed", "contest_won", "showed"}
    group_dialogs = ("deal", "call")

    @property
    def starter_ruleset(self) -> ArcanaRuleset:
        return starter()

    def adjustable(self, ruleset: ArcanaRuleset) -> Mapping[str, Name]:
        return {key: each.name for library in (ruleset.traits, ruleset.skills) for key, each in library.items()}

    def checks(self, ruleset: ArcanaRuleset) -> Mapping[str, Name]:
        return {"all": WORDS["all"], **self.adjustable(ruleset)}

    def derive(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> derived.ArcanaDerived:
        return derived.derive(character, ruleset)

    def explain(self, character: ArcanaCharacter, ruleset: ArcanaRuleset, value: str) -> Breakdown:
        return derived.explain(character, ruleset, value)

    def sheet_page(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> shown_sheet.SheetPage:
        return shown_sheet.sheet_page(character, ruleset)

    def subtitle(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> Name | None:
        origins = (ruleset.origins(choice).get(getattr(character.sheet, choice)) for choice in ORIGINS)
        names = [origin.name for origin in origins if origin]
        return phrase(WORDS["listed"], names=names) if names else None

    def health(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> Health:
        state = "strained" if character.sheet.strain else "fresh"
        return Health(id=state, name=WORDS[state], level="hurt" if character.sheet.strain else "well")

    def gauges(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> tuple[Gauge, ...]:
        strain = character.sheet.strain
        return (
            Gauge(id="strain", name=WORDS["strain"], value=strain, most=shown_sheet.FULL_STRAIN_BAR, text=str(strain)),
        )

    def labels(self, character: ArcanaCharacter, ruleset: ArcanaRuleset) -> list[tuple[Name, int]]:
        return shown_sheet.labels(character, ruleset)

    def palette(self, character: ArcanaCharacter, ruleset: ArcanaRuleset, language: Language) -> list[PaletteLine]:
        skills = [derived.ability(character, ruleset, key) for key in derived.derive(character, ruleset).skills]
        return [PaletteLine.rolling(each.name, f"1d14{each.bonus:+d}", language) for each in skills if each.level]

    def prompt(self, character: ArcanaCharacter, ruleset: ArcanaRuleset | None = None) -> CalledCheck | None:
        waiting = []
        for called in character.calls:
            skill = derived.ability(character, ruleset or starter(), called.skill)
            waiting.append(CalledCheck.of(called, skill.name, None))
        return CalledCheck.oldest(waiting)

    def check_named(self, wording: Wording, ruleset: ArcanaRuleset) -> CalledTest | None:
        if len(wording.keys) != 1 or wording.keys[0] not in ruleset.skills:
            return None
        return CalledTest(skill=wording.keys[0], values=wording.numbers, why=wording.why)

    def change_gauge(self, play: ArcanaPlay, character: str, gauge: str, by: int) -> None:
        if gauge == "strain":
            Strain(character=character, amount=by).perform(play)
        else:
            super().change_gauge(play, character, gauge, by)

    def reconcile(self, play: ArcanaPlay, before: Character | None, character: str) -> None:
        old, new = before.sheet if isinstance(before, ArcanaCharacter) else ArcanaSheet(), play[character].sheet
        _check_changes(old, new, play.ruleset)
        check_new_rolls(play, before, play[character])
        check_strain_change(play, new.strain - old.strain)
        if any(getattr(old, choice) != getattr(new, choice) for choice in ORIGINS):
            typed = dict(new.traits.items() - old.traits.items())
            play.change_sheet(character, traits=derived.from_origins(dict(new), play.ruleset) | typed)

    def set_up_demo(self, play: ArcanaPlay) -> None:
        demo, cast = packaged("rules.games.arcana", "content/demo.toml"), {}
        for key, each in demo["cast"].items():
            cast[key] = create(play, say(each["name"], play.by.language), each["sheet"], npc=each.get("npc", False)).id
            Deal(character=cast[key], main=each["main"], reserve=each["reserve"]).perform(play)
        # The log opens on the contest, not on its making.
        play.events.clear()
        sides = {role: demo[role] | {"character": cast[demo[role]["character"]]} for role in ("active", "passive")}
        OpenContest.model_validate(sides | {"suits": demo["suits"]}).perform(play)
