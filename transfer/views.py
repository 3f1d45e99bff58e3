"""Exporting and importing a campaign on the pages."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.sessions import signed_in
from campaigns.membership import members
from campaigns.membership.seats import seat_in
from campaigns.web.bodies import retry_of, uploaded
from transfer import exporting, importing


def export_campaign(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    return exporting.export(seat_in(request, campaign_id))


@require_POST
def import_campaign(request: HttpRequest) -> HttpResponse:
    members.check_may_host(signed_in(request))
    made = importing.import_campaign(signed_in(request), uploaded(request), retry_of(request))
    return HttpResponseClientRedirect(reverse("campaign", args=[made.id]))
