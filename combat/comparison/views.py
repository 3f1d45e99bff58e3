"""These are the views of the Compare page.

The unsaved changes are a merge patch in a hidden field of the page, which each request brings along. So is the tally
of a run of fights. The server keeps nothing in between, and a page that is left asks for nothing more.
"""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from pydantic import Json

from accounts.keys import digest
from campaigns.house import previews
from campaigns.house.views import library_tabs, saved_toast
from campaigns.regions import render_framed
from combat.comparison import drawing, duel_drawing, trials
from combat.comparison.subjects import subjects_of
from core.seats import Seat, seat_in
from core.storage import house_rules
from core.storage.house_rules import Rules
from core.web.bodies import form_body, parsed_json
from core.web.handling import slow
from rules.comparison.duels import MOST_FOES, Tally, duels_of
from rules.core.base import difference
from rules.core.ruleset import pick
from rules.errors import RuleError
from rules.tracker.forecast.skirmish import MOST_ROUNDS

PAGE = "combat/comparison/page.html"
SECONDS_FOR_A_BATCH = 2
FIGHTS_ON_OFFER = (200, 1000, trials.MOST_FIGHTS)


class BatchRequest(trials.WantedFights):
    """This asks for the next batch of fights. The request for the first has neither `tally` nor `trial`."""

    tally: Json[Tally] | None = None
    trial: str | None = None
    """This is a digest of the rules that the tally came from."""


def _gms_seat(request: HttpRequest, campaign_id: str) -> Seat:
    """Returns the caller's seat. It refuses anyone but a GM, and a game that has no Compare page."""
    seat = seat_in(request, campaign_id)
    trials.comparison_for(seat)
    return seat


def _posted_changes(request: HttpRequest) -> Rules:
    return parsed_json(request.POST.get("_changes") or "{}")


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the page, which then asks for its charts. A POST saves the changes that were tried."""
    seat = _gms_seat(request, campaign_id)
    if request.method == "POST":
        house_rules.patch(seat, _posted_changes(request))
        return saved_toast(request, seat)

    comparison = trials.comparison_for(seat)
    ruleset = seat.snapshot.ruleset
    subjects = subjects_of(seat, ruleset)
    context = {
        "sections": library_tabs(seat),
        "fields": [(name, subjects[name].name) for name in comparison.adjustable],
        "library": comparison.library,
        "archetypes": list(ruleset.library(comparison.library).items()),
        "foes": list(ruleset.foes.items()),
        "foe_counts": [(count, count) for count in range(1, MOST_FOES + 1)],
        "fight_counts": [(count, count) for count in FIGHTS_ON_OFFER],
        "most_rounds": MOST_ROUNDS,
    }
    return render_framed(request, seat, PAGE, tab="house", campaign_id=campaign_id, **context)


@require_POST
def change_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the form for one subject, as the unsaved changes leave it."""
    seat = _gms_seat(request, campaign_id)
    ruleset = trials.changed_ruleset(seat, _posted_changes(request))
    path = request.POST.get("_subject", "")
    subject = pick(subjects_of(seat, ruleset), path, "_subject")
    form = subject.control.to_context(path, subject.value_in(ruleset.model_dump(mode="json")))
    context = {"campaign_id": campaign_id, "path": path, "title": subject.name, "form": form | {"opens": True}}
    return render(request, f"{PAGE}#dialog", context)


@require_POST
def try_change(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Adds the form of one subject to the unsaved changes, or with `_drop` takes that subject's changes out.

    Without a subject, it only lists the changes, for a page that has been loaded again.
    """
    seat = _gms_seat(request, campaign_id)
    saved_rules = seat.snapshot.ruleset.model_dump(mode="json")
    ruleset = trials.changed_ruleset(seat, _posted_changes(request))
    rules = ruleset.model_dump(mode="json")
    subjects = subjects_of(seat, ruleset)

    if "_subject" in request.POST:
        subject = pick(subjects, request.POST["_subject"], "_subject")
        if "_drop" in request.POST:
            value = subject.value_in(saved_rules)
        else:
            value = subject.control.read(subject.value_in(form_body(request.POST)), subject.value_in(rules))
        subject.put_in(rules, value)
    # The ruleset's models turn what was typed into the form in which it is stored.
    ruleset = trials.changed_ruleset(seat, difference(saved_rules, rules))
    rules = ruleset.model_dump(mode="json")

    changes = difference(saved_rules, rules)
    rows = []
    for path, subject in subjects.items():
        if subject.value_in(changes) is not None:
            rows.append((path, subject.name, subject.changes_in_words(saved_rules, rules)))
    context = {
        "campaign_id": campaign_id,
        "changes": json.dumps(changes, ensure_ascii=False),
        "rows": rows,
        "preview": previews.of_ruleset(seat, ruleset),
    }
    return render(request, f"{PAGE}#unsaved", context)


@slow
@require_POST
def charts(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Draws the charts, for every archetype or for the one that `only` names."""
    seat = _gms_seat(request, campaign_id)
    figures = trials.charts(trials.trial_of(seat, _posted_changes(request)))
    only = request.POST.get("only") or None
    drawings: dict[str, list[drawing.Drawing]] = {}
    for chart in figures.charts:
        drawings.setdefault(chart.kind, []).append(drawing.draw(chart, figures.has_changes, only))
    return render(request, "combat/comparison/charts.html", {"notes": figures.notes, "drawings": drawings})


@slow
@require_POST
def fights(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Plays one more batch of fights, and draws the results so far.

    Raises `comparison_stale` if the rules have changed since the earlier batches were played.
    """
    seat = _gms_seat(request, campaign_id)
    trial = trials.trial_of(seat, _posted_changes(request))
    wanted = BatchRequest.model_validate(form_body(request.POST))
    trial_digest = digest(json.dumps(trial.model_dump(), sort_keys=True))
    if wanted.trial not in (None, trial_digest):
        raise RuleError("comparison_stale")

    tally = trials.play(trial, wanted, wanted.tally or Tally(), SECONDS_FOR_A_BATCH)
    duels = duels_of(trial, tally, wanted.seed)
    context = {
        "campaign_id": campaign_id,
        "wanted": wanted,
        "foe": seat.snapshot.ruleset.foes.get(wanted.foe),
        "trial": trial_digest,
        "tally": tally.model_dump_json(),
        "duels": duels,
        "bands": duel_drawing.draw_duels(duels.rows, has_changes=trial.changed is not None),
    }
    return render(request, "combat/comparison/fights.html", context)
