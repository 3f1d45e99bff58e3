"""Lets a bot call the API for a player who has linked themselves to it."""

import re

from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from accounts.authentication import BearerToken
from accounts.models import ApiToken, User
from campaigns.models import BotLink
from core.models import Role
from rules.errors import ForbiddenError

ACTING_FOR_HEADER = "HTTP_ACTING_FOR"
PLAY_PATH = re.compile(r"/(commands|rolls|odds|preview|undo)/$")


def _linked_player(bot: User, campaign_id: str, handle: str) -> User:
    """Returns the player whom the bot knows by this handle. Raises ForbiddenError if there is none."""
    links = BotLink.objects.filter(bot__user=bot, bot__campaign=campaign_id, handle=handle)
    links = links.filter(player__role=Role.PLAYER, player__user__is_active=True)
    link = links.select_related("player__user").first()
    if link is None:
        raise ForbiddenError("not_linked")
    return link.player.user


def _is_open_to_bots(request: Request) -> bool:
    if request.method in SAFE_METHODS:
        # A stream of events would stay open after the player had ended the link.
        return not request.path.endswith("/events/")
    # A bot may play for a player, but may not change their seat or their pages.
    return PLAY_PATH.search(request.path) is not None


class BearerOrBot(BearerToken):
    """Authenticates a bearer token. With an `Acting-For` header, the request becomes the linked player's."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        user_and_token = super().authenticate(request)
        if user_and_token is None or ACTING_FOR_HEADER not in request.META:
            return user_and_token
        bot, token = user_and_token
        player = _linked_player(bot, token.campaign, request.META[ACTING_FOR_HEADER])
        if not _is_open_to_bots(request):
            raise ForbiddenError("not_for_bots")
        token.via = bot.name
        return player, token
