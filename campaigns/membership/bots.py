"""Bots. One sits at its table as a spectator, and acts for the players who link themselves to it."""

from typing import Annotated

from django.contrib.auth.hashers import make_password
from pydantic import Field, StringConstraints

from accounts import tokens
from accounts.keys import new_id
from accounts.models import User
from campaigns.models import BotLink
from core.models import Membership, Role
from core.seats import Seat
from core.storage.snapshot import Snapshot
from core.storage.writes import Write, write
from rules.characters import Viewer
from rules.core.base import Frozen, Label, View
from rules.core.events import Event
from rules.errors import MissingError, RuleError

MOST_BOTS = 10


class NewBot(Frozen):
    name: Annotated[Label, Field(max_length=40)]


class Linking(Frozen):
    handle: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[!-~]{1,80}$")] | None = Field(
        None, description="What the bot sends as `Acting-For`, in ASCII. Null ends the link."
    )


class BotView(View):
    id: str
    name: str
    links: tuple[tuple[str, str], ...] = Field(description="A player's id and handle: all for the GM and the bot.")


class MadeBot(View):
    id: str
    name: str
    token: str = Field(description="It is shown only now.")


def bots_in(snapshot: Snapshot, viewer: Viewer) -> tuple[BotView, ...]:
    bots = [each for each in snapshot.members if each.user.bot]
    links = BotLink.objects.filter(bot__in=bots).order_by("id").values_list("bot", "player__user", "handle")
    return tuple(
        BotView(
            id=bot.user_id,
            name=bot.user.name,
            links=tuple(
                (player, handle)
                for linked, player, handle in links
                if linked == bot.id and (viewer.gm or viewer.id in (bot.user_id, player))
            ),
        )
        for bot in bots
    )


def make(seat: Seat, wanted: NewBot) -> MadeBot:
    """For a name that is there already, it replaces the token, which is also what a retry needs."""
    made = []

    def work(current: Write) -> None:
        campaign = current.seat.as_gm().campaign
        bots = {each.user.name: each.user for each in current.snapshot.members if each.user.bot}
        if wanted.name not in bots:
            if len(bots) >= MOST_BOTS:
                raise RuleError("too_many_bots", most=MOST_BOTS)
            fields = {"bot": True, "hosts": False, "password": make_password(None)}
            bots[wanted.name] = User.objects.create(username=f"bot-{new_id()}", name=wanted.name, **fields)
            Membership.objects.create(campaign=campaign, user=bots[wanted.name], role=Role.SPECTATOR)
            current.report([Event(code="bot_added", values={"name": wanted.name})])
        bot = bots[wanted.name]
        bot.tokens.all().delete()
        token = tokens.issue(bot, bot.name, campaign=campaign.id)
        bot.tokens.update(made_by=seat.user.id)
        made.append(MadeBot(id=bot.id, name=bot.name, token=token))

    write(seat, work)
    return made[0]


def link(seat: Seat, bot_id: str, wanted: Linking) -> None:
    """Only players link, and only themselves."""

    def work(current: Write) -> None:
        members = {each.user_id: each for each in current.snapshot.members}
        bot, player = members.get(bot_id), members[seat.user.id]
        if bot is None or not bot.user.bot:
            raise MissingError
        BotLink.objects.filter(bot=bot, player=player).delete()
        if wanted.handle is None:
            return
        if current.seat.as_player().role != Role.PLAYER:
            raise RuleError("only_players_link")
        if BotLink.objects.filter(bot=bot, handle=wanted.handle).exists():
            raise RuleError("handle_taken", field="handle")
        BotLink.objects.create(bot=bot, player=player, handle=wanted.handle)

    write(seat, work)
