"""Text that the GM hides, withdraws or shows, and what is left of it in links, history and the replay."""

from datetime import UTC, datetime
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from campaigns.models import PageVersion
from core.models import Entry
from tests.campaigns.journal.test_journal import write


def bodies(person, page):
    return [version["body"] for version in person.get(f"{page}history/")["results"]]


def show(cast, page):
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page.split("/")[1]})


def test_a_link_gives_its_title_only_once_the_player_may_see_its_target(cast):
    vampire = write(cast, "吸血鬼", "", visibility="gm")
    page = write(cast, "教堂", "慈祥的[[吸血鬼|老神父]]")
    assert cast.mei.get(page)["body"] == "慈祥的[[老神父]]"
    assert [len(person.get(f"{cast.campaign}search/?q=吸血鬼")["results"]) for person in (cast.mei, cast.gm)] == [0, 2]
    assert "吸血鬼 🔒" in cast.gm.page(f"{cast.campaign}journal/links/?q=吸血")
    assert 'data-link="教堂">' in cast.gm.page(f"{cast.campaign}journal/links/?q=教堂")
    cast.gm.patch(vampire, visibility="table")
    assert cast.mei.get(page)["body"] == "慈祥的[[吸血鬼|老神父]]"


def test_a_players_edit_keeps_the_links_that_she_cannot_see_through(cast):
    page = write(cast, "日記", "", cast.mei)
    cast.gm.patch(page, body="[[他]]、[[甲|他]]、[[乙|她]]\n\n:::gm 假的 :::")
    seen = cast.mei.get(page)
    cast.mei.patch(page, body=f"開頭\n\n{seen['body']}", version=seen["version"])
    assert cast.gm.get(page)["body"] == "開頭\n\n[[他]]、[[甲|他]]、[[乙|她]]\n\n:::gm 假的 :::"


@pytest.mark.parametrize(
    "changes",
    [
        [{"body": "Kind.\n\n:::gm\nA murderer, twice.\n:::"}],
        [{"body": "Kind.\n\nA :::gm murderer:::."}],
        [{"body": "Kind."}],
        [{"title": "A kind man"}],
        [{"visibility": "gm"}, {"body": "Kind."}, {"visibility": "table"}],
        [{"archived": True}, {"body": "Kind."}, {"archived": False}],
    ],
)
def test_the_players_history_starts_again_when_the_gm_takes_text_back(cast, changes):
    page = write(cast, "Mayor", "Kind.\n\nA murderer.")
    for change in changes:
        cast.gm.patch(page, **change)
    assert bodies(cast.mei, page) == [cast.mei.get(page)["body"]]
    first = cast.gm.get(f"{page}history/")["results"][-1]
    assert first["secret"]
    assert cast.mei.refused(f"{page}history/{first['id']}/restore/") == (404, "not_found")


def test_the_upgrade_withdraws_what_was_made_secret_before_it(cast):
    page = write(cast, "Mayor", "Knid.")
    cast.gm.patch(page, body="Kind.\n\nA murderer.")
    cast.gm.patch(page, body="Kind.\n\n:::gm\nA murderer.\n:::")
    PageVersion.objects.update(withdrawn=False)
    import_module("campaigns.migrations.0003_withdraw_hidden_text").withdraw(
        apps, SimpleNamespace(connection=connection)
    )
    assert bodies(cast.mei, page) == ["Kind.", "Knid."]


def test_the_gm_deletes_any_version_but_the_newest(cast):
    page = write(cast, "Diary", "one", cast.mei)
    cast.mei.patch(page, body="two")
    newest, oldest = (f"{page}history/{version['id']}/" for version in cast.gm.get(f"{page}history/")["results"])
    assert cast.gm.refused(newest, "delete") == (409, "newest_version")
    cast.gm.call("delete", oldest)
    assert bodies(cast.mei, page) == bodies(cast.gm, page) == ["two"]


def test_restoring_a_version_from_a_pages_secret_days_takes_a_second_word(cast):
    page = write(cast, "Mayor", "A murderer.", visibility="gm")
    cast.gm.patch(page, body="Kind.", visibility="table")
    restore = f"{page}history/{cast.gm.get(f'{page}history/')['results'][-1]['id']}/restore/"
    assert cast.gm.page(f"{page}history/").count("Hidden from players") == 1
    assert cast.gm.refused(restore) == (409, "restore_reveals")
    assert cast.mei.get(page)["body"] == "Kind."
    cast.gm.post(restore, force=True)
    assert cast.mei.get(page)["body"] == "A murderer."


@pytest.mark.parametrize(
    ("away", "back"), [({"visibility": "gm"}, {"visibility": "table"}), ({"archived": True}, {"archived": False})]
)
def test_only_show_puts_a_page_on_the_screens(cast, away, back):
    show(cast, page := write(cast, "Letter", "x"))
    assert cast.mei.get(f"{cast.campaign}handout/")["page"]
    cast.gm.patch(page, **away)
    cast.gm.patch(page, **back)
    assert cast.mei.get(f"{cast.campaign}handout/")["page"] is None


def test_a_replay_has_what_was_shown_each_time_less_what_has_since_been_made_secret(cast):
    show(cast, page := write(cast, "Church", "Standing, by the [[Inn|tavern]].\n\nA crypt.", visibility="gm"))
    cast.gm.patch(page, body="Burnt.\n\n:::gm A crypt. :::")
    show(cast, page)
    cast.gm.patch(page, body="Rebuilt.\n\n:::gm A crypt. :::")
    replay = cast.mei.page(f"{cast.campaign}replay/?form=markdown")
    assert [line for line in replay.splitlines() if line.startswith("> ")] == ["> Standing, by the tavern.", "> Burnt."]
    assert "A crypt." in cast.gm.page(f"{cast.campaign}replay/?edition=gm")


def test_a_replay_is_dated_in_the_readers_time_zone(cast):
    cast.gm.do(cast.campaign, "say", text="hi")
    Entry.objects.update(at=datetime(2030, 1, 1, 17, tzinfo=UTC))
    assert "2030-01-02" in cast.mei.page(f"{cast.campaign}replay/?zone=Asia/Taipei")
    assert cast.mei.refused(f"{cast.campaign}replay/?zone=../x", "get") == (400, "invalid")


def test_a_long_history_comes_a_page_at_a_time(cast):
    page = write(cast, "Diary", "0", cast.mei)
    for number in range(1, 25):
        cast.mei.patch(page, body=str(number))
    first = cast.mei.get(f"{page}history/")
    rest = cast.mei.get(first["next"].partition("/api/v1/")[2])
    assert [int(version["body"]) for version in first["results"] + rest["results"]] == list(range(24, -1, -1))
    assert (len(rest["results"]), rest["next"]) == (5, None)
    assert cast.mei.page(f"{page}history/").count('class="prose"') == 20
