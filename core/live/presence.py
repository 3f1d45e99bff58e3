"""Tells a campaign's pages who is here.

Each process sends a "here" signal with the people who have one of its pages in view. A page joins the lists of all
processes.
"""

import asyncio

from django.db import close_old_connections

from core.live import looking, relay
from core.live.hub import HUB
from core.live.messages import Signal, Subscription

SETTLE_SECONDS = 1
"""The list is sent this long after a change, so someone who only goes from one page to another is not seen to leave."""

MOST_NAMED = 40
"""A signal must fit one of PostgreSQL's notifications, so any further people are only counted."""

_pending_lists: dict[str, bool] = {}
"""The ids of the campaigns whose list is about to be sent, each with whether someone has arrived since the last one."""


def note_arrival(subscription: Subscription) -> None:
    """Notes that a stream has opened. It must be called on the event loop."""
    if subscription.is_a_person:
        _send_list_soon(subscription.campaign, arrival=True)


def note_departure(subscription: Subscription) -> None:
    """Notes that a stream has closed. It must be called on the event loop."""
    if subscription.is_a_person:
        _send_list_soon(subscription.campaign, arrival=False)


def note_glance(subscription: Subscription) -> None:
    """Notes that a page has been hidden, or has come back into view. It must be called on the event loop."""
    if subscription.is_a_person:
        _send_list_soon(subscription.campaign, arrival=False)


def _send_list_soon(campaign_id: str, arrival: bool) -> None:
    if campaign_id not in _pending_lists:
        _pending_lists[campaign_id] = False
        asyncio.get_running_loop().call_later(SETTLE_SECONDS, _send_list, campaign_id)
    if arrival:
        _pending_lists[campaign_id] = True


def _send_list(campaign_id: str) -> None:
    """Sends the list of who has a campaign open in this process."""
    ids_and_names = set()
    for subscription in HUB.subscriptions(campaign_id):
        if subscription.is_a_person:
            ids_and_names.add((subscription.user, subscription.name))
    people = sorted(ids_and_names)

    values = {
        "people": dict(people[:MOST_NAMED]),
        "unnamed": len(people[MOST_NAMED:]),
        "arrival": _pending_lists.pop(campaign_id),
    }
    signal = Signal(name="here", sender=relay.PROCESS_ID, values=values, readers=None)
    # Reaching the other processes takes a query, which must not hold up the event loop.
    HUB.in_background(_pass_on, campaign_id, signal)


def _pass_on(campaign_id: str, signal: Signal) -> None:
    try:
        looking.tell_other_processes(campaign_id)
        relay.pass_on(campaign_id, signal)
    finally:
        # Django does this after a request, and this thread serves none.
        close_old_connections()


def _answer_arrival(campaign_id: str, signal: Signal) -> None:
    """Sends this process's list when someone has arrived at another process, since they have yet to hear it."""
    if signal.name == "here" and signal.values["arrival"]:
        HUB.in_room(campaign_id, lambda _room: _send_list_soon(campaign_id, arrival=False))


relay.SIGNAL_HANDLERS.append(_answer_arrival)
