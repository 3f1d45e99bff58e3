"""This is the child process that works out a comparison. It never loads Django.

    python -m combat.comparison.worker

It reads a job as JSON from its standard input, and answers as `combat.forecaster` does.
"""

import sys
from time import monotonic

from combat.forecaster import answer_with
from rules.comparison.charts import Charts, charts_of
from rules.comparison.duels import Opposition, Tally, play_on
from rules.comparison.trial import Trial
from rules.core.base import Frozen


class Batch(Frozen):
    """This asks for fights to be added to a tally, until it has `fights` of them or `seconds` have passed."""

    opposition: Opposition
    seed: int
    fights: int
    seconds: float
    tally: Tally


class Job(Frozen):
    """A job without a batch asks for the charts."""

    trial: Trial
    batch: Batch | None = None


def _play(trial: Trial, batch: Batch) -> Tally:
    tallies = play_on(trial, batch.opposition, batch.seed, batch.tally)
    tally = next(tallies)
    deadline = monotonic() + batch.seconds
    while tally.fights < batch.fights and monotonic() < deadline:
        tally = next(tallies)
    return tally


def _work() -> Charts | Tally:
    job = Job.model_validate_json(sys.stdin.buffer.read())
    if job.batch:
        return _play(job.trial, job.batch)
    return charts_of(job.trial)


if __name__ == "__main__":
    answer_with(_work)
