"""Exporting and importing a campaign in the API."""

from django.http import HttpResponseBase
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.sessions import signed_in
from campaigns.api.campaigns import CampaignView, campaign_view, check_unscoped
from campaigns.api.plumbing import reply
from campaigns.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented
from campaigns.membership import members
from campaigns.membership.seats import seat_in
from campaigns.web.bodies import retry_of, uploaded
from transfer import exporting, importing


@documented("export_campaign", "GET", "application/zip")
@api_view(["GET"])
def export_campaign(request: Request, campaign_id: str) -> HttpResponseBase:
    return exporting.export(seat_in(request, campaign_id))


@documented("import_campaign", "POST", CampaignView, UPLOAD, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def import_campaign(request: Request) -> Response:
    """Makes a new copy, with the caller as its GM and its characters waiting to be handed over."""
    check_unscoped(request)
    members.check_may_host(signed_in(request))
    made = importing.import_campaign(signed_in(request), uploaded(request), retry_of(request))
    return reply(campaign_view(seat_in(request, made.id)), 201)
