"""Watches, from a background thread, the campaigns in which someone has asked to be notified.

A new wait or line becomes a `Notice`, which is due after a short grace. It is then worded from the campaign as it is,
so a turn that was over at once or a line that was taken back sends nothing. A notice is settled in the database before
it is sent. So neither a restart nor another process can send it again. A push that its service did not take
becomes a `Retry`, which is worded afresh too.
"""

import logging
from datetime import datetime, timedelta
from functools import partial
from threading import Event

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from campaigns.notifications import messages
from campaigns.notifications.messages import LINE_PREFIX, Message
from campaigns.notifications.models import Device, Mention, Notice, PendingMention, Retry, Watch
from campaigns.notifications.recipients import Addressed, Recipient
from campaigns.notifications.sending import Sender
from core.live import looking
from core.models import Campaign, Entry, Membership
from core.storage import write_priority
from core.storage.snapshot import Snapshot

PAUSE_SECONDS = 1
GRACE = timedelta(seconds=5)
OLDEST_LINE = timedelta(minutes=10)
"""A campaign that was not being watched may have a long log, which is no news."""
REMEMBERED_FOR = timedelta(days=30)
"""An undo can bring back a wait that is over, so its notice is kept this long."""
RETRY_AFTER = (timedelta(minutes=1), timedelta(minutes=5), timedelta(minutes=30), timedelta(hours=3))
"""These are the pauses after a push's first failure, its second, and so on. After one more, it is given up."""

logger = logging.getLogger(__name__)


def _have_asked() -> Q:
    """Returns a filter for the memberships of those who have asked for any message."""
    return Q(user__in=Device.objects.values("user")) | Q(id__in=Mention.objects.values("member"))


def _changed_campaigns() -> list[Campaign]:
    watched_ids = Membership.objects.filter(_have_asked()).values("campaign")
    watched = Campaign.objects.filter(id__in=watched_ids, binned=None, vault_of=None)
    return list(watched.filter(Q(watch=None) | Q(watch__revision__lt=F("revision"))))


def _new_lines(campaign: Campaign, after: int) -> list[Entry]:
    entries = campaign.entries.filter(revision__gt=after, revision__lte=campaign.revision)
    recent = entries.filter(at__gte=timezone.now() - OLDEST_LINE)
    return list(recent.exclude(channel="game").defer("before").order_by("revision"))


def _current_keys(snapshot: Snapshot, member: Membership, lines: list[Entry]) -> list[str]:
    """Returns the keys of all that waits for a member, and of those lines that concern them."""
    keys = [message.key for message in messages.about_waits(snapshot, member)]
    for entry in lines:
        message = messages.about_line(snapshot, member, entry)
        if message:
            keys.append(message.key)
    return keys


def _store_notices(member_id: int, keys: list[str]) -> None:
    """Adds a notice for each key that has had none, and drops what has yet to be sent about waits that are over."""
    now = timezone.now()
    notices = [Notice(member_id=member_id, key=key, due=now + GRACE) for key in keys]
    Notice.objects.bulk_create(notices, ignore_conflicts=True)

    is_a_wait = ~Q(key__startswith=LINE_PREFIX)
    is_forgotten = Q(due__lt=now - REMEMBERED_FOR)
    past_notices = Notice.objects.filter(member=member_id).exclude(key__in=keys)
    past_notices.filter((is_a_wait & Q(settled=False)) | is_forgotten).delete()
    PendingMention.objects.filter(is_a_wait, mention__member=member_id).exclude(key__in=keys).delete()


def _note_changes(campaign: Campaign) -> None:
    """Brings the notices of a campaign's members up to its revision."""
    watch, _is_new = Watch.objects.get_or_create(campaign=campaign)
    if watch.revision >= campaign.revision:
        return
    snapshot = Snapshot(campaign)
    lines = _new_lines(campaign, after=watch.revision)
    keys_by_member = {}
    for member in campaign.memberships.filter(_have_asked()).select_related("user"):
        keys_by_member[member.id] = _current_keys(snapshot, member, lines)

    write_priority.give_way()
    with transaction.atomic():
        # Of several processes that read the same revision, only one can find it unchanged.
        if Watch.objects.filter(campaign=campaign, revision=watch.revision).update(revision=campaign.revision):
            for member_id, keys in keys_by_member.items():
                _store_notices(member_id, keys)


def _if_asked_for(snapshot: Snapshot, notice: Notice, topics: list[str], asked_at: datetime) -> Message | None:
    """Returns a notice's message, unless its topic was not chosen or it is about something from before the choice."""
    message = messages.with_key(snapshot, notice.member, notice.key)
    if message is None or message.topic not in topics or message.at < asked_at:
        return None
    return message


def _address(notice: Notice) -> Addressed:
    """Words a notice from the campaign as it is now. Nothing goes to a reader who is looking at the table."""
    member = notice.member
    campaign = member.campaign
    if member.user_id in looking.users(campaign.id):
        return Addressed()
    return Recipient(campaign, member).address(partial(_if_asked_for, Snapshot(campaign), notice))


def _try_later(notice: Notice, failures: int, device_id: str) -> None:
    if failures <= len(RETRY_AFTER):
        due = timezone.now() + RETRY_AFTER[failures - 1]
        Retry.objects.create(notice=notice, device_id=device_id, due=due, failures=failures)


def _settle(notice: Notice, sender: Sender) -> None:
    """Sends a notice that is due, unless another process is first."""
    write_priority.give_way()
    if not Notice.objects.filter(id=notice.id, settled=False).update(settled=True):
        return
    addressed = _address(notice)
    sender.start(addressed.pushes, partial(_try_later, notice, 1))
    if addressed.mention:
        addressed.mention.save()


def _send_again(retry: Retry, sender: Sender) -> None:
    """Sends a notice to the one device that missed it, unless another process is first."""
    write_priority.give_way()
    deleted_count, _by_model = Retry.objects.filter(id=retry.id).delete()
    if not deleted_count:
        return
    pushes = [push for push in _address(retry.notice).pushes if push.device_id == retry.device_id]
    sender.start(pushes, partial(_try_later, retry.notice, retry.failures + 1))


def _due_notices() -> list[Notice]:
    due = Notice.objects.filter(settled=False, due__lte=timezone.now(), member__campaign__binned=None)
    return list(due.select_related("member__campaign", "member__user").order_by("id"))


def _due_retries() -> list[Retry]:
    due = Retry.objects.filter(due__lte=timezone.now(), notice__member__campaign__binned=None)
    return list(due.select_related("notice__member__campaign", "notice__member__user").order_by("id"))


def watch_once(sender: Sender) -> None:
    """Notes what has changed, and starts to send what is due. A failure in one campaign does not stop the others."""
    sender.record_answers()
    jobs = [partial(_note_changes, campaign) for campaign in _changed_campaigns()]
    jobs += [partial(_settle, notice, sender) for notice in _due_notices()]
    jobs += [partial(_send_again, retry, sender) for retry in _due_retries()]
    for job in jobs:
        try:
            job()
        except DatabaseError:
            # A member may have left meanwhile, or the database is away. The next round looks again.
            continue
        except Exception:
            logger.exception("A notification failed.")


def run(stopping: Event) -> None:
    """Watches until `stopping` is set. The server runs this in a thread of its own."""
    sender = Sender()
    while not stopping.wait(PAUSE_SECONDS):
        try:
            watch_once(sender)
        except DatabaseError:
            pass  # The database is away, which the requests for pages will report.
        finally:
            close_old_connections()
    connection.close()
