"""Makes, revokes and accepts the invitations by which people join a campaign."""

from django.db import transaction

from accounts.limits import WRONG_INVITATIONS
from accounts.models import User
from campaigns.models import Invitation
from core.models import Membership
from core.seats import Seat
from core.storage.writes import Retry, Write, run_write
from rules.core.events import Event
from rules.errors import MissingError

JOINED_EVENT_CODES = {"gm": "joined_as_gm", "player": "joined_as_player", "spectator": "joined_as_spectator"}


def invite(seat: Seat, role: str, retry: Retry | None = None) -> Invitation:
    """Makes an invitation to the GM's campaign. A request that is sent again gets the same code."""

    def work(change: Write) -> dict[str, str]:
        invitation = Invitation.objects.create(campaign=change.seat.require_gm().campaign, role=role)
        return {"code": invitation.code}

    receipt = run_write(seat.require_gm(), work, retry)
    # `work` does not run for a repeated request, so the answer is built from the stored result.
    return Invitation(campaign=seat.campaign, role=role, code=receipt.result["code"])


def revoke(seat: Seat, code: str) -> None:
    """Deletes an invitation to the GM's campaign. Raises MissingError if it has none with this code."""
    deleted_count, _ = Invitation.objects.filter(campaign=seat.require_gm().campaign, code=code).delete()
    if not deleted_count:
        raise MissingError


def find_invitation(code: str, address: str) -> Invitation:
    """Returns the invitation with this code, or raises MissingError.

    Wrong codes are counted for the visitor's IP `address`. After too many, even a right one raises BusyError.
    """
    WRONG_INVITATIONS.check(address)
    invitation = Invitation.objects.select_related("campaign").filter(code=code, campaign__binned=None).first()
    if invitation is None:
        WRONG_INVITATIONS.count(address)
        raise MissingError
    return invitation


@transaction.atomic
def accept(user: User, invitation: Invitation) -> Membership:
    """Adds the user to the invitation's campaign, and returns their membership.

    Someone who is already a member keeps their role, so a GM who tries the players' link is not demoted by it.
    """
    campaign = invitation.campaign
    member, is_new = Membership.objects.get_or_create(campaign=campaign, user=user, defaults={"role": invitation.role})
    if not is_new:
        return member

    def work(change: Write) -> None:
        # The invitation may have been replaced while this request waited for the lock.
        if not campaign.invitations.filter(code=invitation.code).exists():
            raise MissingError
        name = change.snapshot.names[user.id]
        change.report([Event(code=JOINED_EVENT_CODES[member.role], values={"player": name})])

    run_write(Seat(campaign, user, member.role), work)
    return member
