"""Who is here: each process tells a campaign's pages whom it holds streams for, and the pages join the lists."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import close_old_connections

from core.live import relay
from core.live.hub import HUB
from core.live.messages import Signal, Subscription

SETTLE_SECONDS = 1
"""Someone who only goes from one page to another is not seen to leave."""
MOST_NAMED = 40

_due: dict[str, bool] = {}
"""The campaigns that are about to be told, each with whether someone has arrived."""


def _pass_on(campaign: str, signal: Signal) -> None:
    try:
        relay.pass_on(campaign, signal)
    finally:
        close_old_connections()


def _tell(campaign: str) -> None:
    people = sorted({(each.user, each.name) for each in HUB.subscriptions(campaign) if _counts(each)})
    # A signal must fit one of PostgreSQL's notifications, so a crowd is counted instead of being named.
    named, unnamed = people[:MOST_NAMED], people[MOST_NAMED:]
    values = {"people": dict(named), "unnamed": len(unnamed), "arrival": _due.pop(campaign)}
    HUB.in_background(_pass_on, campaign, Signal(name="here", sender=relay.PROCESS, values=values, readers=None))


def _counts(subscription: Subscription) -> bool:
    return bool(subscription.name) and not subscription.for_all


def _tell_soon(campaign: str, arrival: bool) -> None:
    if campaign not in _due:
        asyncio.get_running_loop().call_later(SETTLE_SECONDS, _tell, campaign)
    _due[campaign] = arrival or _due.get(campaign, False)


def _answer(campaign: str, signal: Signal) -> None:
    """Whoever has arrived at another process has yet to hear who is at this one."""
    if signal.name == "here" and signal.values["arrival"]:
        HUB.in_room(campaign, lambda room: _tell_soon(campaign, False))


relay.HEARERS.append(_answer)


@contextmanager
def attending(subscription: Subscription) -> Iterator[None]:
    if _counts(subscription):
        _tell_soon(subscription.campaign, True)
    try:
        yield
    finally:
        if _counts(subscription):
            _tell_soon(subscription.campaign, False)
