"""Changes a member's role, or removes a member."""

from typing import Literal

from accounts.models import OneTimeLink
from campaigns.membership import access, signals
from campaigns.models import Invitation
from core.models import Membership, Role
from core.seats import Seat
from core.storage.writes import Write, run_write
from rules.core.base import Frozen
from rules.core.events import Event
from rules.errors import MissingError, RuleError


class RoleChoice(Frozen):
    """Chooses the role for a member or an invitation."""

    role: Literal["gm", "player", "spectator"] = "player"


def _find_member(change: Write, user_id: str) -> Membership:
    for member in change.snapshot.members:
        if member.user_id == user_id:
            return member
    raise MissingError


def _release_characters(change: Write, member: Membership) -> list[Event]:
    """Leaves the member's characters with no owner, and returns an event for each that is in the party."""
    characters = []
    for collection in ("party", "npcs", "archive"):
        for character in change.snapshot.collection(collection):
            if character.owner == member.user_id:
                characters.append(character)

    # The vault listens for this, and offers the member a copy of each character.
    seat = Seat(member.campaign, member.user, member.role)
    signals.losing_characters.send(Membership, seat=seat, characters=characters)
    change.save_outside_undo({character.id: character.but(owner=None) for character in characters})

    events = []
    for character in characters:
        if not character.npc and not character.archived:
            values = {"character": {"id": character.id, "name": character.name}}
            events.append(Event(code="released", values=values, readers=character.known_to))
    return events


def _change_role(change: Write, member: Membership, new_role: str) -> list[Event]:
    """Gives the member a new role. After a demotion, it closes the ways back to a higher one, and reports them."""
    if member.user.bot:
        raise RuleError("bot_stays_a_bot")
    old_role = member.role
    Membership.objects.filter(id=member.id).update(role=new_role)
    higher_roles = access.roles_above(new_role)
    if old_role not in higher_roles:
        return []
    # Someone who is demoted could otherwise join again, under another name, in the role that they had.
    name = change.snapshot.names[member.user_id]
    events = access.replace_invitations(member.campaign, higher_roles, name)
    if old_role == Role.GM:
        events += access.end_what_a_gm_made(member.campaign, member.user_id, name)
    return events


def _remove_member(change: Write, member: Membership) -> list[Event]:
    """Takes the member out of the campaign. It closes the ways back in that they should not have, and reports them."""
    Membership.objects.filter(id=member.id).delete()
    OneTimeLink.objects.filter(user=member.user, campaign=member.campaign_id).delete()
    if member.user.bot:
        member.user.tokens.all().delete()
        return []
    name = change.snapshot.names[member.user_id]
    removed_by_someone_else = member.user_id != change.seat.user.id
    if removed_by_someone_else:
        return access.close_all(member, name)
    # Someone who leaves of their own accord is welcome back, but not to the secrets that a GM reads.
    if member.role != Role.GM:
        return []
    events = access.replace_invitations(member.campaign, [Role.GM], name)
    events += access.end_what_a_gm_made(member.campaign, member.user_id, name)
    return events


def change_member(seat: Seat, user_id: str, role: str | None) -> list[Invitation]:
    """Changes a member's role or, if `role` is None, removes them. Anyone may leave, but only a GM may do the rest.

    Returns the invitations that replace those that the member could know. That member is never shown them.
    Raises RuleError if the campaign would be left with no GM.
    """
    is_about_self = user_id == seat.user.id
    new_invitations: list[Invitation] = []

    def work(change: Write) -> None:
        is_leaving = is_about_self and not role
        if not is_leaving:
            change.seat.require_gm()  # This refuses anyone but a GM.
        campaign = change.seat.campaign
        member = _find_member(change, user_id)
        old_codes = list(campaign.invitations.values_list("code", flat=True))

        events = []
        # Only players and GMs own characters.
        if role in (None, Role.SPECTATOR):
            events += _release_characters(change, member)
        if role:
            events += _change_role(change, member, role)
        else:
            events += _remove_member(change, member)
        if not campaign.memberships.filter(role=Role.GM).exists():
            raise RuleError("last_gm")
        change.report(events)
        if not is_about_self:
            new_invitations.extend(campaign.invitations.exclude(code__in=old_codes))

    run_write(seat, work)
    return new_invitations
