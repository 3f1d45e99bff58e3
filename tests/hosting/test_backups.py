import sqlite3
from contextlib import closing

import pytest
from django.utils import timezone

from alpha_site import copies
from tests.hosting.conftest import Game
from tests.pictures import picture


def everything(game):
    paths = (game.hero, f"{game.campaign}log/", f"{game.campaign}pages/", game.campaign)
    return [*map(game.gm.read, paths), game.gm.get(f"{game.hero}portrait/").raise_for_status().content]


def test_an_installation_moves_from_sqlite_to_postgresql_and_back_while_serving(install, tmp_path):
    server = install().start()
    game = Game.on(server)
    game.gm.post(f"{game.hero}portrait/", files={"file": picture()}).raise_for_status()
    game.gm.send_json(f"{game.campaign}pages/", title="車站")
    for database in ("postgres", "sqlite"):
        game.write().raise_for_status()
        assert server.run("backup", tmp_path / "saved").returncode == 0
        before, server = everything(game), install(database, empty=True)
        assert server.run("restore", tmp_path / "saved").stderr == ""
        game = game.through(server.start())
        assert everything(game) == before
        game.gm.send_json(f"{game.campaign}undo/")
        assert game.written == 0


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_restore_refuses_a_database_that_is_in_use_or_has_data_unless_forced(install, tmp_path, database):
    server = install(database).start()
    game = Game.on(server)
    server.run("backup", tmp_path / "saved")
    game.write()
    assert "A server is using" in server.run("restore", tmp_path / "saved").stderr
    server.kill()
    assert "already has data" in server.run("restore", tmp_path / "saved").stderr
    (tmp_path / "torn").write_bytes((tmp_path / "saved").read_bytes()[:20_000])
    assert "damaged" in server.run("restore", tmp_path / "torn", "--force").stderr
    assert server.run("restore", tmp_path / "saved", "--force").returncode == 0
    server.start()
    assert game.written == 0
    server.kill()
    (replaced,) = (server.folder / "data/backups").glob("before-restore-*")
    assert server.run("restore", replaced, "--force").returncode == 0
    server.start()
    assert game.written == 1


def test_sqlite_is_copied_before_a_migration_and_a_newer_database_is_refused(install):
    server = install(empty=True)
    server.caller()
    server.run("migrate", "sheets", "zero")
    server.caller()
    (copy,) = (server.folder / "data/backups").glob("before-upgrade-*")
    assert server.run("restore", copy, "--force").returncode == 0
    with closing(sqlite3.connect(server.folder / "data/alpha-table.sqlite3")) as stored, stored:
        stored.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('sheets', '9999_future', '2100-01-01')"
        )
    assert "newer version" in server.run("serve").stderr


def test_postgresql_is_not_migrated_until_it_has_been_backed_up(install):
    server, elsewhere = install("postgres"), install(empty=True)
    gm = server.caller()
    server.run("migrate", "sheets", "zero")
    in_the_way = server.folder / "data/backups"
    in_the_way.parent.mkdir(exist_ok=True)
    in_the_way.touch()
    assert "Nothing was upgraded" in server.run("token", "gm").stderr
    in_the_way.unlink()
    server.caller()
    (copy,) = (server.folder / "data/backups").glob("before-upgrade-*")
    with closing(sqlite3.connect(copy)) as stored:
        assert stored.execute("SELECT name FROM django_migrations WHERE app = 'sheets'").fetchall() == []
    assert elsewhere.run("restore", copy).stderr == ""
    assert elsewhere.start().caller(token=gm.token).get("me/").status_code == 200


def test_there_is_one_daily_copy_a_day_and_the_last_seven_are_kept(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    monkeypatch.setitem(settings.DATABASES["default"], "NAME", tmp_path / "live")
    (tmp_path / "backups").mkdir()
    for day in range(1, 10):
        (tmp_path / f"backups/daily-2020-01-0{day}-000000.sqlite3").touch()
    copies.keep_daily_copy()
    copies.keep_daily_copy()
    kept = sorted(each.name[6:16] for each in (tmp_path / "backups").iterdir())
    assert (len(kept), kept[0], kept[-2]) == (7, "2020-01-04", "2020-01-09")


def test_a_crashed_installations_own_file_restores_whole_even_over_a_damaged_database(install):
    crashed, other = install().start(), install(empty=True)
    game = Game.on(crashed)
    game.write().raise_for_status()
    crashed.kill()
    (other.folder / "data").mkdir()
    (other.folder / "data/alpha-table.sqlite3").write_bytes(b"damaged" * 999)
    assert other.run("restore", crashed.folder / "data/alpha-table.sqlite3", "--force").stderr == ""
    assert game.through(other.start()).written == 1
    assert len(list((other.folder / "data/backups").glob("unreadable-*"))) == 1
