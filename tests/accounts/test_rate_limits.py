"""Rate limits are counted in memory, and shared between workers."""

import json
from threading import Event, Thread

import pytest
from django.core.cache import cache
from django.db import connection

from accounts import limit_sharing
from accounts.limits import Limit
from rules.errors import BusyError
from tests.waiting import eventually

LIMIT = Limit("tries", most=3, seconds=60)


@pytest.fixture
def other_worker(db):
    """Starts this process's sharing, and yields a connection that stands for another worker."""
    import psycopg

    stopping = Event()
    thread = Thread(target=limit_sharing.run, args=[stopping])
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as other:
        other.execute(f"LISTEN {limit_sharing.CHANNEL}")
        thread.start()
        try:
            listening = "SELECT 1 FROM pg_stat_activity WHERE application_name = %s AND query <> '' AND state = 'idle'"
            eventually(lambda: other.execute(listening, ["alpha-table limits"]).fetchone())
            yield other
        finally:
            stopping.set()
            thread.join()


def test_counting_asks_nothing_of_the_database(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        for _ in range(3):
            LIMIT.check("mei")
            LIMIT.count("mei")
        with pytest.raises(BusyError):
            LIMIT.check("mei")
        with pytest.raises(BusyError):
            LIMIT.count("mei")
        LIMIT.count("jun")


@pytest.mark.postgres_only
def test_a_worker_tells_the_others_and_adds_their_counts_to_its_own(other_worker):
    LIMIT.count("mei")
    [sent] = other_worker.notifies(timeout=5, stop_after=1)
    assert json.loads(sent.payload) == ["tries-mei", 60, 1]

    other_worker.execute("SELECT pg_notify(%s, %s)", [limit_sharing.CHANNEL, json.dumps(["tries-mei", 60, 2])])
    eventually(lambda: cache.get("tries-mei") >= 3)
    assert cache.get("tries-mei") == 3
    with pytest.raises(BusyError):
        LIMIT.count("mei")
