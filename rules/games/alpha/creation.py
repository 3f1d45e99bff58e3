"""This module creates a character.

The player picks an archetype, makes any choice that changes its dice, rolls the stats, and then shifts some of them as
the archetype says. The scores can also be typed in from a paper sheet.
"""

from collections.abc import Mapping
from random import Random
from typing import Any, Literal, Self, TypeVar, get_args

from pydantic import Field, ValidationError

from rules.core.base import Key, Score, View
from rules.core.creation import (
    CREATION_WORDS,
    CreationStep,
    Draft,
    ExplainedOption,
    Option,
    pick_light_armour,
    pick_one,
    value_changes,
)
from rules.core.figures import Value
from rules.core.ruleset import pick
from rules.core.text import Language, Name, Text, phrase
from rules.dice.results import Rolled
from rules.dice.rolling import roll_formula
from rules.dice.source import Dice
from rules.errors import InvalidError
from rules.games.alpha.derived import bonus_of_score
from rules.games.alpha.effects import STATS, Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Archetype
from rules.games.alpha.sheet import AlphaSheet, Stats
from rules.games.alpha.starting import with_starting_kit
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.suggestion import suggest_archetype, suggest_shifts, suggest_weapon
from rules.games.alpha.views.creation import (
    CONTENT,
    archetype_options,
    armour_options,
    preview_values,
    starting_gear,
    starting_skills,
    typical_score,
    typical_stats,
    usual_dice,
    weapon_options,
)

Entry = TypeVar("Entry")
ShiftPosition = Literal["0", "1", "2", "3"]
SHIFT_POSITIONS: tuple[ShiftPosition, ...] = get_args(ShiftPosition)


class DraftStat(View):
    """This is one stat of a draft: its dice, what they rolled, what was added to that, and the score so far."""

    id: Stat
    name: Text
    hint: Text
    dice: str
    typical: int = Field(description="The dice give this score on a middling roll.")
    rolled: Rolled | None
    shift: int
    score: int | None
    bonus: int | None = Field(description="The score adds this much to a check.")


class ShiftChoice(View):
    """This is an amount that the archetype adds after rolling, and the stat that the player has chosen for it."""

    amount: int
    chosen: Stat | None
    options: tuple[ExplainedOption, ...] = ()


class DraftPage(View):
    """This is what the page for a new character shows: the choices that are left, and the numbers so far."""

    archetypes: dict[str, Archetype]
    archetype_options: tuple[ExplainedOption, ...]
    usual_dice: tuple[Name, ...]
    archetype: Archetype | None
    starting_gear: Text | None = Field(description="This names the gear that the archetype brings.")
    starting_skills: Text | None
    dice_options: tuple[ExplainedOption, ...]
    may_roll: bool
    stats: tuple[DraftStat, ...]
    shifts: tuple[ShiftChoice, ...]
    shift_options: tuple[Option, ...]
    values: tuple[Value, ...]
    typical_values: tuple[Value, ...] = Field(description="Until the scores are known, these stand in for `values`.")
    weapons: tuple[ExplainedOption, ...]
    armours: tuple[ExplainedOption, ...]
    missing: Text | None = Field(description="This is the next thing to do before the character can be finished.")
    faces_needed: int = Field(0, description="The roll takes this many real dice.")


class AlphaDraft(Draft):
    """A draft holds the choices and the rolls of a character who is not finished yet."""

    rolled_fields = frozenset({"rolls"})
    names = CONTENT.names

    archetype: Key | None = None
    method: Literal["roll", "paper"] = "roll"
    picked: Stat | None = Field(None, description="This stat is rolled on the archetype's special dice.")
    rolls: dict[Stat, Rolled] = {}
    shifted: dict[ShiftPosition, Stat] = Field(
        {}, description="This gives the stat for each of the archetype's shifts, by the shift's position."
    )
    typed: dict[Stat, Score] = Field({}, description="These are the final scores from a paper sheet.")
    weapon: Key | None = None
    armour: Key | None = None

    def edited(self, patch: dict[str, Any], ruleset: AlphaRuleset) -> Self:
        """Returns the draft with some fields changed. Raises InvalidError for a choice that is not in the library."""
        draft = super().edited(patch, ruleset)
        # Only a choice that the patch makes is checked, since an older one may have left the library since.
        if patch.get("archetype") and draft.archetype:
            pick(ruleset.archetypes, draft.archetype, "archetype")
        if patch.get("weapon") and draft.weapon:
            pick(ruleset.weapons, draft.weapon, "weapon")
        if patch.get("armour") and draft.armour:
            pick(ruleset.armour, draft.armour, "armour")

        # A choice that changes the dice throws away what was rolled with the old ones.
        if draft.archetype != self.archetype:
            return draft.but(rolls={}, shifted={})
        if draft.picked != self.picked:
            return draft.but(rolls={})
        return draft

    def chosen_archetype(self, ruleset: AlphaRuleset) -> Archetype | None:
        """Returns None if no archetype is chosen, or if the chosen one has left the library."""
        if self.archetype is None:
            return None
        return ruleset.archetypes.get(self.archetype)

    def dice(self, ruleset: AlphaRuleset) -> dict[Stat, str]:
        """Returns the formula on which each stat is rolled, in the order of the stats."""
        dice = {stat: ruleset.dice[stat] for stat in STATS}
        archetype = self.chosen_archetype(ruleset)
        if archetype is None:
            return dice
        dice.update(archetype.dice)
        if archetype.choice and self.picked in archetype.choice.among:
            dice[self.picked] = archetype.choice.dice
        return dice

    def shifts(self, ruleset: AlphaRuleset) -> list[ShiftChoice]:
        """Returns the archetype's shifts, each with its stat if a valid one is chosen. Typed scores have none."""
        archetype = self.chosen_archetype(ruleset)
        if archetype is None or archetype.shifts is None or self.method == "paper":
            return []
        stats_by_position = {int(position): stat for position, stat in self.shifted.items()}
        shifts = []
        for position, amount in enumerate(archetype.shifts.amounts):
            stat = stats_by_position.get(position)
            if stat not in archetype.shifts.among:
                stat = None
            shifts.append(ShiftChoice(amount=amount, chosen=stat))
        return shifts

    def scores(self, ruleset: AlphaRuleset) -> dict[Stat, int]:
        """Returns the scores so far: those that were typed, or those that were rolled with their shifts."""
        if self.method == "paper":
            return self.typed
        shifts = self.shifts(ruleset)
        return {stat: roll.total + _shift_to(stat, shifts) for stat, roll in self.rolls.items()}

    def _scores_fit_a_sheet(self, ruleset: AlphaRuleset) -> bool:
        """Returns whether all the scores are there and in range. House rules can give dice that roll past it."""
        try:
            Stats(**self.scores(ruleset))
        except ValidationError:
            return False
        return True

    def _missing_before_rolling(self, ruleset: AlphaRuleset) -> str | None:
        """Returns the error code of the choice that must be made before the stats are rolled, or None."""
        archetype = self.chosen_archetype(ruleset)
        if archetype is None:
            return "choose_archetype"
        if archetype.choice and self.picked not in archetype.choice.among:
            return "choose_dice"
        return None

    def missing(self, ruleset: AlphaRuleset) -> str | None:
        """Returns the error code of the next step before the character can be finished, or None if there is none."""
        has_archetype = self.chosen_archetype(ruleset) is not None
        if self.method == "paper":
            # An NPC may be a beast or a machine, which has no archetype.
            if not has_archetype and not self.npc:
                return "choose_archetype"
            if len(self.typed) < len(STATS):
                return "type_stats"
            return None

        if not self.rolls or not has_archetype:
            return self._missing_before_rolling(ruleset) or "roll_stats"
        if not self._scores_fit_a_sheet(ruleset):
            return "scores_out_of_range"
        shifted_stats = [shift.chosen for shift in self.shifts(ruleset)]
        has_repeats = len(set(shifted_stats)) < len(shifted_stats)
        if None in shifted_stats or has_repeats:
            return "choose_shifts"
        return None

    def rolled(self, play: AlphaPlay) -> Self:
        """Returns the draft with its stats rolled, and logs the roll. Raises InvalidError if a choice comes first."""
        missing = self._missing_before_rolling(play.ruleset)
        if missing:
            raise InvalidError(missing)
        archetype = self.chosen_archetype(play.ruleset)
        assert archetype

        rolls = {stat: roll_formula(formula, play.dice) for stat, formula in self.dice(play.ruleset).items()}
        scores = [phrase(WORDS["scored"], stat=WORDS[stat], score=roll.total) for stat, roll in rolls.items()]
        play.emit("rolled_stats", speaker=None, archetype=archetype.name, scores=scores, only=play.privately(self.npc))
        return self.but(method="roll", rolls=rolls)

    def _with_suggested_stats(self, play: AlphaPlay) -> Self:
        """Returns the draft with an archetype, with its stats rolled, and with every shift given to a stat."""
        draft = self
        archetype = self.chosen_archetype(play.ruleset)
        if archetype is None:
            key = suggest_archetype(play.ruleset, play.dice)
            archetype = play.ruleset.archetypes[key]
            draft = draft.edited({"archetype": key}, play.ruleset)
        if draft.missing(play.ruleset) is None:
            return draft

        draft = draft.but(method="roll")
        if archetype.choice and draft.picked not in archetype.choice.among:
            draft = draft.but(picked=pick_one(archetype.choice.among, play.dice), rolls={})
        if not draft.rolls:
            draft = draft.rolled(play)
        if archetype.shifts:
            rolled = {stat: roll.total for stat, roll in draft.rolls.items()}
            chosen = [shift.chosen for shift in draft.shifts(play.ruleset)]
            stats = suggest_shifts(archetype.shifts, rolled, chosen)
            draft = draft.but(shifted=dict(zip(SHIFT_POSITIONS, stats, strict=False)))
        return draft

    def filled_in(self, play: AlphaPlay, language: Language) -> Self:
        """Returns the draft with its open choices made. A roll of the stats is logged like any other."""
        ruleset = play.ruleset
        draft = self
        if self.missing(ruleset):
            draft = self._with_suggested_stats(play)
        # An archetype that brings its own weapon or armour is given no second one.
        kit = draft.but(weapon=None, armour=None)._sheet(ruleset)
        if draft.weapon not in ruleset.weapons and not kit.weapons:
            draft = draft.but(weapon=suggest_weapon(ruleset, draft.scores(ruleset), play.dice))
        if draft.armour not in ruleset.armour and not kit.armour:
            protections = {key: armour.protection for key, armour in ruleset.armour.items()}
            draft = draft.but(armour=pick_light_armour(protections, play.dice))
        return draft

    def _sheet(self, ruleset: AlphaRuleset) -> AlphaSheet:
        """Returns the sheet as it stands. Until every score is known, its stats are those of a middling roll."""
        if self._scores_fit_a_sheet(ruleset):
            stats = Stats(**self.scores(ruleset))
        else:
            stats = typical_stats(self.dice(ruleset))
        archetype = self.chosen_archetype(ruleset)
        sheet = AlphaSheet(
            archetype=self.archetype if archetype else None,
            stats=stats,
            weapons=_entries_named(ruleset.weapons, self.weapon),
            armour=_entries_named(ruleset.armour, self.armour),
        )
        return with_starting_kit(sheet, ruleset)

    def finished(self, ruleset: AlphaRuleset) -> AlphaSheet:
        """Returns the new character's sheet. Raises InvalidError if a step is missing."""
        missing = self.missing(ruleset)
        if missing:
            raise InvalidError(missing)
        return self._sheet(ruleset)

    def _stat_rows(self, ruleset: AlphaRuleset) -> tuple[DraftStat, ...]:
        dice = self.dice(ruleset)
        shifts = self.shifts(ruleset)
        scores = self.scores(ruleset)
        rows = []
        for stat in STATS:
            score = scores.get(stat)
            row = DraftStat(
                id=stat,
                name=WORDS[stat],
                hint=WORDS[f"{stat}_hint"],
                dice=dice[stat].upper(),
                rolled=self.rolls.get(stat),
                shift=_shift_to(stat, shifts),
                typical=typical_score(dice[stat]),
                score=score,
                bonus=None if score is None else bonus_of_score(score),
            )
            rows.append(row)
        return tuple(rows)

    def _stat_option(self, stat: Stat, chosen: Self, ruleset: AlphaRuleset) -> ExplainedOption:
        """Returns a stat as an option, with all that differs between this draft and the one in which it is `chosen`."""
        before = self._sheet(ruleset)
        after = chosen._sheet(ruleset)
        fact = f"{getattr(before.stats, stat)} → {getattr(after.stats, stat)}"
        changes = value_changes(preview_values(before, ruleset), preview_values(after, ruleset))
        return ExplainedOption(id=stat, name=WORDS[stat], facts=(fact,), changes=changes)

    def _dice_options(self, ruleset: AlphaRuleset) -> tuple[ExplainedOption, ...]:
        """Returns the stats that may take the archetype's special dice, with what that does to a middling roll."""
        archetype = self.chosen_archetype(ruleset)
        if archetype is None or archetype.choice is None:
            return ()
        undecided = self.but(picked=None, rolls={})
        options = []
        for stat in archetype.choice.among:
            options.append(undecided._stat_option(stat, undecided.but(picked=stat), ruleset))
        return tuple(options)

    def _explained_shifts(self, among: tuple[Stat, ...], ruleset: AlphaRuleset) -> tuple[ShiftChoice, ...]:
        """Returns the archetype's shifts, each with what it would do to every stat that may take it."""
        shifts = []
        for position, shift in zip(SHIFT_POSITIONS, self.shifts(ruleset), strict=False):
            others = {other: stat for other, stat in self.shifted.items() if other != position}
            undecided = self.but(shifted=others)
            options = []
            for stat in among:
                chosen = self.but(shifted=others | {position: stat})
                options.append(undecided._stat_option(stat, chosen, ruleset))
            shifts.append(ShiftChoice(amount=shift.amount, chosen=shift.chosen, options=tuple(options)))
        return tuple(shifts)

    def game_steps(self, ruleset: AlphaRuleset) -> list[CreationStep]:
        missing = self.missing(ruleset)
        has_archetype = missing != "choose_archetype"
        status = WORDS.errors[missing] if missing else None
        archetype_status = None if has_archetype else status
        return [
            CreationStep(id="archetype", name=WORDS["archetype"], done=has_archetype, status=archetype_status),
            CreationStep(id="stats", name=CONTENT.terms["stats"], done=missing is None, status=status),
            CreationStep(id="gear", name=CREATION_WORDS["gear"], done=bool(self._sheet(ruleset).weapons)),
        ]

    def page(self, ruleset: AlphaRuleset) -> DraftPage:
        archetype = self.chosen_archetype(ruleset)
        shiftable: tuple[Stat, ...] = ()
        if archetype and archetype.shifts:
            shiftable = archetype.shifts.among
        sheet = self._sheet(ruleset)
        values = preview_values(sheet, ruleset)
        has_scores = self._scores_fit_a_sheet(ruleset)
        missing = self.missing(ruleset)
        return DraftPage(
            archetypes=ruleset.archetypes,
            archetype_options=archetype_options(ruleset),
            usual_dice=usual_dice(ruleset),
            archetype=archetype,
            starting_gear=starting_gear(archetype, ruleset) if archetype else None,
            starting_skills=starting_skills(archetype, ruleset) if archetype else None,
            dice_options=self._dice_options(ruleset),
            may_roll=self._missing_before_rolling(ruleset) is None,
            stats=self._stat_rows(ruleset),
            shifts=self._explained_shifts(shiftable, ruleset),
            shift_options=_stat_options(shiftable),
            values=values if has_scores else (),
            typical_values=() if has_scores else values,
            weapons=weapon_options(sheet, ruleset),
            armours=armour_options(sheet, ruleset),
            missing=WORDS.errors[missing] if missing else None,
            faces_needed=sum(_count_dice(formula) for formula in self.dice(ruleset).values()),
        )


def _shift_to(stat: Stat, shifts: list[ShiftChoice]) -> int:
    """Returns the sum of the shifts that the player has given to a stat."""
    return sum(shift.amount for shift in shifts if shift.chosen == stat)


def _entries_named(library: Mapping[str, Entry], *keys: str | None) -> tuple[Entry, ...]:
    """Returns the entries that have these keys, in the library's order. A key that it lacks is ignored."""
    return tuple(entry for key, entry in library.items() if key in keys)


def _count_dice(formula: str) -> int:
    """Returns how many dice a formula rolls. A stored formula never adds dice, so any trial roll has as many."""
    return len(roll_formula(formula, Dice(Random(0))).dice)


def _stat_options(stats: tuple[Stat, ...]) -> tuple[Option, ...]:
    return tuple(Option(id=stat, name=WORDS[stat]) for stat in stats)
