"""These are the API's endpoints for sounds. To play one, send `play_sound` to the stage."""

from django.conf import settings
from django.http import HttpResponseBase
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models import Sound
from campaigns.upkeep import bin
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented
from core.seats import seat_in
from core.web.bodies import json_body, retry_of, uploaded
from core.web.handling import Pool, takes_upload
from table.sound import changes, serving
from table.sound.queries import SoundSummary, find_sound, summaries, summary_of


@takes_upload(settings.LARGEST_SOUND, Pool.SLOW)
@documented("list_sounds", "GET", Listing[SoundSummary])
@documented("add_sound", "POST", SoundSummary, UPLOAD, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def sounds(request: Request, campaign_id: str) -> Response:
    """Lists the sounds or stores one, for the GM alone. A sound is an MP3, Ogg, M4A or WAV file of up to 30 MB."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        added = changes.add(seat, uploaded(request), retry_of(request))
        return reply(summary_of(added), status.HTTP_201_CREATED)
    return reply(Listing(results=summaries(seat.snapshot)))


@documented("rename_sound", "PATCH", SoundSummary, changes.Renaming)
@documented("delete_sound", "DELETE", Done)
@api_view(["PATCH", "DELETE"])
def sound(request: Request, campaign_id: str, sound_id: str) -> Response:
    """Renames a sound, or puts it in the bin, which stops it wherever it plays."""
    seat = seat_in(request, campaign_id).require_gm()
    found = find_sound(seat, sound_id)
    if request.method == "DELETE":
        bin.put(seat, bin.Thing(kind="sound", id=found.id))
        return reply(Done())
    renaming = changes.Renaming.model_validate(json_body(request))
    changes.rename(seat, found, renaming.name)
    return reply(summary_of(found))


@documented("get_sound_file", "GET", tuple(Sound.SUFFIX_BY_TYPE))
@api_view(["GET"])
def sound_file(request: Request, campaign_id: str, sound_id: str) -> HttpResponseBase:
    """Returns a sound, or with a `Range` header a part of it. A player gets only what is being played to them."""
    seat = seat_in(request, campaign_id)
    return serving.serve(request, find_sound(seat, sound_id))
