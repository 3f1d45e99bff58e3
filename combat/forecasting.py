"""Forecasts are played in a child process, so that they hold neither the GIL nor the campaign's lock."""

import json
import secrets
import subprocess
import sys
from pathlib import Path
from threading import BoundedSemaphore
from typing import Annotated, Any

from pydantic import Field

from core.seats import Seat
from rules.core.base import Frozen, Typed
from rules.errors import BusyError, RuleError
from rules.tracker.forecast.plan import MOST_FIGHTS, Plan
from rules.tracker.forecast.tally import Counts

MOST_SECONDS = 30
MOST_AT_ONCE = 2
"""Each forecast keeps a request's thread waiting, and some threads must be left for the other tables."""
PROJECT_ROOT = Path(__file__).parents[1]

_free_slots = BoundedSemaphore(MOST_AT_ONCE)


def _random_seed() -> int:
    """Returns a seed that is short enough to type in again."""
    return secrets.randbelow(10**6)


class Wanted(Frozen):
    """This asks for a forecast of so many fights. The same seed gives the same forecast of the same encounter."""

    fights: Annotated[int, Field(ge=1, le=MOST_FIGHTS), Typed] = 1000
    seed: Annotated[int, Field(ge=0, le=10**9), Typed] = Field(default_factory=_random_seed)


def plan_for(seat: Seat, encounter_id: str) -> Plan:
    """Returns an encounter as plain data for a forecast. Only the GM may ask for this."""
    # A secret encounter must be a 404 for a player, so it is looked up before the role is checked.
    play = seat.snapshot.read_only_play(encounter_id, seat.viewer)
    seat.require_gm()
    house_rules = json.loads(seat.campaign.house_rules_now)
    return Plan.of(play, house_rules)


def _run_child(arguments: list[str], job: Frozen) -> bytes:
    """Runs a module with a job as its input, waits for it, and returns what it wrote."""
    try:
        child = subprocess.run(
            [sys.executable, "-m", *arguments],
            input=job.model_dump_json().encode(),
            cwd=PROJECT_ROOT,
            stdout=subprocess.PIPE,
            timeout=MOST_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise RuleError("forecast_too_slow", most=MOST_SECONDS) from None
    except subprocess.CalledProcessError as error:
        # A negative code means that the child was killed, as happens when memory runs short.
        if error.returncode < 0:
            raise BusyError("forecast_busy") from None
        raise
    return child.stdout


def answer_of_child(arguments: list[str], job: Frozen, free_slots: BoundedSemaphore) -> Any:
    """Returns the JSON with which a child process answers a job. `arguments` begins with the name of its module.

    Raises `forecast_busy` if none of the `free_slots` is left, and `forecast_too_slow` if the child runs out
    of time. An error that the rules raise in the child is raised again here.
    """
    if not free_slots.acquire(blocking=False):
        raise BusyError("forecast_busy")
    try:
        output = _run_child(arguments, job)
    finally:
        free_slots.release()
    answer = json.loads(output)
    if "refusal" in answer:
        raise RuleError(answer["refusal"], **answer["values"])
    return answer


def play_in_child_process(plan: Plan, seed: int, first: int, count: int) -> Counts:
    """Plays `count` fights, numbered from `first`, and returns their results."""
    answer = answer_of_child(["combat.forecaster", str(seed), str(first), str(count)], plan, _free_slots)
    return Counts.model_validate(answer)
