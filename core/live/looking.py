"""Knows who is looking at a campaign, which means that one of its live pages is in view on a device of theirs.

A process knows its own sockets. Of the other processes' sockets, and of pages that poll, it has reports. A report runs
out unless it is made again, so nobody is left looking by a process that was killed.
"""

import logging
from threading import Event, Lock
from time import monotonic

from django.db import Error, close_old_connections

from core.live import relay
from core.live.hub import HUB
from core.live.messages import Lookers, Subscription

RENEW_SECONDS = 15
PROCESS_REPORT_SECONDS = 40
POLL_REPORT_SECONDS = 20
"""A page that is in view polls more often than this."""

MOST_REPORTED = 300
"""A report must fit one of PostgreSQL's notifications. To other processes, any further people seem to be away."""

_reports: dict[str, dict[str, tuple[float, Lookers]]] = {}
"""For each campaign, this has the newest report from each source, with the time at which it runs out."""
_changing_reports = Lock()
_reporting = Lock()

logger = logging.getLogger(__name__)


def users(campaign_id: str) -> set[str]:
    """Returns the ids of all who are looking at a campaign, through any process. Any thread may call this."""
    user_ids = _users_in_this_process(campaign_id)
    for until, report in _reports.get(campaign_id, {}).values():
        if until > monotonic():
            user_ids.update(report.users)
    return user_ids


def _users_in_this_process(campaign_id: str) -> set[str]:
    return {subscription.user for subscription in HUB.subscriptions(campaign_id) if subscription.is_a_person}


def note_poll(subscription: Subscription) -> None:
    """Notes that a page which is in view has polled."""
    if subscription.is_a_person:
        report = Lookers(source=subscription.user, users=(subscription.user,), seconds=POLL_REPORT_SECONDS)
        _keep(subscription.campaign, report)
        relay.report(subscription.campaign, report)


def tell_other_processes(campaign_id: str) -> None:
    """Reports who is looking at a campaign through this process. It makes a query."""
    # Without the lock, an older list could be sent after a newer one.
    with _reporting:
        user_ids = sorted(_users_in_this_process(campaign_id))[:MOST_REPORTED]
        report = Lookers(source=relay.PROCESS_ID, users=tuple(user_ids), seconds=PROCESS_REPORT_SECONDS)
        relay.report(campaign_id, report)


def keep_reporting(stopping: Event) -> None:
    """Renews this process's reports until `stopping` is set. It needs its own thread."""
    while not stopping.wait(RENEW_SECONDS):
        try:
            for campaign_id in HUB.campaign_ids():
                tell_other_processes(campaign_id)
        except Error as error:
            logger.warning("Could not tell the other processes who is here: %s", error)
        finally:
            close_old_connections()


def _forget_idle_campaigns(now: float) -> None:
    for campaign_id, reports in list(_reports.items()):
        if all(until <= now for until, _ in reports.values()):
            del _reports[campaign_id]


def _keep(campaign_id: str, report: Lookers) -> None:
    """Stores a report in place of its source's last one, and forgets the campaign's reports that have run out."""
    now = monotonic()
    with _changing_reports:
        if campaign_id not in _reports:
            _forget_idle_campaigns(now)
        # Readers take no lock, so the dictionary that they may be reading is replaced and never changed.
        reports = _reports.get(campaign_id, {}) | {report.source: (now + report.seconds, report)}
        current = {source: (until, kept) for source, (until, kept) in reports.items() if until > now and kept.users}
        if current:
            _reports[campaign_id] = current
        else:
            _reports.pop(campaign_id, None)


relay.REPORT_HANDLERS.append(_keep)
