"""These are the API's endpoints for push subscriptions, Discord mentions and the GM's nudges."""

from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.discord import mentions
from campaigns.notifications import devices, nudges, push
from core.api.helpers import Done, Listing, reply
from core.api.schema import documented
from core.seats import seat_in
from core.web.bodies import json_body
from core.web.handling import slow
from rules.core.base import View


class PushKey(View):
    """This is the installation's public VAPID key."""

    key: str = Field(description="A browser takes this as its `applicationServerKey`. It is in base64url.")


@documented("list_devices", "GET", Listing[devices.DeviceView])
@documented("add_device", "POST", devices.DeviceView, devices.NewDevice, status=201)
@api_view(["GET", "POST"])
def device_list(request: Request) -> Response:
    """Lists the caller's push subscriptions, or adds one. It ends with this token, and has the token's reach."""
    if request.method == "POST":
        new_device = devices.NewDevice.model_validate(json_body(request))
        return reply(devices.subscribe(request, new_device), status=201)
    return reply(Listing[devices.DeviceView](results=devices.listed(request)))


@documented("remove_device", "DELETE", Done)
@api_view(["DELETE"])
def device(request: Request, device_id: str) -> Response:
    """Ends one of the caller's push subscriptions."""
    devices.remove(request, device_id)
    return reply(Done())


@slow
@documented("test_device", "POST", Done)
@api_view(["POST"])
def test_device(request: Request, device_id: str) -> Response:
    """Sends a test message to one of the caller's devices. It is refused if the push service does not take it."""
    devices.send_test(request, device_id)
    return reply(Done())


@documented("get_push_key", "POST", PushKey)
@api_view(["POST"])
def push_key(request: Request) -> Response:
    """Returns the key that a browser needs to subscribe. The first request makes it, and it never changes."""
    return reply(PushKey(key=push.installation_keys().browser_key))


@documented("get_mention", "GET", mentions.MentionView)
@documented("set_mention", "PUT", mentions.MentionView, mentions.NewMention)
@documented("remove_mention", "DELETE", mentions.MentionView)
@api_view(["GET", "PUT", "DELETE"])
def mention(request: Request, campaign_id: str) -> Response:
    """Reads, sets or ends the caller's mentions in the campaign's Discord channel."""
    seat = seat_in(request, campaign_id)
    if request.method == "PUT":
        mentions.ask(seat, mentions.NewMention.model_validate(json_body(request)))
    elif request.method == "DELETE":
        mentions.stop(seat)
    return reply(mentions.mention_views([seat])[0])


@documented("list_awaited", "GET", Listing[nudges.AwaitedPlayer])
@api_view(["GET"])
def awaited(request: Request, campaign_id: str) -> Response:
    """Tells the GM whom the table is waiting for, and since when."""
    players = nudges.awaited_players(seat_in(request, campaign_id))
    return reply(Listing[nudges.AwaitedPlayer](results=players))


@slow
@documented("nudge", "POST", nudges.Nudge)
@api_view(["POST"])
def nudge(request: Request, campaign_id: str, user_id: str) -> Response:
    """Lets the GM remind a player of what waits for them, once in ten minutes."""
    return reply(nudges.nudge(seat_in(request, campaign_id), user_id))
