"""The whole log, and its replay."""

from itertools import islice

from django.http import HttpRequest, HttpResponse

from campaigns.log import history, replay
from campaigns.log.regions import entries_html, views_html
from campaigns.regions import render_framed
from core import log
from core.seats import seat_in
from core.storage.undo import Revision
from core.web.bodies import form_body


class Query(history.Filter):
    before: Revision | None = None


def entries(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    campaign, viewer, wanted = seat.campaign, seat.viewer, Query.model_validate(form_body(request.GET))
    if wanted.narrows:
        found = history.candidate_entries(campaign, viewer, wanted).filter(
            revision__lt=wanted.before or campaign.revision + 1
        )
        shown = list(islice(history.matching_entries(campaign, viewer, wanted, found.order_by("-revision")), log.PAGE))
        revisions, rows = [each.revision for each in shown], views_html(seat, shown)
    else:
        outlines = log.recent(seat.snapshot, viewer, wanted.before, log.PAGE)
        revisions, rows = [each.revision for each, _ in outlines], entries_html(seat, outlines)
    context = {
        "wanted": wanted,
        "nights": history.nights(campaign)[::-1],
        "entries": rows,
        "earlier": revisions[-1] if len(revisions) == log.PAGE else None,
    }
    return render_framed(request, seat, "campaigns/history.html", **context)


def export(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return replay.export(
        seat, replay.ReplayOptions.model_validate(form_body(request.GET)), request.build_absolute_uri("/")
    )
