"""This is the view of the forecast dialog.

The dialog asks for one batch of fights after another, so that it can show its progress. It sends the counts so far back
with each request, and the server keeps nothing in between.
"""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import Json

from accounts.keys import digest
from combat import forecasting
from core.seats import seat_for_record
from core.web.bodies import form_body
from core.web.handling import slow
from rules.dice.odds import Bar
from rules.errors import RuleError
from rules.tracker.forecast.skirmish import MOST_ROUNDS
from rules.tracker.forecast.tally import Counts, Forecast

BATCHES = 8
SMALLEST_BATCH = 250


class BatchRequest(forecasting.Wanted):
    """This asks for the next batch. The request for the first batch has neither `counts` nor `plan`."""

    counts: Json[Counts] | None = None
    plan: str | None = None
    """This is a digest of the plan that the counts came from."""


def _next_batch_size(total_fights: int, fights_played: int) -> int:
    """Returns how many fights to play next. It is at least one, since a forecast of no fights has no shares."""
    usual_size = max(SMALLEST_BATCH, total_fights // BATCHES)
    remaining = total_fights - fights_played
    return max(1, min(remaining, usual_size))


def _length_bars(forecast: Forecast) -> list[Bar]:
    """Returns a bar of the chart for each number of rounds, up to the longest fight."""
    # The chart starts at one round, unless some fight was over before it began.
    shortest = min(1, *forecast.rounds)
    longest = max(forecast.rounds)
    bars = []
    for rounds in range(shortest, longest + 1):
        bars.append(Bar(value=rounds, chance=forecast.rounds.get(rounds, 0), success=None))
    return bars


@slow
def dialog(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the GM the dialog for the encounter `key`. A POST plays one more batch, and returns the result so far.

    Raises `forecast_stale` if the encounter has changed since the earlier batches were played.
    """
    seat = seat_for_record(request, key, "encounter")
    plan = forecasting.plan_for(seat, key)
    context: dict[str, object] = {"key": key, "system": seat.campaign.system, "most_rounds": MOST_ROUNDS}
    if request.method != "POST":
        return render(request, "combat/forecast.html", context)

    batch = BatchRequest.model_validate(form_body(request.POST))
    plan_digest = digest(plan.model_dump_json())
    if batch.plan is not None and batch.plan != plan_digest:
        raise RuleError("forecast_stale")

    earlier_counts = batch.counts or Counts()
    batch_size = _next_batch_size(batch.fights, earlier_counts.fights)
    new_counts = forecasting.play_in_child_process(plan, batch.seed, first=earlier_counts.fights, count=batch_size)
    counts = earlier_counts.plus(new_counts)
    forecast = plan.forecast(counts, batch.seed)
    context |= {
        "forecast": forecast,
        "lengths": _length_bars(forecast),
        "wanted": batch,
        "plan": plan_digest,
        "counts": counts.model_dump_json(),
    }
    return render(request, "combat/forecast.html#result", context)
