"""This module says what is compared among Alpha's archetypes, and makes the characters who fight for them."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import cast

from rules.core.effects import Term
from rules.core.parts.comparison import Comparison, Measure
from rules.core.text import Text, phrase
from rules.dice.distributions import Calculator, Distribution
from rules.dice.quantities import Quantity
from rules.dice.rolling import roll_formula
from rules.games.alpha.checks.prepared import MEDIAN_OF_THREE, ONE_DIE, PreparedCheck, difficulty_term
from rules.games.alpha.comparison.builds import any_build, every_build
from rules.games.alpha.comparison.values import Values, check_fits_a_sheet
from rules.games.alpha.creation import AlphaDraft
from rules.games.alpha.effects import STATS, Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import ORDINARY_DIFFICULTY, AlphaSheet
from rules.games.alpha.skills import SKILL_PREFIX
from rules.games.alpha.state import AlphaPlay
from rules.tracker.forecast.skirmish import UnrecordedDice

CHARTED = ("HP", "ST", "COR", "MOV", "cMOV", "INI", "FRS", "luck")
STEPS_FOR_A_BUILD = 100


def _quantity(measure: Measure, values: Values, ruleset: AlphaRuleset) -> Quantity:
    """Returns the number that a measure charts. For a check, that is the number which the character brings to it."""
    if measure.kind == "derived" or measure.id == "luck":
        return values.derived(measure.id)
    if measure.id.startswith(SKILL_PREFIX):
        key = measure.id.removeprefix(SKILL_PREFIX)
        return values.bonus(ruleset.skills[key].stat, rank=values.archetype.skills.get(key, 0))
    stat = cast(Stat, measure.id)
    return values.bonus(stat) if measure.kind == "check" else values.score(stat)


@lru_cache(maxsize=2048)
def _chance_to_pass(base: int, is_luck: bool) -> Fraction:
    """Returns the chance of passing an ordinary check with this bonus, or a luck check with this much luck."""
    terms = (Term(label=WORDS["modifier"], value=base),)
    if is_luck:
        check = PreparedCheck(None, ONE_DIE, terms)
    else:
        # Whichever stat a check has, its dice are the same.
        check = PreparedCheck(STATS[0], MEDIAN_OF_THREE, terms)
    check = check.against(difficulty_term(ORDINARY_DIFFICULTY))
    return sum((chance for natural, chance in check.chances.items() if check.succeeds(natural)), Fraction(0))


@lru_cache(maxsize=1024)
def _roll(formula: str, seed: str) -> int:
    """Rolls a stat. Most archetypes roll the same dice for the same seed, so the result is kept."""
    return roll_formula(formula, UnrecordedDice(Random(seed))).total


class AlphaComparison(Comparison[AlphaRuleset]):
    """A player has choices to make for some archetypes. Every way of making them counts as equally likely."""

    library = "archetypes"
    adjustable = ("formulas", "dice")

    def measures(self, ruleset: AlphaRuleset) -> list[Measure]:
        measures = [Measure(id=name, name=WORDS[name], kind="derived") for name in CHARTED]
        measures += [Measure(id=stat, name=WORDS[stat], kind="stat") for stat in STATS]
        measures += [Measure(id=name, name=WORDS[name], kind="check") for name in (*STATS, "luck")]
        for key, skill in ruleset.skills.items():
            measures.append(Measure(id=SKILL_PREFIX + key, name=skill.name, kind="check"))
        return measures

    def distribution(
        self, ruleset: AlphaRuleset, key: str, measure: Measure, calculator: Calculator
    ) -> Distribution | None:
        archetype = ruleset.archetypes[key]
        if measure.id == "COR" and archetype.daywalker:
            return None
        if measure.id.startswith(SKILL_PREFIX) and measure.id.removeprefix(SKILL_PREFIX) not in ruleset.skills:
            return None

        # Builds that differ only in stats which the measure does not use give the same quantity.
        builds_by_quantity: Counter[Quantity] = Counter()
        for build in every_build(ruleset, archetype):
            calculator.spend(STEPS_FOR_A_BUILD)
            values = Values(ruleset, archetype, build, calculator)
            builds_by_quantity[_quantity(measure, values, ruleset)] += 1

        chances: Distribution = defaultdict(Fraction)
        for quantity, builds in builds_by_quantity.items():
            share = Fraction(builds, builds_by_quantity.total())
            for value, chance in calculator.distribution(quantity).items():
                chances[value] += share * chance
        if measure.kind != "check":
            return chances
        success = sum(chance * _chance_to_pass(base, measure.id == "luck") for base, chance in chances.items())
        return {0: 1 - Fraction(success), 1: Fraction(success)}

    def newcomer(self, play: AlphaPlay, key: str, seed: str) -> AlphaSheet:
        """Rolls the stats of a random build, and has creation choose the gear as "Make one for me" does."""
        archetype = play.ruleset.archetypes[key]
        build = any_build(play.ruleset, archetype, Random(seed))
        scores = {stat: _roll(build.dice[stat], f"{seed}/{stat}") + build.shifts.get(stat, 0) for stat in STATS}
        check_fits_a_sheet(min(scores.values()), max(scores.values()), archetype)
        play.dice.random = Random(f"{seed}/gear")
        draft = AlphaDraft(archetype=key, method="paper", typed=scores)
        return draft.filled_in(play, "en").finished(play.ruleset)

    def fighting_kind(self, ruleset: AlphaRuleset, key: str) -> str:
        """Leaves out what only describes an archetype, and its abilities, which nobody uses in a forecast."""
        return ruleset.archetypes[key].model_dump_json(exclude={"name", "concept", "traits", "evil", "born_with"})

    def notes(self, ruleset: AlphaRuleset) -> list[Text]:
        without_dice = []
        with_choices = []
        for archetype in ruleset.archetypes.values():
            if archetype.choice or archetype.shifts:
                with_choices.append(archetype.name)
            elif not archetype.dice:
                without_dice.append(archetype.name)

        notes = []
        if without_dice:
            dice = [phrase(WORDS["scored"], stat=WORDS[stat], score=ruleset.dice[stat].upper()) for stat in STATS]
            notes.append(phrase(WORDS["compared_without_dice"], names=without_dice, dice=dice))
        if with_choices:
            notes.append(phrase(WORDS["compared_with_choices"], names=with_choices))
        notes.append(phrase(WORDS["compared_checks"], difficulty=ORDINARY_DIFFICULTY))
        return notes
