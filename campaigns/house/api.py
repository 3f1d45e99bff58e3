"""These are the API's endpoints for a campaign's ruleset and its house rules."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns import images
from campaigns.house import foe_pictures, packs, previews
from core.api.helpers import reply
from core.api.schema import UPLOAD, documented
from core.seats import seat_in
from core.storage import house_rules
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of, uploaded
from core.web.handling import Pool, takes_upload
from rules.core.base import Frozen, Key
from rules.core.house.preview import RulesPreview

RESET_PARAMETERS = [OpenApiParameter("section", str), OpenApiParameter("key", str)]


class PackOrReset(Frozen):
    """This names a pack to take in. Without one, it names a reset: of everything, of a `section`, or of one `key`."""

    pack: dict[str, Any] | None = Field(None, description="This is a pack, as `house-rules/` exports it.")
    section: Key | None = None
    key: Key | None = None


@documented("get_ruleset", "GET", dict[str, Any])
@documented("edit_ruleset", "PATCH", dict[str, Any], dict[str, Any])
@api_view(["GET", "PATCH"])
def ruleset(request: Request, campaign_id: str) -> Response:
    """Returns the campaign's content and house rules, by the ids that commands use. Only the GM gets the foes.

    `PATCH` takes a JSON merge patch, in which null removes an entry.
    """
    seat = seat_in(request, campaign_id)
    if request.method == "PATCH":
        house_rules.patch(seat.require_gm(), json_body(request))
        # The first seat still has the rules as they were before the change.
        seat = seat_in(request, campaign_id)
    secret_sections = {"former"} if seat.viewer.gm else set(seat.snapshot.ruleset.secret_fields)
    return Response(seat.snapshot.ruleset.model_dump(mode="json", exclude=secret_sections))


@documented("export_house_rules", "GET", packs.Pack)
@documented("import_house_rules", "POST", packs.Pack, packs.Pack)
@documented("reset_house_rules", "DELETE", packs.Pack, parameters=RESET_PARAMETERS)
@api_view(["GET", "POST", "DELETE"])
def pack(request: Request, campaign_id: str) -> Response:
    """Returns the house rules as a pack, which another campaign can import.

    `POST` makes them equal another pack's, and keeps the entries that this campaign added by itself. `DELETE` resets
    them all, a `section`, or one `key`, and leaves the switches of chapters as they are.
    """
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        packs.adopt(seat, json_body(request))
    elif request.method == "DELETE":
        query = request.query_params
        house_rules.change(seat, house_rules.resetting(seat.campaign.game, query.get("section"), query.get("key")))
    seat_after = seat_in(request, campaign_id)
    return reply(packs.pack_of(seat_after))


@documented("preview_ruleset", "POST", RulesPreview, dict[str, Any])
@api_view(["POST"])
def ruleset_preview(request: Request, campaign_id: str) -> Response:
    """Returns what a `PATCH` of the ruleset with the same body would do to the characters. It saves nothing."""
    seat = seat_in(request, campaign_id).require_gm()
    return reply(previews.of_edit(seat, house_rules.patching(json_body(request))))


@documented("preview_house_rules", "POST", RulesPreview, PackOrReset)
@api_view(["POST"])
def pack_preview(request: Request, campaign_id: str) -> Response:
    """Returns what taking in a pack, or a reset, would do to the characters. It saves nothing."""
    seat = seat_in(request, campaign_id).require_gm()
    game = seat.campaign.game
    asked = PackOrReset.model_validate(json_body(request))
    if asked.pack is None:
        return reply(previews.of_edit(seat, house_rules.resetting(game, asked.section, asked.key)))
    return reply(previews.of_ruleset(seat, packs.ruleset_after(game, seat.snapshot.ruleset, asked.pack)))


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@documented("get_foe_picture", "GET", "image/webp")
@documented("set_foe_picture", "POST", Receipt, UPLOAD)
@documented("remove_foe_picture", "DELETE", Receipt)
@api_view(["GET", "POST", "DELETE"])
def foe_picture(request: Request, campaign_id: str, key: str) -> HttpResponse:
    """Returns, replaces or removes the picture of a foe in the library. Foes that are added afterwards wear it."""
    seat = seat_in(request, campaign_id)
    if request.method == "GET":
        return images.serve(seat.campaign, foe_pictures.find_foe(seat, key).portrait)
    upload = uploaded(request) if request.method == "POST" else None
    return reply(foe_pictures.set_picture(seat, key, upload, retry_of(request)))
