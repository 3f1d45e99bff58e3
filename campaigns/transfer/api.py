"""These API endpoints export and import a campaign, and download a person's data."""

from django.conf import settings
from django.http import HttpResponseBase
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.sessions import signed_in
from campaigns.api.campaigns import CampaignView, campaign_view, check_unscoped
from campaigns.membership import new_campaigns
from campaigns.transfer import exporting, importing, missing, personal_data
from core.api.helpers import reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented
from core.seats import all_seats, seat_in
from core.web.bodies import retry_of, uploaded
from core.web.handling import Pool, admit_upload, slow, takes_upload


class ImportedCampaign(CampaignView):
    """Shows a campaign that has just been imported."""

    warnings: list[str] = Field(description="There is one sentence for each image that the file lacks.")


@slow
@documented("export_campaign", "GET", "application/zip")
@api_view(["GET"])
def export_campaign(request: Request, campaign_id: str) -> HttpResponseBase:
    """Returns the whole campaign as a zip file. Only a GM may ask."""
    return exporting.export(seat_in(request, campaign_id))


@takes_upload(settings.LARGEST_CAMPAIGN, Pool.CAMPAIGN_IMPORT, checks_sender_first=True)
@documented("import_campaign", "POST", ImportedCampaign, UPLOAD, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def import_campaign(request: Request) -> Response:
    """Makes a new campaign from an exported one. The caller is its GM, and the other members wait to be matched."""
    check_unscoped(request)
    user = signed_in(request)
    new_campaigns.check_may_host(user)
    admit_upload(request)
    campaign = importing.import_campaign(user, uploaded(request), retry_of(request))
    view = campaign_view(seat_in(request, campaign.id))
    return reply(ImportedCampaign(**dict(view), warnings=missing.warnings_of(campaign)), 201)


@slow
@documented("download_my_data", "GET", "application/zip")
@api_view(["GET"])
def my_data(request: Request) -> HttpResponseBase:
    """Returns all of the caller's own data as a zip file. No token can delete an account: that takes its own page."""
    check_unscoped(request)
    return personal_data.download(signed_in(request), all_seats(request))
