"""This is the child process that plays a forecast's fights. It never loads Django.

    python -m combat.forecaster SEED FIRST COUNT

It reads a plan as JSON from its standard input. It writes the counts as JSON, or else the rules' reason for refusing.
"""

import os
import sys
from collections.abc import Callable

from pydantic_core import to_json

from rules.errors import RuleError
from rules.tracker.forecast.plan import Plan
from rules.tracker.forecast.tally import Counts

NICENESS = 10
"""The process lowers its priority by this much, so that a forecast does not slow down the tables that are playing."""


def answer_with(work: Callable[[], object]) -> None:
    """Does a child process's work at a low priority, and writes its result or the rules' reason for refusing."""
    # Windows has no `nice`.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    try:
        answer = work()
    except RuleError as error:
        answer = {"refusal": error.code, "values": error.values}
    sys.stdout.buffer.write(to_json(answer))


def _play() -> Counts:
    """Plays the fights that the command line asks for."""
    seed, first, count = map(int, sys.argv[1:])
    plan = Plan.model_validate_json(sys.stdin.buffer.read())
    return plan.play_out(seed, first, count)


if __name__ == "__main__":
    answer_with(_play)
