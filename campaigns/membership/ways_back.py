"""Lets a GM give guests, who have no password, a link that signs them in again for this campaign."""

from dataclasses import dataclass

from accounts import links
from accounts.models import User
from core.seats import Seat
from core.storage.snapshot import Snapshot
from core.storage.writes import Write, run_write
from rules.core.events import Event
from rules.errors import MissingError, RuleError


@dataclass(frozen=True)
class WayBack:
    """This one-time link signs a guest in for one campaign."""

    user_id: str
    name: str
    path: str


def guests_of(snapshot: Snapshot, gm: User) -> list[User]:
    """Returns the members for whom this GM can make a link."""
    guests = []
    for member in snapshot.members:
        if member.user.relies_on_link and member.user.is_active and member.user_id != gm.id:
            guests.append(member.user)
    return guests


def _issue(change: Write, guests: list[User]) -> list[WayBack]:
    """Makes each guest a link, in place of any that they have not used. The log tells everyone."""
    ways_back = []
    events = []
    for guest in guests:
        name = change.snapshot.names[guest.id]
        path = links.issue_campaign_link(guest, change.seat.campaign.id, change.seat.user)
        ways_back.append(WayBack(guest.id, name, path))
        events.append(Event(code="way_back_made", values={"player": name}))
    change.report(events)
    return ways_back


def for_one_guest(seat: Seat, user_id: str) -> WayBack:
    """Makes a member's link. Raises RuleError if they are not a guest without a password, or are shut out."""
    # The link leaves the write in this list, because what `work` returns could be stored and a secret must not be.
    ways_back: list[WayBack] = []

    def work(change: Write) -> None:
        change.seat.require_gm()
        users = {member.user_id: member.user for member in change.snapshot.members}
        if user_id not in users:
            raise MissingError
        guest = users[user_id]
        if not guest.relies_on_link:
            raise RuleError("no_way_back")
        if not guest.is_active:
            raise RuleError("is_shut_out", name=guest.name)
        ways_back.extend(_issue(change, [guest]))

    run_write(seat, work)
    return ways_back[0]


def for_every_guest(seat: Seat) -> list[WayBack]:
    """Makes a link for each of the campaign's guests."""
    ways_back: list[WayBack] = []

    def work(change: Write) -> None:
        gm = change.seat.require_gm().user
        ways_back.extend(_issue(change, guests_of(change.snapshot, gm)))

    run_write(seat, work)
    return ways_back
