"""Limits how often something may be done.

Every count is kept in Django's cache, which is in the memory of the process, so counting writes nothing to the
database. Where there can be several workers, `accounts.limit_sharing` passes each one's counts to the others.
Wrong passwords at sign-in are not counted here, because django-axes does that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network
from math import ceil
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from rules.errors import BusyError

HOME_PREFIX_BITS = 64
MINUTE = 60
HOUR = 60 * MINUTE
SECONDS_BY_UNIT = {"s": 1, "m": MINUTE, "h": HOUR, "d": 24 * HOUR}


class Counter(NamedTuple):
    """Names one count in the cache. The count ends `seconds` after it was first added to."""

    key: str
    seconds: int

    def add(self, times: int) -> int:
        """Adds to the count, and returns its new value."""
        is_new = cache.add(self.key, times, timeout=self.seconds)
        if is_new:
            return times
        try:
            return cache.incr(self.key, times)
        except ValueError:
            # The count ended between the two calls.
            return times


observers: list[Callable[[Counter], None]] = []
"""Each of these is called whenever this process counts something."""


@dataclass(frozen=True)
class Limit:
    """Allows something `most` times in a period of `seconds`, which starts with the first of them.

    Each `who`, such as a user's id or an IP address, is counted separately.
    """

    name: str
    most: int
    seconds: int

    def check(self, who: str) -> None:
        """Raises BusyError if one more time would be too many. It counts nothing."""
        if cache.get(self._counter(who).key, 0) >= self.most:
            raise self._refusal()

    def count(self, who: str) -> None:
        """Counts one more time, and raises BusyError if that is too many."""
        counter = self._counter(who)
        total = counter.add(1)
        for observer in observers:
            observer(counter)
        if total > self.most:
            raise self._refusal()

    def _counter(self, who: str) -> Counter:
        return Counter(f"{self.name}-{who}", self.seconds)

    def _refusal(self) -> BusyError:
        return BusyError("too_often", minutes=ceil(self.seconds / MINUTE))


CHAT = Limit("chat", most=60, seconds=MINUTE)
TYPING = Limit("typing", most=120, seconds=MINUTE)
PINGS = Limit("pings", most=60, seconds=MINUTE)
NEW_ACCOUNTS = Limit("accounts", most=40, seconds=HOUR)
WRONG_INVITATIONS = Limit("invitations", most=20, seconds=10 * MINUTE)
PASSWORD_CONFIRMATIONS = Limit("passwords", most=10, seconds=15 * MINUTE)
"""This counts the tries of someone who is signed in, and must give their password to delete their account."""


def request_limit() -> Limit | None:
    """Returns the limit on each token's API requests and on each person's writes from pages, or None if it is off."""
    if settings.API_RATE == "off":
        return None
    # The setting reads like "1200/min". The unit's first letter is enough to tell which it is.
    most, unit = settings.API_RATE.split("/")
    return Limit("requests", most=int(most), seconds=SECONDS_BY_UNIT[unit[0]])


def address_of(request: HttpRequest) -> str:
    """Returns the visitor's IP address. Behind a trusted proxy, the server has already put the real one here.

    A home on IPv6 has a whole network of addresses to pick from, so they all count as the first of them.
    """
    address = str(request.META.get("REMOTE_ADDR") or "")
    try:
        ipv6_address = IPv6Address(address)
    except ValueError:
        return address
    if ipv6_address.ipv4_mapped:
        return str(ipv6_address.ipv4_mapped)
    return str(IPv6Network((int(ipv6_address), HOME_PREFIX_BITS), strict=False).network_address)
