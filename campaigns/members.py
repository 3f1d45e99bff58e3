"""Starting a campaign, and who sits at it."""

from typing import Literal

from django.db import transaction
from pydantic import Field

from accounts.limits import WRONG_INVITATIONS
from accounts.models import User
from campaigns import commands
from campaigns.journal import writing
from campaigns.language import current_language
from campaigns.models import Campaign, Invitation, Membership, Role
from campaigns.seats import Seat
from campaigns.writes import Write, lock, write
from rules.base import Frozen, Key, Label
from rules.errors import ForbiddenError, InvalidError, MissingError, RuleError
from rules.registry import GAMES
from rules.ruleset import pick
from rules.text import say


class NewCampaign(Frozen):
    name: Label | None = Field(None, description="Required, except for a demo.")
    system: Key
    demo: bool = Field(False, description="Comes with characters and a fight that is ready to play.")


class Renaming(Frozen):
    name: Label


class RoleChoice(Frozen):
    role: Literal["gm", "player", "spectator"] = "player"


def _set_up_demo(current: Write) -> None:
    commands.improvise(current, current.snapshot.game.set_up_demo)
    writing.add_demo_pages(current.seat, current.snapshot.game.demo_pages())
    # Undo stops here: there is nothing before it to go back to.
    current.entry.stamps, current.entry.before, current.entry.live = {}, b"", False


@transaction.atomic
def start_campaign(user: User, wanted: NewCampaign) -> Campaign:
    if not user.may_host:
        raise ForbiddenError("guest_cannot_host")
    game = pick(GAMES, wanted.system, "system")
    if not (wanted.name or wanted.demo):
        raise InvalidError("missing", field="name")
    campaign = Campaign.objects.create(name=wanted.name or say(game.words["demo"], current_language()), system=game.id)
    Membership.objects.create(campaign=campaign, user=user, role=Role.GM)
    if wanted.demo:
        campaign.revision = write(Seat(campaign, user, Role.GM), _set_up_demo).revision
    return campaign


def rename(seat: Seat, name: str) -> None:
    def work(current: Write) -> None:
        Campaign.objects.filter(id=current.seat.as_gm().campaign.id).update(name=name)

    write(seat, work)


def invite(seat: Seat, role: str) -> Invitation:
    return Invitation.objects.create(campaign=seat.as_gm().campaign, role=role)


def revoke(seat: Seat, code: str) -> None:
    if not Invitation.objects.filter(campaign=seat.as_gm().campaign, code=code).delete()[0]:
        raise MissingError


def find_invitation(code: str, address: str) -> Invitation:
    WRONG_INVITATIONS.check(address)
    invitation = Invitation.objects.select_related("campaign").filter(code=code).first()
    if invitation is None:
        WRONG_INVITATIONS.count(address)
        raise MissingError
    return invitation


@transaction.atomic
def accept(user: User, invitation: Invitation) -> Membership:
    """A member keeps the role they have, so a GM who tries the players' link is not demoted by it."""
    lock(invitation.campaign_id)
    defaults = {"role": invitation.role}
    return Membership.objects.get_or_create(campaign=invitation.campaign, user=user, defaults=defaults)[0]


def change_member(seat: Seat, user_id: str, role: str | None) -> None:
    """With no role, removes them. Anyone may leave; the rest is the GM's. Their characters stay."""

    def work(current: Write) -> None:
        if role or user_id != seat.user.id:
            current.seat.as_gm()
        memberships = seat.campaign.memberships
        member = memberships.filter(user=user_id)
        if not (member.update(role=role) if role else member.delete()[0]):
            raise MissingError
        if not memberships.filter(role=Role.GM).exists():
            raise RuleError("last_gm")

    write(seat, work)
