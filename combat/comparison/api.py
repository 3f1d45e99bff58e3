"""These are the API's endpoints for comparing a game's archetypes. Neither saves anything."""

from typing import Any

from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from combat import forecasting
from combat.comparison import trials
from core.api.helpers import reply
from core.api.schema import documented
from core.seats import seat_in
from core.web.bodies import json_body
from core.web.handling import slow
from rules.comparison.charts import Charts
from rules.comparison.duels import Duels, Tally, duels_of
from rules.core.base import Frozen


class ComparedChanges(Frozen):
    """This asks for figures under the saved rules, and under changed ones."""

    changes: dict[str, Any] = Field({}, description="This is a merge patch, as `PATCH ruleset/` takes it.")


class ComparedFights(ComparedChanges, trials.WantedFights):
    """This asks for each archetype to fight a foe, under the saved rules and under changed ones."""


@slow
@documented("compare_archetypes", "POST", Charts, ComparedChanges)
@api_view(["POST"])
def charts(request: Request, campaign_id: str) -> Response:
    """Returns the exact spread of each archetype's stats and derived values, and its chance at each check."""
    seat = seat_in(request, campaign_id).require_gm()
    wanted = ComparedChanges.model_validate(json_body(request))
    return reply(trials.charts(trials.trial_of(seat, wanted.changes)))


@slow
@documented("compare_fights", "POST", Duels, ComparedFights)
@api_view(["POST"])
def fights(request: Request, campaign_id: str) -> Response:
    """Plays new characters of each archetype against a foe of the library, and returns their shares of wins."""
    seat = seat_in(request, campaign_id).require_gm()
    wanted = ComparedFights.model_validate(json_body(request))
    trial = trials.trial_of(seat, wanted.changes)
    # The child is stopped before these seconds are up, so a run is refused and never cut short.
    tally = trials.play(trial, wanted, Tally(), seconds=forecasting.MOST_SECONDS)
    return reply(duels_of(trial, tally, wanted.seed))
