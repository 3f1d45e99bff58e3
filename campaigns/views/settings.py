"""This is the settings page, where the GM renames, archives and deletes a campaign."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from campaigns.discord import settings as discord
from campaigns.membership import campaign_bin, campaign_details
from campaigns.regions import render_framed
from core.seats import seat_in, seat_in_the_bin
from core.web.bodies import form_body


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the campaign's settings, with the state of its Discord channel."""
    seat = seat_in(request, campaign_id)
    return render_framed(request, seat, "campaigns/settings.html", webhook=discord.webhook_view(seat))


@require_POST
def rename(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).require_gm()
    renaming = campaign_details.Renaming.model_validate(form_body(request.POST))
    campaign_details.rename(seat, renaming.name)
    return HttpResponseClientRefresh()


@require_POST
def archive(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Archives the campaign or brings it back, as the form says, and goes to the home page."""
    seat = seat_in(request, campaign_id).require_gm()
    edit = campaign_details.CampaignEdit.model_validate(form_body(request.POST))
    campaign_details.edit(seat, edit)
    return HttpResponseClientRedirect(reverse("home"))


@require_POST
def delete(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Puts the campaign in the bin, and goes to the home page."""
    campaign_bin.put_in_the_bin(seat_in(request, campaign_id))
    return HttpResponseClientRedirect(reverse("home"))


@require_POST
def restore(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Takes the campaign out of the bin, and opens it."""
    campaign_bin.restore(seat_in_the_bin(request, campaign=campaign_id))
    return HttpResponseClientRedirect(reverse("campaign", args=[campaign_id]))
