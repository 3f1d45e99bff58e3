"""Results of a table that was made secret under an earlier release leave the players' log with the upgrade."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from campaigns.journal import old_results, table_results
from campaigns.models import PageVersion
from core.models import Entry
from core.storage import formats
from tests.table.stage.test_withdrawn_results import RESULT, TABLE, knows, rolled_page

REWORDED = TABLE.replace("butler", "stranger").replace("Omens", "Portents")


@pytest.fixture
def edit_as_before(cast, monkeypatch):
    """Rolls on a table, undoes and redoes that, and edits the page, all as an earlier release did."""

    def edit(**changes):
        page = rolled_page(cast)
        entry = Entry.objects.get(revision=cast.revision)
        del entry.events[0]["values"]["page"]
        entry.save()
        cast.undo(revision=cast.undo(revision=cast.revision)["revision"])
        with monkeypatch.context() as earlier_release:
            earlier_release.setattr(table_results, "follow_edit", lambda *_: None)
            cast.gm.patch(page, **changes)
        assert knows(cast, cast.mei)
        return page

    return edit


def upgrade():
    migration = import_module("campaigns.migrations.0015_withdraw_table_results")
    migration.withdraw_results(apps, SimpleNamespace(connection=connection))


@pytest.mark.parametrize("withdrawal", [{"visibility": "gm"}, {"archived": True}, {"body": f":::gm\n{TABLE}:::"}])
def test_the_upgrade_withdraws_a_result_which_comes_back_with_its_table(cast, edit_as_before, withdrawal):
    page = edit_as_before(**withdrawal)
    upgrade()
    assert not knows(cast, cast.mei)
    assert RESULT in cast.said()
    cast.gm.patch(page, visibility="table", archived=False, body=TABLE)
    assert knows(cast, cast.mei)


def test_the_page_is_found_by_its_history(cast, edit_as_before):
    edit_as_before(visibility="gm", body=REWORDED)
    upgrade()
    assert not knows(cast, cast.mei)


def test_a_page_with_no_history_is_found_by_the_tables_name(cast, edit_as_before):
    edit_as_before(visibility="gm", body=TABLE.replace("butler", "stranger"))
    PageVersion.objects.all().delete()
    upgrade()
    assert not knows(cast, cast.mei)


def test_neither_an_ordinary_edit_nor_a_secret_copy_takes_a_result_away(cast, edit_as_before):
    edit_as_before(body=REWORDED)
    cast.gm.post(f"{cast.campaign}pages/", title="Copy", body=TABLE, visibility="gm")
    before = cast.said(cast.mei)
    upgrade()
    assert cast.said(cast.mei) == before


def test_an_earlier_releases_file_is_protected_as_it_is_imported(cast, edit_as_before, monkeypatch):
    monkeypatch.setattr(old_results, "LAST_FORMAT_WITH_LOOSE_RESULTS", formats.current_version())
    edit_as_before(visibility="gm")
    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/"))
    copy = cast.gm.upload("campaigns/import/", file).json()["id"]
    results = Entry.objects.filter(campaign=copy, events__icontains="butler")
    assert [entry.readers for entry in results] == ["", "", ""]
