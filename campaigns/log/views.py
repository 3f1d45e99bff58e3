"""These views take what is typed into the chat box, and show the whole log and its replay."""

from itertools import islice
from typing import Annotated

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from accounts.addresses import shareable
from accounts.limits import TYPING
from campaigns.log import history, line_pictures, read_marks, replay
from campaigns.log.absence import account_html
from campaigns.log.regions import entries_html, views_html
from campaigns.log.speakers import ChatForm
from campaigns.regions import render_framed
from core import log
from core.live import relay
from core.live.messages import Signal
from core.seats import Seat, seat_in
from core.storage import amendments, commands, groups
from core.storage.undo import Revision
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.core.channels import Channel
from rules.core.commands.talk import Say

GroupStory = Annotated[str, Field(pattern=rf"^{read_marks.GROUP_STORY}[0-9A-Za-z]{{1,16}}$")]
REVISIONS_BY_CHANNEL = TypeAdapter(dict[Channel | GroupStory, Revision])


class LogQuery(history.Filter):
    """This asks for one page of the log: the entries that pass the filter, just after or before a revision."""

    after: Revision = 0
    before: Revision | None = None


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@require_POST
def say(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Says the line that was typed. It comes back to its sender through the live stream."""
    seat = seat_in(request, campaign_id)
    form = ChatForm.model_validate(form_body(request.POST))
    if "file" in request.FILES:
        command = line_pictures.SayWithPicture.model_validate(form.command_fields())
        line_pictures.say(seat, command, uploaded(request), retry_of(request))
    else:
        commands.send(seat, [Say.model_validate(form.command_fields())], retry_of(request))
    return HttpResponse(status=204)


def line_picture(request: HttpRequest, campaign_id: str, revision: int) -> HttpResponse:
    """Returns the picture that a line carries, to those who may read the line."""
    return line_pictures.serve(seat_in(request, campaign_id), revision)


@never_cache
def read(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Tells a page that is looked at again what its reader has missed. A POST has a revision for each channel read."""
    seat = seat_in(request, campaign_id)
    if request.method == "POST":
        read_marks.move_forward(seat, REVISIONS_BY_CHANNEL.validate_python(form_body(request.POST)))
        return HttpResponse(status=204)
    answer = {"marks": read_marks.marks_of(seat), "account": account_html(seat)}
    return HttpResponse(to_json(answer), content_type="application/json")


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


def _page_of_entries(seat: Seat, query: LogQuery) -> tuple[list[log.EntryView], bool]:
    """Returns one page of the entries that pass the query's filter, oldest first, and whether more lie beyond it."""
    candidates = history.candidate_entries(seat.campaign, seat.viewer, query)
    if query.before is None:
        candidates = candidates.filter(revision__gt=query.after).order_by("revision")
    else:
        candidates = candidates.filter(revision__lt=query.before).order_by("-revision")
    matches = list(islice(history.matching_entries(seat.campaign, seat.viewer, query, candidates), log.PAGE + 1))
    return sorted(matches[: log.PAGE], key=lambda entry: entry.revision), len(matches) > log.PAGE


def full_log(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows one page of the whole log, oldest first. It has Undo and Rewind buttons only while it is not filtered."""
    seat = seat_in(request, campaign_id)
    query = LogQuery.model_validate(form_body(request.GET))
    entries, has_more = _page_of_entries(seat, query)
    if query.before is None:
        has_earlier = query.after > 0
        has_later = has_more
    else:
        has_earlier = has_more
        has_later = log.listed(seat.campaign, seat.viewer).filter(revision__gte=query.before).exists()

    if query.narrows or not entries:
        rows = views_html(seat, entries)
    else:
        end = entries[-1].revision + 1 if has_later else None
        rows = entries_html(seat, log.recent(seat.snapshot, seat.viewer, end, len(entries))[::-1])

    context = {
        "wanted": query,
        "nights": history.nights(seat.campaign),
        "entries": rows,
        "earlier": entries[0].revision if entries and has_earlier else None,
        "later": entries[-1].revision if entries and has_later else None,
        "last_page": log.HIGHEST_REVISION,
    }
    return render_framed(request, seat, "campaigns/history.html", **context)


@slow
def export_replay(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Returns the log as a document to read or to publish."""
    seat = seat_in(request, campaign_id)
    options = replay.ReplayOptions.model_validate(form_body(request.GET))
    return replay.export(seat, options, shareable(request, "/"))
