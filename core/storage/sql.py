"""The statements that every command runs, as plain SQL. Building them with the ORM took a fifth of a command's time."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import connection
from django.utils import timezone

from accounts.models import User
from core.models import Campaign, Entry, Membership, Record

RECORD_FIELDS = [field.attname for field in Record._meta.concrete_fields]
RECORD_COLUMNS = ", ".join(f'"{field.column}"' for field in Record._meta.concrete_fields)
AT_ONCE = 500
"""Well under what SQLite takes as parameters."""


def _rows(sql: str, values: Collection[str], *first: Any) -> list[tuple[Any, ...]]:
    """`sql` ends in `IN`, which gets the values."""
    found, listed = [], list(values)
    with connection.cursor() as cursor:
        for start in range(0, len(listed), AT_ONCE):
            some = listed[start : start + AT_ONCE]
            cursor.execute(f"{sql} ({', '.join(['%s'] * len(some))})", [*first, *some])
            found += cursor.fetchall()
    return found


def raise_revision(campaign_id: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("UPDATE campaigns_campaign SET revision = revision + 1 WHERE id = %s", [campaign_id])


def revision_of(campaign_id: str) -> int | None:
    rows = _rows("SELECT revision FROM campaigns_campaign WHERE id IN", [campaign_id])
    return rows[0][0] if rows else None


def campaign(campaign_id: str) -> Campaign | None:
    sql = "SELECT * FROM campaigns_campaign WHERE id = %s AND binned IS NULL"
    return next(iter(Campaign.objects.raw(sql, [campaign_id])), None)


def campaign_at(key: str, kind: str, user_id: str) -> tuple[Campaign, str] | None:
    """The campaign that holds a record, and the user's role in it."""
    found: Iterable[Any] = Campaign.objects.raw(
        """SELECT c.*, m.role FROM campaigns_record r JOIN campaigns_campaign c ON c.id = r.campaign_id
        JOIN campaigns_membership m ON m.campaign_id = c.id
        WHERE r."key" = %s AND r.kind = %s AND m.user_id = %s AND c.binned IS NULL""",
        [key, kind, user_id],
    )
    return next(((campaign, campaign.role) for campaign in found), None)


def members(campaign: Campaign) -> list[Membership]:
    """With their users, in the order that they joined."""
    users: Iterable[Any] = User.objects.raw(
        """SELECT u.*, m.id AS membership_id, m.role FROM accounts_user u
        JOIN campaigns_membership m ON m.user_id = u.id WHERE m.campaign_id = %s ORDER BY m.id""",
        [campaign.id],
    )
    return [Membership(id=user.membership_id, campaign=campaign, user=user, role=user.role) for user in users]


def _records(condition: str, values: Collection[str], *first: Any) -> list[Record]:
    rows = _rows(f"SELECT {RECORD_COLUMNS} FROM campaigns_record WHERE {condition}", values, *first)
    return [Record.from_db(connection.alias, RECORD_FIELDS, row) for row in sorted(rows)]


def records_on(campaign_id: str, shelves: Collection[str]) -> list[Record]:
    """Oldest first."""
    return _records("campaign_id = %s AND shelf IN", shelves, campaign_id)


def records_with(campaign_id: str, keys: Collection[str]) -> list[Record]:
    """Given the campaign too, SQLite would go through all of its records."""
    return [record for record in _records('"key" IN', keys) if record.campaign_id == campaign_id]


def update_records(records: Iterable[Record]) -> None:
    rows = [(record.state, record.format, record.stamp, record.collection, record.pk) for record in records]
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE campaigns_record SET state = %s, format = %s, stamp = %s, shelf = %s WHERE id = %s", rows
        )


def open_sessions(keys: Collection[str]) -> list[str]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    rows = _rows("SELECT session_key FROM django_session WHERE expire_date > %s AND session_key IN", keys, now)
    return [key for (key,) in rows]


def entry_with(campaign_id: str, key: str) -> Entry | None:
    """By its idempotency key. The last condition lets the database use the partial index."""
    sql = """SELECT * FROM campaigns_entry WHERE campaign_id = %s AND "key" = %s AND NOT ("key" = '')"""
    return next(iter(Entry.objects.raw(sql, [campaign_id, key])), None)


def is_key_logged(user_id: str, key: str) -> bool:
    """Tells whether any campaign of the user's has an entry with this idempotency key."""
    sql = """SELECT 1 FROM campaigns_membership m JOIN campaigns_entry e ON e.campaign_id = m.campaign_id
        WHERE m.user_id = %s AND e."key" = %s AND NOT (e."key" = '')"""
    with connection.cursor() as cursor:
        cursor.execute(sql, [user_id, key])
        return cursor.fetchone() is not None


def entry_at(campaign_id: str, revision: int) -> Entry | None:
    sql = "SELECT * FROM campaigns_entry WHERE campaign_id = %s AND revision = %s"
    return next(iter(Entry.objects.raw(sql, [campaign_id, revision])), None)


def newest_keys(campaign_id: str, collection: str, count: int) -> list[str]:
    shelved = Record.objects.filter(campaign=campaign_id, collection=collection)
    return list(shelved.order_by("-id").values_list("key", flat=True)[:count])


def stamps_on(campaign_id: str, collection: str) -> list[tuple[int, int]]:
    """The primary key and the stamp of each record on a shelf, from the index alone."""
    return _rows(
        "SELECT id, stamp FROM campaigns_record WHERE campaign_id = %s AND shelf IN", [collection], campaign_id
    )
