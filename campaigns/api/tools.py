"""For outside tools: who is calling, and bots."""

from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.sessions import signed_in
from campaigns.membership import bots
from core.api.helpers import Done, Listing, reply
from core.api.schema import documented
from core.seats import seat_in, token_of
from core.web.bodies import json_body
from rules.core.base import View


class Me(View):
    id: str
    name: str
    bot: bool
    via: str | None = Field(description="The bot that is acting for them.")
    campaign: str | None = Field(description="The one that the token is held to.")
    read_only: bool


@documented("get_me", "GET", Me)
@api_view(["GET"])
def me(request: Request) -> Response:
    user, token = signed_in(request), token_of(request)
    assert token
    scope = {"via": token.via or None, "campaign": token.campaign or None}
    return reply(Me(id=user.id, name=user.name, bot=user.bot, read_only=token.read_only, **scope))


@documented("list_bots", "GET", Listing[bots.BotView])
@documented("make_bot", "POST", bots.MadeBot, bots.NewBot, 201)
@api_view(["GET", "POST"])
def bot_list(request: Request, campaign_id: str) -> Response:
    """The GM makes one, or gives one of that name a new token. It is removed as any member is."""
    seat = seat_in(request, campaign_id)
    if request.method == "POST":
        return reply(bots.make(seat.as_gm(), bots.NewBot.model_validate(json_body(request))), 201)
    return reply(Listing(results=list(bots.bots_in(seat.snapshot, seat.viewer))))


@documented("link_bot", "PUT", Done, bots.Linking)
@api_view(["PUT"])
def link(request: Request, campaign_id: str, user_id: str) -> Response:
    """Lets the bot act for the caller, when it sends this handle as `Acting-For`."""
    bots.link(seat_in(request, campaign_id), user_id, bots.Linking.model_validate(json_body(request)))
    return reply(Done())
