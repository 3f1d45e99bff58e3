"""Notes at which address each guest signed in, to tell who is left behind when the server's address changes.

A browser keeps its sign-in for one address only, and a guest has no password with which to sign in at the next.
"""

from collections.abc import Collection
from urllib.parse import urlsplit

from django.http import HttpRequest

from accounts import addresses
from accounts.models import Arrival, User


def note(request: HttpRequest, guest: User, campaign_id: str = "") -> None:
    """Notes that the guest has signed in at the request's address, for one campaign or for their whole account."""
    address = addresses.origin_of(request)
    Arrival.objects.update_or_create(user=guest, campaign=campaign_id, defaults={"address": address})


def _still_works(request: HttpRequest, address: str) -> bool:
    if address in (addresses.public_url(), addresses.url_on_network(), addresses.origin_of(request)):
        return True
    return addresses.is_loopback(urlsplit(address).hostname or "")


def left_behind(request: HttpRequest, guest_ids: Collection[str], campaign_id: str) -> set[str]:
    """Returns the ids of those guests who could reach the campaign only at an address that the server no longer has."""
    seen = set()
    still_in = set()
    for arrival in Arrival.objects.filter(user__in=guest_ids, campaign__in=["", campaign_id]):
        seen.add(arrival.user_id)
        if _still_works(request, arrival.address):
            still_in.add(arrival.user_id)
    return seen - still_in
