"""This module creates a character.

The player picks an archetype, makes any choice that changes its dice, rolls the stats, and then shifts some of them as
the archetype says. The scores can also be typed in from a paper sheet.
"""

from collections.abc import Mapping
from random import Random
from typing import Any, Literal, Self, TypeVar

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

Entry = TypeVar("Entry")


class DraftStat(View):
    """This is one stat of a draft: its dice, what they rolled, what was added to that, and the score so far."""

    id: Stat
    name: Text
    hint: Text
    dice: str
    rolled: Rolled | None
    shift: int
    score: int | None


class ShiftChoice(View):
    """This is an amount that the archetype adds after rolling, and the stat that the player has chosen for it."""

    amount: int
    chosen: Stat | None


class DraftPage(View):
    """This is what the page for a new character shows: the choices that are left, and the numbers so far."""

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
    missing: Text | None = Field(description="This is the next thing to do before the character can be finished.")
    faces_needed: int = Field(0, description="The roll takes this many real dice.")


class AlphaDraft(Draft):
    """A draft holds the choices and the rolls of a character who is not finished yet."""

    rolled_fields = frozenset({"rolls"})

    archetype: Key | None = None
    method: Literal["roll", "paper"] = "roll"
    picked: Stat | None = Field(None, description="This stat is rolled on the archetype's special dice.")
    rolls: dict[Stat, Rolled] = {}
    shifted: dict[Literal["0", "1", "2", "3"], Stat] = Field(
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

    def _sheet(self, ruleset: AlphaRuleset) -> AlphaSheet:
        archetype = self.chosen_archetype(ruleset)
        born_with = archetype.born_with if archetype else ()
        return AlphaSheet(
            archetype=self.archetype if archetype else None,
            abilities=_entries_named(ruleset.abilities, *born_with),
            stats=Stats(**self.scores(ruleset)),
            weapons=_entries_named(ruleset.weapons, self.weapon),
            armour=_entries_named(ruleset.armour, self.armour),
        )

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
            row = DraftStat(
                id=stat,
                name=WORDS[stat],
                hint=WORDS[f"{stat}_hint"],
                dice=dice[stat].upper(),
                rolled=self.rolls.get(stat),
                shift=_shift_to(stat, shifts),
                score=scores.get(stat),
            )
            rows.append(row)
        return tuple(rows)

    def _derived_values(self, ruleset: AlphaRuleset) -> tuple[Value, ...]:
        """Returns the derived values that the character would have. There are none until every score is known."""
        if not self._scores_fit_a_sheet(ruleset):
            return ()
        character = AlphaCharacter(id="draft", name="draft", sheet=self._sheet(ruleset))
        return sheet_page(character, ruleset).values

    def page(self, ruleset: AlphaRuleset) -> DraftPage:
        archetype = self.chosen_archetype(ruleset)
        dice_options: tuple[Option, ...] = ()
        if archetype and archetype.choice:
            dice_options = _stat_options(archetype.choice.among)
        shift_options: tuple[Option, ...] = ()
        if archetype and archetype.shifts:
            shift_options = _stat_options(archetype.shifts.among)
        missing = self.missing(ruleset)
        return DraftPage(
            archetypes=ruleset.archetypes,
            archetype=archetype,
            dice_options=dice_options,
            may_roll=self._missing_before_rolling(ruleset) is None,
            stats=self._stat_rows(ruleset),
            shifts=tuple(self.shifts(ruleset)),
            shift_options=shift_options,
            values=self._derived_values(ruleset),
            weapons=options(ruleset.weapons),
            armours=options(ruleset.armour),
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
