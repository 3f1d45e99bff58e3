"""Read marks, the account of what happened, and the order of the full log."""

import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from campaigns.log import absence
from campaigns.models import ReadMark
from core import log
from core.live.hub import HUB
from rules.registry import GAMES
from tests.campaigns.log.test_talk import say
from tests.cast import at


def unread(cast, person):
    answer = person.get(f"{cast.campaign}unread/")
    return answer["count"], answer["first"]


def account(cast, person):
    return [happening["event"]["text"] for happening in person.get(f"{cast.campaign}away/")["happened"]]


def test_only_other_peoples_talk_that_one_may_read_is_unread(cast):
    say(cast, cast.mei, "mine")
    say(cast, cast.jun, "hush", secret=True)
    say(cast, cast.jun, "1d6")
    cast.jun.do(cast.campaign, "retract", revision=say(cast, cast.jun, "oops"))
    first = say(cast, cast.jun, "tea?", channel="aside")
    say(cast, cast.jun, "psst", to=[cast.mei.user.id])
    say(cast, cast.gm, "Night falls.", narrating=True)
    assert unread(cast, cast.mei) == (3, first)
    assert [unread(cast, person)[0] for person in (cast.gm, cast.spectator)] == [4, 3]
    assert cast.mei.get("me/home/")["campaigns"][0]["unread"] == 3
    assert "3 unread" in cast.mei.page("")


def test_a_mark_moves_only_forward_and_never_past_the_present(cast):
    first, second = say(cast, cast.gm, "a"), say(cast, cast.gm, "b")
    assert cast.mei.post(f"{cast.campaign}read/", revision=first) == {"count": 1, "first": second}
    assert cast.mei.post(f"{cast.campaign}read/", revision=0) == {"count": 1, "first": second}
    assert cast.mei.post(f"{cast.campaign}read/", revision=10**6) == {"count": 0, "first": None}
    third = say(cast, cast.gm, "c")
    assert (unread(cast, cast.mei), unread(cast, cast.jun)) == ((1, third), (3, first))


def test_reading_the_story_leaves_whispers_unread_and_tells_nobody(
    cast, monkeypatch, django_capture_on_commit_callbacks
):
    whisper = say(cast, cast.jun, "psst", to=[cast.mei.user.id])
    last = say(cast, cast.gm, "a")
    monkeypatch.setattr(HUB, "publish", lambda *_: pytest.fail("Pages were redrawn."))
    monkeypatch.setattr(HUB, "publish_command", lambda *_: pytest.fail("Pages were redrawn."))
    with django_capture_on_commit_callbacks(execute=True):
        assert cast.mei.submit(f"{cast.campaign}read/", {"main": last}).status_code == 204
    assert (unread(cast, cast.mei), cast.revision) == ((1, whisper), last)
    for fields in ({"main": "-1"}, {"main": "x"}, {"other": "1"}):
        assert cast.mei.submit(f"{cast.campaign}read/", fields).status_code == 400


def test_newcomers_and_the_members_of_an_earlier_release_start_with_nothing_unread(cast):
    say(cast, cast.gm, "a")
    cast.outsider.post(f"invites/{cast.code}/accept/")
    assert unread(cast, cast.outsider) == (0, None)

    ReadMark.objects.all().delete()
    migration = import_module("campaigns.migrations.0017_read_marks_and_quotes")
    migration.mark_everything_read(apps, SimpleNamespace(connection=connection))
    later = say(cast, cast.gm, "b")
    assert unread(cast, cast.mei) == (1, later)


def test_the_account_has_what_others_did_to_ones_character_and_still_stands(cast):
    hero, other = cast.hero(cast.mei), cast.hero(cast.jun, "乙")
    cast.gm.do(at(hero), "damage", amount=1)
    cast.mei.post(f"{cast.campaign}read/", revision=cast.revision)
    cast.gm.do(at(hero), "damage", amount=2)
    cast.gm.do(at(hero), "add_effect", name="dread")
    cast.gm.do(at(other), "damage", amount=3)
    cast.mei.do(at(hero), "damage", amount=4)
    cast.gm.do(at(hero), "damage", amount=5)
    cast.undo()
    assert account(cast, cast.mei) == ["阿明 takes 2 damage", "阿明 is under “dread”"]
    assert "While you were away" in cast.mei.page(f"{cast.campaign}table/")
    assert account(cast, cast.spectator) == []


def test_a_long_account_says_that_there_is_more(cast, monkeypatch):
    monkeypatch.setattr(absence, "MOST_TOLD", 1)
    hero = cast.hero(cast.mei)
    for amount in (1, 2):
        cast.gm.do(at(hero), "damage", amount=amount)
    assert account(cast, cast.mei) == ["阿明 takes 2 damage"]
    assert "The log has the rest." in cast.mei.page(f"{cast.campaign}table/")


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_each_event_of_an_account_names_a_character(game):
    assert [code for code in game.log.personal if "{character}" not in game.words.events[code].en] == []


@pytest.mark.parametrize("filters", ["", "show=talk&"])
def test_the_full_log_runs_oldest_first_in_both_directions(cast, monkeypatch, filters):
    monkeypatch.setattr(log, "PAGE", 2)
    said = [say(cast, cast.gm, "x") for _ in range(5)]

    def shown(query):
        page = cast.mei.page(f"{cast.campaign}log/?{filters}{query}")
        revisions = [int(key) for key in re.findall(r'<li data-key="(\d+)"', page)]
        return revisions, ">Earlier<" in page, ">Later<" in page

    assert shown("") == (said[:2], False, True)
    assert shown(f"after={said[1]}") == (said[2:4], True, True)
    assert shown(f"after={said[3]}") == (said[4:], True, False)
    assert shown(f"before={said[2]}") == (said[:2], False, True)
    assert shown(f"before={log.HIGHEST_REVISION}") == (said[3:], True, False)
