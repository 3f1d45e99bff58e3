"""These are the API's endpoints for reading, following and exporting the log."""

from itertools import islice

from django.conf import settings
from django.http import HttpResponse
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from accounts.addresses import shareable
from campaigns.log import absence, history, line_pictures, read_marks, replay
from core import log
from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.live.handoff import marker
from core.live.messages import Subscription
from core.seats import seat_in, token_of
from core.storage.undo import Revision
from core.storage.writes import Receipt
from core.web.bodies import form_body, json_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.core.base import Frozen, Lenient
from rules.core.channels import CHANNELS, Channel


class Cursor(history.Filter):
    """This asks for one page of the log: the oldest entries that pass the filter and come after a revision."""

    after: Revision = 0


class StreamOptions(Lenient):
    """These options say how much each event of the stream carries."""

    entries: bool = Field(False, description="Each event also has the `entries` since the last, 100 at most.")


class ReadRequest(Frozen):
    """This says how far the caller has read."""

    revision: Revision
    channel: Channel | None = Field(None, description="Only this channel is marked. Without it, all of them are.")


@documented("list_log", "GET", Listing[log.EntryView], parameters=query_of(Cursor))
@api_view(["GET"])
def entries(request: Request, campaign_id: str) -> Response:
    """Lists the entries after a revision, oldest first."""
    seat = seat_in(request, campaign_id)
    cursor = Cursor.model_validate(request.query_params.dict())
    candidates = history.candidate_entries(seat.campaign, seat.viewer, cursor)
    candidates = candidates.filter(revision__gt=cursor.after).order_by("revision")
    matches = history.matching_entries(seat.campaign, seat.viewer, cursor, candidates)
    page = list(islice(matches, log.PAGE))

    next_url = None
    if len(page) == log.PAGE:
        next_url = replace_query_param(request.build_absolute_uri(), "after", page[-1].revision)
    return reply(Listing(results=page, next=next_url))


def _resume_after(request: Request, newest_revision: int) -> int:
    """Returns the last revision that the caller has seen. A caller who does not say starts from the newest."""
    last_event_id = request.headers.get("Last-Event-ID") or newest_revision
    cursor = Cursor.model_validate({"after": last_event_id})
    return min(cursor.after, newest_revision)


@documented("follow", "GET", "text/event-stream", parameters=query_of(StreamOptions))
@api_view(["GET"])
def events(request: Request, campaign_id: str) -> HttpResponse:
    """Streams server-sent events, each with a revision as its id.

    The first event comes at once, and `Last-Event-ID` resumes a stream.
    """
    seat = seat_in(request, campaign_id)
    token = token_of(request)
    assert token
    options = StreamOptions.model_validate(request.query_params.dict())

    # A stream of bare revisions has no words in it, so its language does not matter.
    subscription = Subscription(campaign=campaign_id, user=seat.user.id, role=seat.role, language="en", token=token.id)
    if options.entries:
        after = _resume_after(request, seat.campaign.revision)
        subscription = subscription.but(after=after, language=seat.viewer.language)
    # The server sees this marker and takes the connection over, so that an open stream holds no thread.
    return marker(subscription)


@documented("get_unread", "GET", read_marks.Unread)
@api_view(["GET"])
def unread(request: Request, campaign_id: str) -> Response:
    """Counts other people's lines of talk that the caller may read and has not."""
    seat = seat_in(request, campaign_id)
    return reply(read_marks.unread_in(read_marks.marks_of(seat)))


@documented("mark_read", "POST", read_marks.Unread, ReadRequest)
@api_view(["POST"])
def read(request: Request, campaign_id: str) -> Response:
    """Marks everything up to a revision as read, and returns what is still unread. A mark never moves back."""
    seat = seat_in(request, campaign_id)
    wanted = ReadRequest.model_validate(json_body(request))
    channels = (wanted.channel,) if wanted.channel else CHANNELS
    read_marks.move_forward(seat, dict.fromkeys(channels, wanted.revision))
    return reply(read_marks.unread_in(read_marks.marks_of(seat)))


@documented("get_absence", "GET", absence.Account)
@api_view(["GET"])
def away(request: Request, campaign_id: str) -> Response:
    """Tells what befell the caller's characters while they were away: harm, effects, growth and goods."""
    return reply(absence.account_for(seat_in(request, campaign_id)))


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@documented("say_with_picture", "POST", Receipt, UPLOAD, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def say_with_picture(request: Request, campaign_id: str) -> Response:
    """Says a line that carries the picture in `file`. The form may have the fields of `say`, with `to[]` for `to`."""
    seat = seat_in(request, campaign_id).require_player()
    command = line_pictures.SayWithPicture.model_validate(form_body(request.POST))
    return reply(line_pictures.say(seat, command, uploaded(request), retry_of(request)), 201)


@documented("get_line_picture", "GET", "image/webp")
@api_view(["GET"])
def line_picture(request: Request, campaign_id: str, revision: int) -> HttpResponse:
    """Returns the picture that a line carries, if the caller may read the line."""
    return line_pictures.serve(seat_in(request, campaign_id), revision)


@documented("list_nights", "GET", Listing[history.Night])
@api_view(["GET"])
def nights(request: Request, campaign_id: str) -> Response:
    """Lists the game nights into which the log is divided, oldest first."""
    seat = seat_in(request, campaign_id)
    return reply(Listing(results=history.nights(seat.campaign)))


@slow
@documented(
    "export_replay", "GET", ("text/html", "text/markdown", "text/plain"), parameters=query_of(replay.ReplayOptions)
)
@api_view(["GET"])
def export_replay(request: Request, campaign_id: str) -> HttpResponse:
    """Returns the log as a document to read or to publish."""
    seat = seat_in(request, campaign_id)
    options = replay.ReplayOptions.model_validate(request.query_params.dict())
    return replay.export(seat, options, shareable(request, "/"))
