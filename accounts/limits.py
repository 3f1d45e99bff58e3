"""How often something may be done. Each process counts for itself, so that counting never waits for the database."""

import time
from dataclasses import dataclass

from django.core.cache import cache
from django.http import HttpRequest

from rules.errors import BusyError


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    minutes: int

    def _key(self, who: str) -> str:
        return f"{self.name}-{who}-{time.time() // (60 * self.minutes):.0f}"

    def check(self, who: str) -> None:
        if cache.get(self._key(who), 0) >= self.most:
            raise BusyError("too_often", minutes=self.minutes)

    def count(self, who: str) -> None:
        self.check(who)
        key = self._key(who)
        if not cache.add(key, 1, 60 * self.minutes):
            cache.incr(key)


CHAT = Limit("chat", 60, 1)
TYPING = Limit("typing", 120, 1)
PINGS = Limit("pings", 60, 1)
NEW_ACCOUNTS = Limit("accounts", 40, 60)
WRONG_INVITATIONS = Limit("invitations", 20, 10)


def address_of(request: HttpRequest) -> str:
    """Behind a trusted proxy, the server has already put the visitor's own address here."""
    return str(request.META.get("REMOTE_ADDR"))
