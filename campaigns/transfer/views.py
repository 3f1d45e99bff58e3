"""Exporting and importing a campaign on the pages."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.sessions import signed_in
from campaigns.membership import members
from campaigns.transfer import exporting, importing, missing, personal_data
from core.seats import all_seats, seat_in
from core.web.bodies import retry_of, uploaded


def export_campaign(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    return exporting.export(seat_in(request, campaign_id))


@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    members.check_may_host(signed_in(request))
    made = importing.import_campaign(signed_in(request), uploaded(request), retry_of(request))
    warnings = missing.warnings_of(made)
    if warnings:
        return render(request, "campaigns/transfer/missing.html", {"campaign": made, "warnings": warnings})
    return HttpResponseClientRedirect(reverse("campaign", args=[made.id]))


def my_data(request: HttpRequest) -> HttpResponseBase:
    return personal_data.download(signed_in(request), all_seats(request))
