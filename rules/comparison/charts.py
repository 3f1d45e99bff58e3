"""This module gathers the exact figures of a comparison: one chart for each measure, with a row for each archetype."""

from fractions import Fraction

from pydantic import Field

from rules.comparison.trial import Trial
from rules.core.base import View
from rules.core.parts.comparison import Measure
from rules.core.text import Name, Text, phrase
from rules.dice.distributions import Calculator, Distribution, TooComplexError
from rules.errors import RuleError

TAIL = Fraction(1, 10)
MOST_VALUES = 2000
"""A spread with more values than this is refused, so that the answer stays small."""


class Spread(View):
    """This is the exact distribution of one value among the new characters of one archetype."""

    mean: float = Field(description="For a check, this is the chance of success.")
    usual: tuple[int, int] = Field(description="At most a tenth are below this range, and at most a tenth above it.")
    chances: dict[int, float] = Field(description="This is the chance of each value, from the lowest up.")


class ChartRow(View):
    """This is one archetype in a chart. A side is null if it lacks the archetype, or the archetype lacks the value."""

    archetype: str
    name: Name
    saved: Spread | None = None
    changed: Spread | None = None


class Chart(Measure):
    """A chart has a row for each archetype, or else the reason why it has none."""

    rows: tuple[ChartRow, ...] = ()
    refusal: Text | None = None


class Charts(View):
    """These are all the exact figures of a comparison."""

    has_changes: bool = Field(description="If this is false, every `changed` is null.")
    notes: tuple[Text, ...] = Field(description="These say how the characters are made.")
    charts: tuple[Chart, ...]


def _first_past_the_tail(distribution: Distribution, values: list[int]) -> int:
    """Returns the first of the values at which their chances add up to more than a tenth."""
    chance = Fraction(0)
    for value in values:
        chance += distribution[value]
        if chance > TAIL:
            break
    return value


def _spread_of(distribution: Distribution) -> Spread:
    if len(distribution) > MOST_VALUES:
        raise TooComplexError
    values = sorted(distribution)
    return Spread(
        mean=float(sum(value * chance for value, chance in distribution.items())),
        usual=(_first_past_the_tail(distribution, values), _first_past_the_tail(distribution, values[::-1])),
        chances={value: float(distribution[value]) for value in values},
    )


def _rows(trial: Trial, measure: Measure) -> tuple[ChartRow, ...]:
    calculator = Calculator()
    rows = []
    for key, name in trial.archetypes.items():
        spreads = {}
        for side, ruleset in trial.sides_with(key).items():
            distribution = trial.comparison.distribution(ruleset, key, measure, calculator)
            if distribution:
                spreads[side] = _spread_of(distribution)
        rows.append(ChartRow(archetype=key, name=name, **spreads))
    return tuple(rows)


def _chart(trial: Trial, measure: Measure) -> Chart:
    """Returns one chart. If it is refused, the others are still drawn."""
    words = trial.game.words
    try:
        return Chart(**dict(measure), rows=_rows(trial, measure))
    except TooComplexError:
        return Chart(**dict(measure), refusal=words["chart_too_complex"])
    except RuleError as error:
        return Chart(**dict(measure), refusal=phrase(words.errors[error.code], **error.values))


def charts_of(trial: Trial) -> Charts:
    """Returns every chart of a trial. The notes are about the changed rules, if there are any."""
    measures = {}
    for ruleset in trial.rulesets.values():
        for measure in trial.comparison.measures(ruleset):
            measures[measure.kind, measure.id] = measure
    newest_ruleset = list(trial.rulesets.values())[-1]
    return Charts(
        has_changes=trial.changed is not None,
        notes=tuple(trial.comparison.notes(newest_ruleset)),
        charts=tuple(_chart(trial, measure) for measure in measures.values()),
    )
