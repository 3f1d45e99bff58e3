"""Archetype, the choice that changes the dice, the roll, the choices after it."""

from random import Random
from typing import Any, Literal, Self

from pydantic import Field, ValidationError

from rules.core.base import Key, Score, View
from rules.core.creation import Draft, Option, options
from rules.core.figures import Value
from rules.core.ruleset import pick
from rules.core.text import Text, phrase
from rules.dice.results import Rolled
from rules.dice.rolling import roll_formula
from rules.dice.source import Dice
from rules.errors import InvalidError
from rules.games.alpha.effects import STATS, Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Archetype
from rules.games.alpha.sheet import AlphaCharacter, AlphaSheet, Stats
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.views.sheet import sheet_page


class DraftStat(View):
    id: Stat
    name: Text
    hint: Text
    dice: str
    rolled: Rolled | None
    shift: int
    score: int | None


class ShiftChoice(View):
    amount: int
    chosen: Stat | None


class DraftPage(View):
    archetypes: dict[str, Archetype]
    archetype: Archetype | None
    dice_options: tuple[Option, ...]
    may_roll: bool
    stats: tuple[DraftStat, ...]
    shifts: tuple[ShiftChoice, ...]
    shift_options: tuple[Option, ...]
    values: tuple[Value, ...]
    weapons: tuple[Option, ...]
    armours: tuple[Option, ...]
    missing: Text | None = Field(description="The next thing to do before the character can be finished.")
    faces_needed: int = Field(0, description="How many real dice the roll takes.")


class AlphaDraft(Draft):
    rolled_fields = frozenset({"rolls"})

    archetype: Key | None = None
    method: Literal["roll", "paper"] = "roll"
    picked: Stat | None = Field(None, description="The stat that gets the archetype's special dice.")
    rolls: dict[Stat, Rolled] = {}
    shifted: dict[Literal["0", "1", "2", "3"], Stat] = Field({}, description="The stat for each of the shifts.")
    typed: dict[Stat, Score] = Field({}, description="The final scores, from a paper sheet.")
    weapon: Key | None = None
    armour: Key | None = None

    def edited(self, patch: dict[str, Any], ruleset: AlphaRuleset) -> Self:
        draft = super().edited(patch, ruleset)
        for field, library in (
            ("archetype", ruleset.archetypes),
            ("weapon", ruleset.weapons),
            ("armour", ruleset.armour),
        ):
            if patch.get(field):
                pick(dict.fromkeys(library), getattr(draft, field), field)
        # What was rolled belongs to the dice it was rolled with.
        if draft.archetype != self.archetype:
            return draft.but(rolls={}, shifted={})
        return draft.but(rolls={}) if draft.picked != self.picked else draft

    def chosen(self, ruleset: AlphaRuleset) -> Archetype | None:
        return ruleset.archetypes.get(self.archetype or "")

    def dice(self, ruleset: AlphaRuleset) -> dict[Stat, str]:
        archetype = self.chosen(ruleset)
        dice = {stat: ruleset.dice[stat] for stat in STATS} | (archetype.dice if archetype else {})
        if archetype and archetype.choice and self.picked in archetype.choice.among:
            dice[self.picked] = archetype.choice.dice
        return dice

    def shifts(self, ruleset: AlphaRuleset) -> list[ShiftChoice]:
        archetype = self.chosen(ruleset)
        if not (archetype and archetype.shifts and self.method == "roll"):
            return []
        chosen: dict[str, Stat] = {
            place: stat for place, stat in self.shifted.items() if stat in archetype.shifts.among
        }
        amounts = enumerate(archetype.shifts.amounts)
        return [ShiftChoice(amount=amount, chosen=chosen.get(str(place))) for place, amount in amounts]

    def scores(self, ruleset: AlphaRuleset) -> dict[Stat, int]:
        if self.method == "paper":
            return self.typed
        shifts = self.shifts(ruleset)
        return {
            stat: roll.total + sum(s.amount for s in shifts if s.chosen == stat) for stat, roll in self.rolls.items()
        }

    def _scores_fit_a_sheet(self, ruleset: AlphaRuleset) -> bool:
        """Tells whether all the scores are there and in range. House rules can give dice that roll past it."""
        try:
            Stats(**self.scores(ruleset))
        except ValidationError:
            return False
        return True

    def before_rolling(self, ruleset: AlphaRuleset) -> str | None:
        archetype = self.chosen(ruleset)
        if archetype is None:
            return "choose_archetype"
        return "choose_dice" if archetype.choice and self.picked not in archetype.choice.among else None

    def missing(self, ruleset: AlphaRuleset) -> str | None:
        if self.method == "paper":
            if self.chosen(ruleset) is None and not self.npc:
                return "choose_archetype"
            return "type_stats" if len(self.typed) < len(STATS) else None
        chosen = [shift.chosen for shift in self.shifts(ruleset)]
        if not self.rolls or self.chosen(ruleset) is None:
            return self.before_rolling(ruleset) or "roll_stats"
        if not self._scores_fit_a_sheet(ruleset):
            return "scores_out_of_range"
        return "choose_shifts" if None in chosen or len(set(chosen)) < len(chosen) else None

    def rolled(self, play: AlphaPlay) -> Self:
        if missing := self.before_rolling(play.ruleset):
            raise InvalidError(missing)
        rolls = {stat: roll_formula(dice, play.dice) for stat, dice in self.dice(play.ruleset).items()}
        archetype, scores = (
            play.ruleset.archetypes[self.archetype or ""],
            [phrase(WORDS["scored"], stat=WORDS[stat], score=roll.total) for stat, roll in rolls.items()],
        )
        play.emit("rolled_stats", speaker=None, archetype=archetype.name, scores=scores, only=play.privately(self.npc))
        return self.but(method="roll", rolls=rolls)

    def _sheet(self, ruleset: AlphaRuleset) -> AlphaSheet:
        archetype = self.chosen(ruleset)
        born_with = archetype.born_with if archetype else ()
        return AlphaSheet(
            archetype=self.archetype if archetype else None,
            abilities=tuple(each for key, each in ruleset.abilities.items() if key in born_with),
            stats=Stats(**self.scores(ruleset)),
            weapons=tuple(each for key, each in ruleset.weapons.items() if key == self.weapon),
            armour=tuple(each for key, each in ruleset.armour.items() if key == self.armour),
        )

    def finished(self, ruleset: AlphaRuleset) -> AlphaSheet:
        if missing := self.missing(ruleset):
            raise InvalidError(missing)
        return self._sheet(ruleset)

    def page(self, ruleset: AlphaRuleset) -> DraftPage:
        archetype, scores, dice = self.chosen(ruleset), self.scores(ruleset), self.dice(ruleset)
        shifts, missing = self.shifts(ruleset), self.missing(ruleset)
        values: tuple[Value, ...] = ()
        if self._scores_fit_a_sheet(ruleset):
            values = sheet_page(AlphaCharacter(id="draft", name="draft", sheet=self._sheet(ruleset)), ruleset).values
        stats = (
            DraftStat(
                id=stat,
                name=WORDS[stat],
                hint=WORDS[f"{stat}_hint"],
                dice=dice[stat].upper(),
                rolled=self.rolls.get(stat),
                shift=sum(shift.amount for shift in shifts if shift.chosen == stat),
                score=scores.get(stat),
            )
            for stat in STATS
        )
        return DraftPage(
            archetypes=ruleset.archetypes,
            archetype=archetype,
            dice_options=_options(archetype.choice.among if archetype and archetype.choice else ()),
            may_roll=self.before_rolling(ruleset) is None,
            stats=tuple(stats),
            shifts=tuple(shifts),
            shift_options=_options(archetype.shifts.among if archetype and archetype.shifts else ()),
            values=values,
            weapons=options(ruleset.weapons),
            armours=options(ruleset.armour),
            missing=WORDS.errors[missing] if missing else None,
            faces_needed=sum(map(_dice_in, dice.values())),
        )


def _dice_in(formula: str) -> int:
    """A stored formula never adds dice, so any roll of it has the same number."""
    return len(roll_formula(formula, Dice(Random(0))).dice)


def _options(stats: tuple[Stat, ...]) -> tuple[Option, ...]:
    return tuple(Option(id=stat, name=WORDS[stat]) for stat in stats)
