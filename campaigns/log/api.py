"""These are the API's endpoints for reading, following and exporting the log."""

from itertools import islice

from django.http import HttpResponse
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.log import history, replay
from core import log
from core.api.helpers import Listing, reply
from core.api.schema import documented, query_of
from core.live.handoff import marker
from core.live.messages import Subscription
from core.seats import seat_in, token_of
from core.storage.undo import Revision
from core.web.handling import slow
from rules.core.base import Lenient


class Cursor(history.Filter):
    """This asks for one page of the log: the oldest entries that pass the filter and come after a revision."""

    after: Revision = 0


class StreamOptions(Lenient):
    """These options say how much each event of the stream carries."""

    entries: bool = Field(False, description="Each event also has the `entries` since the last, 100 at most.")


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
    return replay.export(seat, options, request.build_absolute_uri("/"))
