"""Forecasts are played in a child process, so that they hold neither the GIL nor the campaign's lock."""

import json
import secrets
import subprocess
import sys
from pathlib import Path
from threading import BoundedSemaphore
from typing import Annotated

from pydantic import Field

from core.seats import Seat
from rules.core.base import Frozen, Typed
from rules.errors import BusyError, RuleError
from rules.tracker.forecast.plan import MOST_FIGHTS, Plan
from rules.tracker.forecast.tally import Counts

MOST_SECONDS = 30
_running = BoundedSemaphore(2)
"""Each one keeps a request's thread waiting, and some must be left for the other tables."""


class Wanted(Frozen):
    fights: Annotated[int, Field(ge=1, le=MOST_FIGHTS), Typed] = 1000
    seed: Annotated[int, Field(ge=0, le=10**9), Typed] = Field(default_factory=lambda: secrets.randbelow(10**6))


def plan_for(seat: Seat, key: str) -> Plan:
    play = seat.snapshot.read_only_play(key, seat.viewer)
    return Plan.of(play, json.loads(seat.as_gm().campaign.house_rules_now))


def play_out(plan: Plan, seed: int, first: int, count: int) -> Counts:
    if not _running.acquire(blocking=False):
        raise BusyError("forecast_busy")
    try:
        child = subprocess.run(
            [sys.executable, "-m", "combat.forecaster", str(seed), str(first), str(count)],
            input=plan.model_dump_json().encode(),
            cwd=Path(__file__).parents[1],
            stdout=subprocess.PIPE,
            timeout=MOST_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise RuleError("forecast_too_slow", most=MOST_SECONDS) from None
    except subprocess.CalledProcessError as error:
        if error.returncode > 0:
            raise
        raise BusyError("forecast_busy") from None  # it was killed, as when memory runs short
    finally:
        _running.release()
    answer = json.loads(child.stdout)
    if "refusal" in answer:
        raise RuleError(answer["refusal"], **answer["values"])
    return Counts.model_validate(answer)
