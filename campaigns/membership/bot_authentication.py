"""How the API knows that a bot is acting for a player."""

import re

from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from accounts.authentication import BearerToken
from accounts.models import ApiToken, User
from campaigns.models import BotLink
from core.models import Role
from rules.errors import ForbiddenError

HEADER = "Acting-For"
PLAY = re.compile(r"/(commands|rolls|odds|preview|undo)/$")


class BearerOrBot(BearerToken):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        found = super().authenticate(request)
        if found is None or HEADER not in request.headers:
            return found
        bot, token = found
        links = BotLink.objects.filter(bot__user=bot, bot__campaign=token.campaign, handle=request.headers[HEADER])
        link = (
            links.filter(player__role=Role.PLAYER, player__user__is_active=True).select_related("player__user").first()
        )
        if link is None:
            raise ForbiddenError("not_linked")
        # A stream would outlast the link, and the player's seat and pages are not the bot's to change.
        may_send = (
            not request.path.endswith("/events/") if request.method in SAFE_METHODS else PLAY.search(request.path)
        )
        if not may_send:
            raise ForbiddenError("not_for_bots")
        token.via = bot.name
        return link.player.user, token
