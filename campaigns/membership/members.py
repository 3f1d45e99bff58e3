"""Starting a campaign, and who sits at it."""

import json
from functools import partial
from typing import Any, Literal

from django.db import transaction
from pydantic import Field

from accounts import links
from accounts.limits import WRONG_INVITATIONS
from accounts.models import OneTimeLink, User
from campaigns.journal import writing
from campaigns.membership import access, signals
from campaigns.models import Invitation
from core.models import Campaign, Membership, Role
from core.seats import Seat
from core.storage import commands, formats, quotas
from core.storage.writes import Retry, Write, write
from core.web.language import current_language
from rules.core.base import Frozen, Key, Label
from rules.core.events import Event
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.stage.demo import open_on
from rules.core.text import say
from rules.errors import ForbiddenError, InvalidError, MissingError, RuleError
from rules.registry import GAMES
from rules.travel.demo import set_out

JOINED = {"gm": "joined_as_gm", "player": "joined_as_player", "spectator": "joined_as_spectator"}


class NewCampaign(Frozen):
    name: Label | None = Field(None, description="Required, except for a demo.")
    system: Key
    demo: bool = Field(False, description="Comes with characters and a fight that is ready to play.")
    opening: bool = Field(False, description="The demo opens on a scene, and Alpha's has a journey to its fight.")


class Renaming(Frozen):
    name: Label


class CampaignEdit(Frozen):
    name: Label | None = None
    archived: bool | None = Field(None, description="Folds it away on everyone's home page. It can still be played.")


class RoleChoice(Frozen):
    role: Literal["gm", "player", "spectator"] = "player"


def _set_up_demo(current: Write, opening: bool) -> None:
    game = current.snapshot.game
    scene = game.demo_scene()
    writing.add_demo_pages(current.seat, game.demo_pages())
    notes = writing.add_demo_page(current.seat, scene["notes"])
    route = game.demo_route() if opening else None
    route_pages = [writing.add_demo_page(current.seat, route[name]).id for name in ("notes", "table")] if route else []

    def set_up(play: Play) -> None:
        if opening:
            game.set_up_opening(play)
        else:
            game.set_up_demo(play)
        open_on(play, scene, notes.id, opening)
        if route:
            set_out(play, route, *route_pages)
        for ware in game.catalogue.starter() if game.catalogue else ():
            key = play.dice.new_id()
            play.others[key] = ware.but(id=key)

    commands.run_in_write(current, set_up)
    # Undo stops here: there is nothing before it to go back to.
    current.close_to_undo()


def check_may_host(user: User) -> None:
    if not user.may_host:
        raise ForbiddenError("guest_cannot_host")


def made_before(user: User, retry: Retry | None) -> Campaign | None:
    """The campaign that this very request has already made, if its answer was lost."""
    return Campaign.objects.filter(key=retry.sent_by(user.id), memberships__user=user).first() if retry else None


def claim_request(user: User, retry: Retry | None) -> str:
    """The key for a new campaign. Until the transaction ends, another copy of the request waits here."""
    User.objects.select_for_update(no_key=True).get(id=user.id)
    if retry is None:
        return ""
    key = retry.sent_by(user.id)
    Campaign.objects.filter(key=key).exclude(memberships__user=user).update(key="")
    return key


@transaction.atomic
def start_campaign(user: User, wanted: NewCampaign, retry: Retry | None = None) -> Campaign:
    check_may_host(user)
    key = claim_request(user, retry)
    if earlier := made_before(user, retry):
        return earlier
    quotas.check_person(user)
    game = pick(GAMES, wanted.system, "system")
    if not (wanted.name or wanted.demo):
        raise InvalidError("missing", field="name")
    name = wanted.name or say(game.words["demo"], current_language())
    opening = {"house_rules": json.dumps(game.opening_rules), "house_format": formats.current()}
    campaign = Campaign.objects.create(name=name, system=game.id, key=key, **opening)
    Membership.objects.create(campaign=campaign, user=user, role=Role.GM)
    if wanted.demo:
        campaign.revision = write(Seat(campaign, user, Role.GM), partial(_set_up_demo, opening=wanted.opening)).revision
    return campaign


def rename(seat: Seat, name: str) -> None:
    edit(seat, CampaignEdit.model_construct(name=name))


def edit(seat: Seat, wanted: CampaignEdit) -> None:
    def work(current: Write) -> None:
        Campaign.objects.filter(id=current.seat.as_gm().campaign.id).update(**wanted.model_dump(exclude_none=True))

    write(seat, work)


def invite(seat: Seat, role: str, retry: Retry | None = None) -> Invitation:
    def work(current: Write) -> dict[str, Any]:
        return {"code": Invitation.objects.create(campaign=current.seat.as_gm().campaign, role=role).code}

    return Invitation(campaign=seat.campaign, role=role, code=write(seat.as_gm(), work, retry).result["code"])


def revoke(seat: Seat, code: str) -> None:
    if not Invitation.objects.filter(campaign=seat.as_gm().campaign, code=code).delete()[0]:
        raise MissingError


def find_invitation(code: str, address: str) -> Invitation:
    WRONG_INVITATIONS.check(address)
    invitation = Invitation.objects.select_related("campaign").filter(code=code, campaign__binned=None).first()
    if invitation is None:
        WRONG_INVITATIONS.count(address)
        raise MissingError
    return invitation


@transaction.atomic
def accept(user: User, invitation: Invitation) -> Membership:
    """A member keeps the role they have, so a GM who tries the players' link is not demoted by it."""
    campaign = invitation.campaign
    member, is_new = Membership.objects.get_or_create(campaign=campaign, user=user, defaults={"role": invitation.role})

    def work(current: Write) -> None:
        # It may have been replaced while this request waited for the lock.
        if not campaign.invitations.filter(code=invitation.code).exists():
            raise MissingError
        current.report([Event(code=JOINED[member.role], values={"player": current.snapshot.names[user.id]})])

    if is_new:
        write(Seat(campaign, user, member.role), work)
    return member


def _member(current: Write, user_id: str) -> Membership:
    for member in current.snapshot.members:
        if member.user_id == user_id:
            return member
    raise MissingError


def _release_characters(current: Write, member: Membership) -> list[Event]:
    snapshot = current.snapshot
    characters = [
        character for collection in ("party", "npcs", "archive") for character in snapshot.collection(collection)
    ]
    theirs = [character for character in characters if character.owner == member.user_id]
    signals.losing_characters.send(Membership, seat=Seat(member.campaign, member.user, member.role), characters=theirs)
    current.save_for_good({character.id: character.but(owner=None) for character in theirs})
    return [
        Event(
            code="released",
            values={"character": {"id": character.id, "name": character.name}},
            readers=character.known_to,
        )
        for character in theirs
        if not (character.npc or character.archived)
    ]


def way_back_in(seat: Seat, user_id: str) -> str:
    """Returns the path of a one-time link that signs a guest in for this campaign. The table is told of it."""
    paths = []

    def work(current: Write) -> None:
        campaign = current.seat.as_gm().campaign
        guest = _member(current, user_id).user
        if not guest.relies_on_link:
            raise RuleError("no_way_back")
        if not guest.is_active:
            raise RuleError("is_shut_out", name=guest.name)
        paths.append(links.to_one_campaign(guest, campaign.id, seat.user))
        current.report([Event(code="way_back_made", values={"player": current.snapshot.names[user_id]})])

    write(seat, work)
    return paths[0]


def _change_role(current: Write, member: Membership, role: str) -> list[Event]:
    if member.user.bot:
        raise RuleError("bot_stays_a_bot")
    Membership.objects.filter(id=member.id).update(role=role)
    if member.role not in access.roles_above(role):
        return []
    # Someone who is demoted could otherwise join again, under another name, in the role that they had.
    name = current.snapshot.names[member.user_id]
    events = access.replace_invitations(member.campaign, access.roles_above(role), name)
    if member.role == Role.GM:
        events += access.end_what_a_gm_made(member.campaign, member.user_id, name)
    return events


def _remove(current: Write, member: Membership) -> list[Event]:
    Membership.objects.filter(id=member.id).delete()
    OneTimeLink.objects.filter(user=member.user, campaign=member.campaign_id).delete()
    if member.user.bot:
        member.user.tokens.all().delete()
        return []
    name = current.snapshot.names[member.user_id]
    if member.user_id != current.seat.user.id:
        return access.close_all(member, name)
    # Someone who leaves of their own accord is welcome back, but not to the secrets that a GM reads.
    if member.role == Role.GM:
        events = access.replace_invitations(member.campaign, [Role.GM], name)
        return events + access.end_what_a_gm_made(member.campaign, member.user_id, name)
    return []


def change_member(seat: Seat, user_id: str, role: str | None) -> list[Invitation]:
    """Changes a member's role or, with no role, removes them. Anyone may leave; the rest is the GM's.

    Returns the invitations that have taken the place of those that the member could know, if the caller may see them.
    """
    replacements: list[Invitation] = []

    def work(current: Write) -> None:
        if role or user_id != seat.user.id:
            current.seat.as_gm()
        campaign = current.seat.campaign
        member = _member(current, user_id)
        old_codes = list(campaign.invitations.values_list("code", flat=True))

        events = []
        # Only players and GMs own characters.
        if role in (None, Role.SPECTATOR):
            events += _release_characters(current, member)
        if role:
            events += _change_role(current, member, role)
        else:
            events += _remove(current, member)
        if not campaign.memberships.filter(role=Role.GM).exists():
            raise RuleError("last_gm")
        current.report(events)
        if user_id != seat.user.id:
            replacements.extend(campaign.invitations.exclude(code__in=old_codes))

    write(seat, work)
    return replacements
