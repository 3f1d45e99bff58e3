"""Nothing that was acknowledged is lost."""

import resource
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.hosting.conftest import Game
from tests.sockets import page_socket
from tests.waiting import eventually

BOTH = pytest.mark.parametrize("database", ["sqlite", "postgres"])


@BOTH
def test_a_kill_in_mid_write(install, database):
    server = install(database).start()
    game, acknowledged = Game.on(server), []

    def write():
        with suppress(httpx.TransportError):
            while True:
                acknowledged.append(game.write().raise_for_status())

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write) for _ in range(3)]
        eventually(lambda: len(acknowledged) > 30)
        server.kill()
    assert [each.result() for each in writers] == [None] * 3
    server.start()
    assert 0 <= game.written - len(acknowledged) <= 3
    assert len(game.gm.read(f"{game.campaign}log/?q=stress")["results"]) == min(100, game.written)


@pytest.mark.parametrize(("database", "workers"), [("sqlite", "1"), ("postgres", "2")])
def test_fifty_racing_writers(install, database, workers):
    game = Game.on(install(database).start("--workers", workers))
    with ThreadPoolExecutor(50) as pool:
        revisions = list(pool.map(lambda _: game.write().raise_for_status().json()["revision"], range(200)))
    assert (game.written, len(set(revisions))) == (200, 200)


def test_postgresql_restarted_under_open_streams(install, postgres):
    first = install("postgres").start()
    game = Game.on(first)
    elsewhere = game.through(install(DATABASE_URL=first.env["DATABASE_URL"]).start())
    with elsewhere.gm.revisions(game.campaign) as stream:
        next(stream)
        game.write().raise_for_status()
        next(stream)
        postgres.control("stop")
        try:
            assert game.write().json()["code"] == "storage_failed"
            page = httpx.get(first.url, cookies={"alpha_session": "a" * 32}, trust_env=False, timeout=60)
            assert (page.status_code, "database" in page.text) == (503, True)
        finally:
            postgres.control("start")
        revision = eventually(lambda: game.write().json().get("revision"))
        assert revision in stream
    assert elsewhere.written == 2


def test_a_full_disk(install):
    """A limit on the size of its files stands in for one: either way, the write fails."""
    server = install().start()
    game, anything = Game.on(server), resource.RLIM_INFINITY
    size = (server.folder / "data/alpha-table.sqlite3-wal").stat().st_size
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size + 200_000, anything))
    replies = [game.write() for _ in range(60)]
    assert [replies[0].status_code, replies[-1].status_code] == [200, 503]
    assert "disk" in replies[-1].json()["detail"]
    assert game.written == sum(each.is_success for each in replies)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (anything, anything))
    game.write().raise_for_status()
    server.kill()
    server.start()
    assert game.written == sum(each.is_success for each in replies) + 1


def test_a_reader_that_never_reads_holds_up_nobody_and_not_the_shutdown(install):
    server = install().start()
    game = Game.on(server)
    small_buffer = [(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)]
    path = f"{game.campaign}live/table_page/?as=gm"
    with page_socket(server.url, path, server.sessions()["gm"], sockopt=small_buffer):
        with game.gm.revisions(game.campaign) as stream:
            # Some 10 MB of frames, which is more than the sockets between them can hold.
            for number in range(120):
                assert (
                    game.gm.send_json(f"{game.campaign}rolls/", expression=f"60d6 {number}{'長' * 400}")["revision"]
                    in stream
                )
            server.process.terminate()
            assert list(stream) == []
        assert server.process.wait(timeout=30) in (0, -15)


def test_sigterm_stops_every_worker_with_streams_open(install):
    server = install("postgres").start("--workers", "2")
    game = Game.on(server)
    with game.gm.revisions(game.campaign) as stream:
        next(stream)
        server.process.terminate()
        assert list(stream) == []
    assert server.process.wait(timeout=30) == 0
    with pytest.raises(httpx.TransportError):
        game.write()


STOP_AT_A_MIGRATION = """
import os, sys
from django.db.migrations.executor import MigrationExecutor
from alpha_site.cli import main

record = MigrationExecutor.record_migration

def stop_before_recording(self, migration):
    if f"{migration.app_label}.{migration.name}" == os.environ["STOP_AT"]:
        os._exit(9)
    record(self, migration)

MigrationExecutor.record_migration = stop_before_recording
sys.argv = ["alpha-table", "token", "gm", "--create"]
main()
"""


def stop_at(server, migration):
    env = server.env | {"STOP_AT": migration}
    assert subprocess.run([sys.executable, "-c", STOP_AT_A_MIGRATION], env=env).returncode == 9


@BOTH
def test_a_first_start_that_was_stopped_in_a_migration_starts_again(install, database):
    server = install(database, empty=True)
    stop_at(server, "campaigns.0002_format_2")
    assert Game.on(server.start()).write().status_code == 200


def test_an_upgrade_that_was_stopped_in_a_migration_resumes_with_nothing_lost(install):
    server = install(empty=True)
    (server.folder / "data").mkdir()
    backup = Path(__file__).parent.parent / "fixtures/format-1/installation.backup"
    shutil.copyfile(backup, server.folder / "data/alpha-table.sqlite3")
    stop_at(server, "campaigns.0002_format_2")
    assert len(server.start().caller().read("campaigns/")["results"]) == 3
