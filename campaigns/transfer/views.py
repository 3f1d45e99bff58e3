"""These views export and import a campaign, and download a person's data."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.sessions import signed_in
from campaigns.membership import new_campaigns
from campaigns.transfer import exporting, importing, missing, personal_data
from core.seats import all_seats, seat_in
from core.web.bodies import retry_of, uploaded
from core.web.handling import Pool, admit_upload, slow, takes_upload


@slow
def export_campaign(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    return exporting.export(seat_in(request, campaign_id))


@takes_upload(settings.LARGEST_CAMPAIGN, Pool.CAMPAIGN_IMPORT, checks_sender_first=True)
@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    """Imports the uploaded campaign and opens it. If the file lacks any images, they are listed first."""
    user = signed_in(request)
    new_campaigns.check_may_host(user)
    admit_upload(request)
    campaign = importing.import_campaign(user, uploaded(request), retry_of(request))
    warnings = missing.warnings_of(campaign)
    if warnings:
        return render(request, "campaigns/transfer/missing.html", {"campaign": campaign, "warnings": warnings})
    return HttpResponseClientRedirect(reverse("campaign", args=[campaign.id]))


@slow
def my_data(request: HttpRequest) -> HttpResponseBase:
    return personal_data.download(signed_in(request), all_seats(request))
