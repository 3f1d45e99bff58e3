"""This endpoint tells an outside tool whose token it holds."""

from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.sessions import signed_in
from core.api.helpers import reply
from core.api.schema import documented
from core.seats import token_of
from rules.core.base import View


class Me(View):
    """This is the caller, with the limits of their token."""

    id: str
    name: str
    bot: bool
    via: str | None = Field(description="This is the name of the bot that is acting for the caller, if one is.")
    campaign: str | None = Field(description="This is the id of the campaign that the token is limited to, if it is.")
    read_only: bool


@documented("get_me", "GET", Me)
@api_view(["GET"])
def me(request: Request) -> Response:
    """Returns who is calling, and what their token allows."""
    user = signed_in(request)
    token = token_of(request)
    assert token
    caller = Me(
        id=user.id,
        name=user.name,
        bot=user.bot,
        via=token.via or None,
        campaign=token.campaign or None,
        read_only=token.read_only,
    )
    return reply(caller)
