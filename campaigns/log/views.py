"""These views take what is typed into the chat box, and show the whole log and its replay."""

from itertools import islice

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.limits import TYPING
from campaigns.log import history, replay
from campaigns.log.regions import entries_html, views_html
from campaigns.log.speakers import ChatForm
from campaigns.regions import render_framed
from core import log
from core.live import relay
from core.live.messages import Signal
from core.seats import Seat, seat_in
from core.storage import amendments, commands, groups
from core.storage.undo import Revision
from core.web.bodies import form_body, retry_of
from core.web.handling import slow


class LogQuery(history.Filter):
    """This asks for one page of the log: the newest entries that pass the filter and come before a revision."""

    before: Revision | None = None


@require_POST
def say(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Says the line that was typed. It comes back to its sender through the live stream."""
    seat = seat_in(request, campaign_id)
    form = ChatForm.model_validate(form_body(request.POST))
    commands.send(seat, [form.command()], retry_of(request))
    return HttpResponse(status=204)


@require_POST
def typing(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Tells the open pages that a member is typing, or has stopped. Nobody is told of a whisper."""
    seat = seat_in(request, campaign_id).require_player()
    channel = request.POST.get("audience")
    TYPING.count(seat.user.id)
    if channel in ("main", "aside"):
        # The member's own name is used, since the GM may be about to speak as someone whom nobody knows of.
        values = {"name": seat.user.name, "channel": channel, "typing": "stopped" not in request.POST}
        readers = groups.readers_in(seat.snapshot, seat.viewer.group) if channel == "main" else None
        relay.pass_on(campaign_id, Signal(name="typing", sender=seat.user.id, values=values, readers=readers))
    return HttpResponse(status=204)


def speakers_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows everyone whom the GM can speak as: the NPCs, newest first, and then the party."""
    snapshot = seat_in(request, campaign_id).require_gm().snapshot
    characters = [*reversed(snapshot.collection("npcs")), *snapshot.collection("party")]
    voices = [character.voice for character in characters]
    return render(request, "campaigns/composer.html#others", {"speakers": voices, "campaign": campaign_id})


def line_dialog(request: HttpRequest, campaign_id: str, revision: int) -> HttpResponse:
    """Shows what can be done about a line once it is said, such as correcting it."""
    seat = seat_in(request, campaign_id).require_player()
    stored_entry = amendments.find_entry(seat, revision)
    entry = log.entry_view(stored_entry, seat.viewer, seat.campaign.game.words)
    context = {
        "campaign": campaign_id,
        "gm": seat.viewer.gm,
        "entry": entry,
        "row": views_html(seat, [entry]),
        "event": entry.events[0],
    }
    return render(request, "campaigns/line.html", context)


def _filtered_entries(seat: Seat, query: LogQuery) -> list[log.EntryView]:
    """Returns one page of the entries that pass the query's filter, newest first."""
    before = query.before or seat.campaign.revision + 1
    candidates = history.candidate_entries(seat.campaign, seat.viewer, query)
    candidates = candidates.filter(revision__lt=before).order_by("-revision")
    matches = history.matching_entries(seat.campaign, seat.viewer, query, candidates)
    return list(islice(matches, log.PAGE))


def full_log(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows one page of the whole log. Its entries have Undo and Rewind buttons only while it is not filtered."""
    seat = seat_in(request, campaign_id)
    query = LogQuery.model_validate(form_body(request.GET))
    if query.narrows:
        entries = _filtered_entries(seat, query)
        revisions = [entry.revision for entry in entries]
        rows = views_html(seat, entries)
    else:
        lines_with_offers = log.recent(seat.snapshot, seat.viewer, query.before, log.PAGE)
        revisions = [line.revision for line, _offer in lines_with_offers]
        rows = entries_html(seat, lines_with_offers)

    page_is_full = len(revisions) == log.PAGE
    context = {
        "wanted": query,
        "nights": history.nights(seat.campaign)[::-1],
        "entries": rows,
        "earlier": revisions[-1] if page_is_full else None,
    }
    return render_framed(request, seat, "campaigns/history.html", **context)


@slow
def export_replay(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Returns the log as a document to read or to publish."""
    seat = seat_in(request, campaign_id)
    options = replay.ReplayOptions.model_validate(form_body(request.GET))
    return replay.export(seat, options, request.build_absolute_uri("/"))
