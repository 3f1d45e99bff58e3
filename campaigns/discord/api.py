"""This is the API's endpoint for a campaign's Discord channel."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.discord import settings as discord
from core.api.helpers import reply
from core.api.schema import documented
from core.seats import seat_in
from core.web.bodies import json_body


@documented("get_webhook", "GET", discord.WebhookView)
@documented("set_webhook", "PUT", discord.WebhookView, discord.NewWebhook)
@documented("set_webhook_options", "PATCH", discord.WebhookView, discord.Options)
@documented("remove_webhook", "DELETE", discord.WebhookView)
@api_view(["GET", "PUT", "PATCH", "DELETE"])
def webhook(request: Request, campaign_id: str) -> Response:
    """Lets the GM read, set or remove the Discord channel that public rolls and turns are posted to."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "PUT":
        new_webhook = discord.NewWebhook.model_validate(json_body(request))
        discord.connect(seat, new_webhook.url, new_webhook.talk)
    elif request.method == "PATCH":
        options = discord.Options.model_validate(json_body(request))
        discord.set_options(seat, options)
    elif request.method == "DELETE":
        discord.disconnect(seat)
    return reply(discord.webhook_view(seat))
