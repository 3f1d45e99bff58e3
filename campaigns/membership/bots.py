"""Manages a campaign's bots. A bot sits as a spectator, and acts for the players who link themselves to it."""

from typing import Annotated

from django.contrib.auth.hashers import make_password
from pydantic import Field, StringConstraints

from accounts import tokens
from accounts.keys import new_id
from accounts.models import LONGEST_NAME, User
from campaigns.models import BotLink
from core.models import Membership, Role
from core.seats import Seat
from core.storage.snapshot import Snapshot
from core.storage.writes import Write, run_write
from rules.characters import Viewer
from rules.core.base import Frozen, Label, View
from rules.core.events import Event
from rules.errors import MissingError, RuleError

MOST_BOTS = 10

Handle = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[!-~]{1,80}$")]
"""A bot knows a player by their handle. It is printable ASCII, because it is sent in an HTTP header."""


class NewBot(Frozen):
    """Asks for a bot with this name."""

    name: Annotated[Label, Field(max_length=LONGEST_NAME)]


class Linking(Frozen):
    """Links the calling player to a bot, or ends that link."""

    handle: Handle | None = Field(
        None, description="The bot sends this ASCII text as `Acting-For`. Null ends the link."
    )


class BotView(View):
    """Shows a bot, and the players who are linked to it."""

    id: str
    name: str
    links: tuple[tuple[str, str], ...] = Field(
        description="Each link is a player's id and handle. The GM and the bot see all, and a player sees their own."
    )


class MadeBot(View):
    """Shows a bot with the token that it has just been given."""

    id: str
    name: str
    token: str = Field(description="The token is shown only this once.")


def bots_in(snapshot: Snapshot, viewer: Viewer) -> tuple[BotView, ...]:
    """Returns the campaign's bots, each with the links that the viewer may see."""
    bots = [member for member in snapshot.members if member.user.bot]
    all_links = BotLink.objects.filter(bot__in=bots).order_by("id").values_list("bot", "player__user", "handle")
    views = []
    for bot in bots:
        sees_all_links = viewer.gm or viewer.id == bot.user_id
        visible_links = []
        for bot_membership_id, player_id, handle in all_links:
            if bot_membership_id == bot.id and (sees_all_links or viewer.id == player_id):
                visible_links.append((player_id, handle))
        views.append(BotView(id=bot.user_id, name=bot.user.name, links=tuple(visible_links)))
    return tuple(views)


def _find_or_add_bot(change: Write, name: str) -> User:
    """Returns the campaign's bot of this name, which is added if need be. Raises RuleError if there are too many."""
    bots = {member.user.name: member.user for member in change.snapshot.members if member.user.bot}
    if name in bots:
        return bots[name]
    if len(bots) >= MOST_BOTS:
        raise RuleError("too_many_bots", most=MOST_BOTS)
    bot = User.objects.create(
        username=f"bot-{new_id()}", name=name, bot=True, hosts=False, password=make_password(None)
    )
    Membership.objects.create(campaign=change.seat.campaign, user=bot, role=Role.SPECTATOR)
    change.report([Event(code="bot_added", values={"name": name})])
    return bot


def make(seat: Seat, new_bot: NewBot) -> MadeBot:
    """Adds a bot to the GM's campaign, and returns it with its token.

    If a bot of that name exists, its token is replaced. That also makes it safe to send the request again.
    """
    # The result leaves the write in this list, because what `work` returns could be stored and a token must not be.
    results: list[MadeBot] = []

    def work(change: Write) -> None:
        campaign = change.seat.require_gm().campaign
        bot = _find_or_add_bot(change, new_bot.name)
        bot.tokens.all().delete()
        secret = tokens.issue(bot, bot.name, campaign=campaign.id)
        bot.tokens.update(made_by=seat.user.id)
        results.append(MadeBot(id=bot.id, name=bot.name, token=secret))

    run_write(seat, work)
    return results[0]


def link(seat: Seat, bot_id: str, linking: Linking) -> None:
    """Links the seat's user to a bot, or ends their link. Only a player can be linked, and only by themselves."""

    def work(change: Write) -> None:
        members = {member.user_id: member for member in change.snapshot.members}
        player = members[seat.user.id]
        bot = members.get(bot_id)
        if bot is None or not bot.user.bot:
            raise MissingError
        BotLink.objects.filter(bot=bot, player=player).delete()
        if linking.handle is None:
            return
        if change.seat.require_player().role != Role.PLAYER:
            raise RuleError("only_players_link")
        if BotLink.objects.filter(bot=bot, handle=linking.handle).exists():
            raise RuleError("handle_taken", field="handle")
        BotLink.objects.create(bot=bot, player=player, handle=linking.handle)

    run_write(seat, work)
