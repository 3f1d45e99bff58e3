"""How often something may be done. SQLite's one process counts in memory, and PostgreSQL counts for all its workers."""

import time
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest

from accounts.models import Tally
from rules.errors import BusyError

ADD_ONE = """INSERT INTO accounts_tally AS old (key, count, until) VALUES (%(key)s, 1, %(until)s)
ON CONFLICT (key) DO UPDATE SET
    count = CASE WHEN old.until > %(now)s THEN old.count + 1 ELSE 1 END,
    until = CASE WHEN old.until > %(now)s THEN old.until ELSE %(until)s END
RETURNING count"""
MINUTES = {"s": 1 / 60, "m": 1, "h": 60, "d": 24 * 60}


@dataclass(frozen=True)
class Limit:
    """Its time starts with the first of them."""

    name: str
    most: int
    minutes: float

    def _so_far(self, key: str) -> int:
        if connection.vendor == "sqlite":
            return int(cache.get(key, 0))
        return sum(Tally.objects.filter(key=key, until__gt=time.time()).values_list("count", flat=True))

    def _with_one_more(self, key: str) -> int:
        if connection.vendor == "sqlite":
            if not cache.add(key, 1, 60 * self.minutes):
                with suppress(ValueError):  # it has just run out
                    return cache.incr(key)
            return 1
        with connection.cursor() as cursor:
            cursor.execute(ADD_ONE, {"key": key, "now": time.time(), "until": time.time() + 60 * self.minutes})
            return int(cursor.fetchone()[0])

    def _refuse_past_the_most(self, count: int) -> None:
        if count > self.most:
            raise BusyError("too_often", minutes=ceil(self.minutes))

    def check(self, who: str) -> None:
        self._refuse_past_the_most(self._so_far(f"{self.name}-{who}") + 1)

    def count(self, who: str) -> None:
        self._refuse_past_the_most(self._with_one_more(f"{self.name}-{who}"))


def requests() -> Limit | None:
    """For each token's requests, and each person's writes from pages."""
    most, _, span = settings.API_RATE.partition("/")
    return Limit("requests", int(most), MINUTES[span[0]]) if span else None


CHAT = Limit("chat", 60, 1)
TYPING = Limit("typing", 120, 1)
PINGS = Limit("pings", 60, 1)
NEW_ACCOUNTS = Limit("accounts", 40, 60)
WRONG_PASSWORDS = Limit("passwords", 10, 15)
WRONG_INVITATIONS = Limit("invitations", 20, 10)


def address_of(request: HttpRequest) -> str:
    """Behind a trusted proxy, the server has already put the visitor's own address here."""
    return str(request.META.get("REMOTE_ADDR"))
