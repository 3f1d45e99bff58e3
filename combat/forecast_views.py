"""The forecast dialog. It asks for batch after batch and carries the counts, so the server keeps nothing."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import Json

from accounts.keys import digest
from combat import forecasting
from core.seats import seat_at
from core.web.bodies import form_body
from rules.dice.odds import Bar
from rules.errors import RuleError
from rules.tracker.forecast.skirmish import MOST_ROUNDS
from rules.tracker.forecast.tally import Counts

BATCHES = 8
LEAST_BATCH = 250


class Progress(forecasting.Wanted):
    counts: Json[Counts] | None = None
    plan: str | None = None


def dialog(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "encounter")
    plan = forecasting.plan_for(seat, key)
    context: dict[str, object] = {"key": key, "system": seat.campaign.system, "most_rounds": MOST_ROUNDS}
    if request.method != "POST":
        return render(request, "combat/forecast.html", context)
    wanted, fingerprint = Progress.model_validate(form_body(request.POST)), digest(plan.model_dump_json())
    if wanted.plan not in (None, fingerprint):
        raise RuleError("forecast_stale")
    counts = wanted.counts or Counts()
    batch = min(wanted.fights - counts.fights, max(LEAST_BATCH, wanted.fights // BATCHES))
    counts = counts.plus(forecasting.play_out(plan, wanted.seed, counts.fights, max(1, batch)))
    forecast = plan.forecast(counts, wanted.seed)
    lengths = [
        Bar(value=n, chance=forecast.rounds.get(n, 0), success=None)
        for n in range(min(1, *forecast.rounds), max(forecast.rounds) + 1)
    ]
    context |= {"forecast": forecast, "lengths": lengths, "wanted": wanted, "plan": fingerprint}
    return render(request, "combat/forecast.html#result", context | {"counts": counts.model_dump_json()})
