"""The statements that every command runs, as plain SQL. Building them with the ORM would take a fifth of its time."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection
from django.utils import timezone

from accounts.models import User
from accounts.rows import columns_of, instance_from, select
from core.models import Campaign, Entry, Membership, Record

AT_ONCE = 500
"""One statement gets this many values at most, which is well under what SQLite takes."""

Row = tuple[Any, ...]


def _rows(sql: str, parameters: Sequence[object]) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)  # type: ignore[arg-type]
        return list(cursor.fetchall())


def _rows_in(sql: str, values: Collection[str], *first_parameters: object) -> list[Row]:
    """Returns the rows of a statement that ends in `IN`, which gets the values."""
    all_values = list(values)
    rows = []
    for start in range(0, len(all_values), AT_ONCE):
        batch = all_values[start : start + AT_ONCE]
        placeholders = ", ".join(["%s"] * len(batch))
        rows += _rows(f"{sql} ({placeholders})", [*first_parameters, *batch])
    return rows


def raise_revision(campaign_id: str) -> Campaign | None:
    """Raises a campaign's revision, and returns the campaign. Returns None if it is gone or in the bin."""
    campaigns = select(
        Campaign,
        f"UPDATE campaigns_campaign SET revision = revision + 1 WHERE id = %s RETURNING {columns_of(Campaign)}",
        [campaign_id],
    )
    if campaigns and campaigns[0].binned is None:
        return campaigns[0]
    return None


def revision_of(campaign_id: str) -> int | None:
    rows = _rows("SELECT revision FROM campaigns_campaign WHERE id = %s", [campaign_id])
    return rows[0][0] if rows else None


def campaign(campaign_id: str) -> Campaign | None:
    """Returns a campaign, unless it is gone or in the bin."""
    sql = f"SELECT {columns_of(Campaign)} FROM campaigns_campaign WHERE id = %s AND binned IS NULL"
    campaigns = select(Campaign, sql, [campaign_id])
    return campaigns[0] if campaigns else None


def campaign_at(key: str, kind: str, user_id: str) -> tuple[Campaign, str] | None:
    """Returns the campaign that holds a record, and the user's role in it. Returns None if they have no seat there."""
    rows = _rows(
        f"""SELECT m.role, {columns_of(Campaign, "c")} FROM campaigns_record r
        JOIN campaigns_campaign c ON c.id = r.campaign_id
        JOIN campaigns_membership m ON m.campaign_id = c.id
        WHERE r."key" = %s AND r.kind = %s AND m.user_id = %s AND c.binned IS NULL""",
        [key, kind, user_id],
    )
    return _campaign_and_role(rows)


def campaign_of_member(campaign_id: str, user_id: str) -> tuple[Campaign, str] | None:
    """Returns a campaign and the user's role in it. Returns None if they have no seat there, or it is in the bin."""
    rows = _rows(
        f"""SELECT m.role, {columns_of(Campaign, "c")} FROM campaigns_campaign c
        JOIN campaigns_membership m ON m.campaign_id = c.id
        WHERE c.id = %s AND m.user_id = %s AND c.binned IS NULL""",
        [campaign_id, user_id],
    )
    return _campaign_and_role(rows)


def _campaign_and_role(rows: list[Row]) -> tuple[Campaign, str] | None:
    if not rows:
        return None
    role, *values = rows[0]
    return instance_from(Campaign, values), role


def members(campaign: Campaign) -> list[Membership]:
    """Returns a campaign's members with their users, in the order that they joined."""
    rows = _rows(
        f"""SELECT m.id, m.role, {columns_of(User, "u")} FROM accounts_user u
        JOIN campaigns_membership m ON m.user_id = u.id WHERE m.campaign_id = %s ORDER BY m.id""",
        [campaign.id],
    )
    memberships = []
    for membership_id, role, *user_values in rows:
        user = instance_from(User, user_values)
        membership = instance_from(Membership, [membership_id, campaign.id, user.id, role])
        membership._state.fields_cache = {"campaign": campaign, "user": user}
        memberships.append(membership)
    return memberships


def _records(condition: str, values: Collection[str], *first_parameters: object) -> list[Record]:
    sql = f"SELECT {columns_of(Record)} FROM campaigns_record WHERE {condition}"
    # A row begins with its primary key, so this puts the oldest first.
    rows = sorted(_rows_in(sql, values, *first_parameters))
    return [instance_from(Record, row) for row in rows]


def records_on(campaign_id: str, collections: Collection[str]) -> list[Record]:
    """Returns the records of these collections, oldest first. The collection's column is called `shelf`."""
    return _records("campaign_id = %s AND shelf IN", collections, campaign_id)


def records_with(campaign_id: str, keys: Collection[str]) -> list[Record]:
    """Returns the campaign's records that have these keys."""
    # If the statement named the campaign too, SQLite would go through all of its records.
    return [record for record in records_anywhere(keys) if record.campaign_id == campaign_id]


def records_across(campaign_ids: Collection[str], collections: Collection[str]) -> list[Record]:
    """Returns the records of these collections in several campaigns, oldest first."""
    placeholders = ", ".join(["%s"] * len(collections))
    return _records(f"shelf IN ({placeholders}) AND campaign_id IN", campaign_ids, *collections)


def records_anywhere(keys: Collection[str]) -> list[Record]:
    """Returns the records that have these keys, whichever campaigns they are in."""
    return _records('"key" IN', keys)


def update_records(records: list[Record]) -> None:
    if not records:
        return
    rows = [(record.state, record.format, record.stamp, record.collection, record.pk) for record in records]
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE campaigns_record SET state = %s, format = %s, stamp = %s, shelf = %s WHERE id = %s", rows
        )


def open_sessions(keys: Collection[str]) -> list[str]:
    """Returns those of the session keys that have neither ended nor expired."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    rows = _rows_in("SELECT session_key FROM django_session WHERE expire_date > %s AND session_key IN", keys, now)
    return [key for (key,) in rows]


def _entry(condition: str, parameters: Sequence[object]) -> Entry | None:
    entries = select(Entry, f"SELECT {columns_of(Entry)} FROM campaigns_entry WHERE {condition}", parameters)
    return entries[0] if entries else None


def entry_with(campaign_id: str, key: str) -> Entry | None:
    """Returns the entry that has this idempotency key, if there is one."""
    # The last condition lets the database use the partial index.
    return _entry("""campaign_id = %s AND "key" = %s AND NOT ("key" = '')""", [campaign_id, key])


def entry_at(campaign_id: str, revision: int) -> Entry | None:
    return _entry("campaign_id = %s AND revision = %s", [campaign_id, revision])


def is_key_logged(user_id: str, key: str) -> bool:
    """Returns whether any campaign of the user's has an entry with this idempotency key."""
    sql = """SELECT 1 FROM campaigns_membership m JOIN campaigns_entry e ON e.campaign_id = m.campaign_id
        WHERE m.user_id = %s AND e."key" = %s AND NOT (e."key" = '')"""
    return bool(_rows(sql, [user_id, key]))


def newest_keys(campaign_id: str, collection: str, count: int) -> list[str]:
    """Returns the keys of the latest records in a collection, newest first."""
    records = Record.objects.filter(campaign=campaign_id, collection=collection)
    return list(records.order_by("-id").values_list("key", flat=True)[:count])


def stamps_on(campaign_id: str, collection: str) -> list[tuple[int, int]]:
    """Returns the primary key and the stamp of each record in a collection. The index alone answers this."""
    return _rows(
        "SELECT id, stamp FROM campaigns_record WHERE campaign_id = %s AND shelf = %s", [campaign_id, collection]
    )
