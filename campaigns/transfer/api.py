"""Exporting and importing a campaign in the API."""

from django.http import HttpResponseBase
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.sessions import signed_in
from campaigns.api.campaigns import CampaignView, campaign_view, check_unscoped
from campaigns.membership import members
from campaigns.transfer import exporting, importing, missing, personal_data
from core.api.helpers import reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented
from core.seats import all_seats, seat_in
from core.web.bodies import retry_of, uploaded


class ImportedCampaign(CampaignView):
    warnings: list[str] = Field(description="A sentence for each image that the file lacks.")


@documented("export_campaign", "GET", "application/zip")
@api_view(["GET"])
def export_campaign(request: Request, campaign_id: str) -> HttpResponseBase:
    return exporting.export(seat_in(request, campaign_id))


@documented("import_campaign", "POST", ImportedCampaign, UPLOAD, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def import_campaign(request: Request) -> Response:
    """Makes a new copy, with the caller as its GM and the other members waiting to be matched."""
    check_unscoped(request)
    members.check_may_host(signed_in(request))
    made = importing.import_campaign(signed_in(request), uploaded(request), retry_of(request))
    view = campaign_view(seat_in(request, made.id))
    return reply(ImportedCampaign(**dict(view), warnings=missing.warnings_of(made)), 201)


@documented("download_my_data", "GET", "application/zip")
@api_view(["GET"])
def my_data(request: Request) -> HttpResponseBase:
    """An account is deleted on its own page, so that no token can do it."""
    check_unscoped(request)
    return personal_data.download(signed_in(request), all_seats(request))
