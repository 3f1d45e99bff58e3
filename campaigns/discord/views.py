"""This is the part of the settings page where the GM connects a Discord channel."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.discord import settings as discord
from core.seats import seat_in
from core.web.bodies import form_body


def webhook(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the state of the connection. A POST first disconnects, sets the options or connects, as its fields say."""
    seat = seat_in(request, campaign_id).require_gm()
    if "_off" in request.POST:
        discord.disconnect(seat)
    elif "talk" in request.POST:
        options = discord.Options.model_validate(form_body(request.POST))
        discord.set_options(seat, options)
    elif request.method == "POST":
        new_webhook = discord.NewWebhook.model_validate(form_body(request.POST))
        discord.connect(seat, new_webhook.url)

    context = {"campaign": seat.campaign, "webhook": discord.webhook_view(seat)}
    return render(request, "campaigns/settings.html#state", context)
