"""Channels, speakers, and second thoughts about a line."""

import json
import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from campaigns.log import conversation, emphasis
from core.models import Entry
from tests.cast import at
from tests.pictures import picture
from tests.sheets.test_characters import upload


def say(cast, by, text, **fields):
    by.do(cast.campaign, "say", text=text, **fields)
    return cast.revision


def regions(cast, person, options="", role="player"):
    reply = person.page(f"{cast.campaign}live/table_page/?as={role}&poll&{options}")
    return json.loads(reply)["regions"]


def news(cast, person):
    return json.loads("".join(regions(cast, person)["news"]))


def test_each_line_is_under_one_tab(cast):
    hero = cast.hero(cast.mei)
    say(cast, cast.mei, "hello")
    say(cast, cast.mei, "tea?", channel="aside")
    say(cast, cast.mei, "1d6", channel="aside")
    say(cast, cast.mei, "psst", to=[cast.jun.user.id])
    say(cast, cast.mei, "1d6", secret=True)
    say(cast, cast.mei, "/check Instinct 5", character=hero)
    cast.mei.patch(at(hero), name="甲")
    channels = [entry["channel"] for entry in cast.log()]
    assert channels == ["game", "main", "aside", "aside", "whisper", "whisper", "main", "game"]


def test_a_log_from_before_the_tabs_is_sorted_into_them(cast):
    say(cast, cast.mei, "hello")
    say(cast, cast.mei, "psst", to=[cast.jun.user.id])
    cast.hero()
    before = cast.log()
    Entry.objects.update(channel="game")
    import_module("campaigns.migrations.0006_sort_the_log").sort(apps, SimpleNamespace(connection=connection))
    assert cast.log() == before


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("a *b* **c** ***d***", "a <em>b</em> <strong>c</strong> <strong><em>d</em></strong>"),
        ("他*真的*來了", "他<em>真的</em>來了"),
        ("2*3*4 and * alone *", "2*3*4 and * alone *"),
        ("*one\ntwo*", "*one\ntwo*"),
    ],
)
def test_emphasis(typed, html):
    assert emphasis.styled(typed, emphasis.HTML, str) == html


def test_emphasis_lets_no_html_through(cast):
    say(cast, cast.mei, "**<script>x</script>**")
    assert "<strong>&lt;script&gt;" in cast.jun.page(f"{cast.campaign}table/")


@pytest.mark.parametrize("typed", ["/me 拔刀", "／ｍｅ　拔刀", "/ME拔刀"])
def test_me_tells_what_the_speaker_does(cast, typed):
    say(cast, cast.mei, typed, character=cast.hero(cast.mei))
    event = cast.log()[-1]["events"][0]
    assert (event["text"], event["values"]["manner"]) == ("拔刀", "emote")


def test_narration_is_the_gms_and_is_never_rolled(cast):
    cast.gm.do(cast.campaign, "narrate", text="2d6")
    assert cast.said(cast.mei) == ["2d6"]
    assert cast.mei.refused(f"{cast.campaign}commands/", type="narrate", text="x") == (403, "gm_only")


def test_a_hidden_npc_is_heard_from_the_composer_by_its_name_alone(cast):
    foe = cast.foe("Lurker")
    assert cast.gm.submit(f"{cast.campaign}say/", {"text": "Boo", "speaker": f"character:{foe}"}).status_code == 204
    page = cast.mei.page(f"{cast.campaign}table/")
    assert ("Lurker" in page, "Boo" in page, foe in page) == (True, True, False)
    assert cast.mei.refused(at(foe), "get") == (404, "not_found")


def test_a_line_past_the_limit_is_refused(cast):
    reply = cast.mei.submit(f"{cast.campaign}say/", {"text": "字" * 2001})
    assert (reply.status_code, "2000" in reply.content.decode().replace(",", "")) == (400, True)
    assert cast.mei.submit(f"{cast.campaign}say/", {"text": "字\r\n" * 999 + "字"}).status_code == 204


def test_a_line_keeps_the_face_that_spoke_it(cast):
    hero = cast.hero(cast.mei)
    upload(cast.mei, hero, picture())
    cast.mei.do(at(hero), "set_look", colour="teal", crop={"x": 50, "y": 30, "size": 40})
    say(cast, cast.mei, "hello", character=hero)
    cast.mei.call("delete", f"{at(hero)}portrait/")
    line = cast.jun.page(f"{cast.campaign}table/").partition('id="live-log"')[2]
    assert ("teal" in line, 'viewBox="30 10 40 40"' in line) == (True, True)
    face = re.search(r'href="(/campaigns/\w+/pictures/[^"]+)"', line)[1]
    assert cast.jun.browser.get(face).headers["Content-Type"] == "image/webp"


def test_only_its_author_amends_a_line_and_a_roll_stands(cast):
    line, roll, send = say(cast, cast.mei, "helo"), say(cast, cast.mei, "1d6"), f"{cast.campaign}commands/"
    for other in (cast.jun, cast.gm):
        assert other.refused(send, type="amend", revision=line, text="x") == (403, "not_your_line")
    for command in ({"type": "amend", "text": "x"}, {"type": "retract"}):
        assert cast.mei.refused(send, revision=roll, **command) == (409, "not_talk")
    cast.mei.do(cast.campaign, "amend", revision=line, text="1d100")
    assert cast.said(cast.jun)[0] == "1d100"
    assert "helo" not in str(cast.log())


def test_a_whisper_to_others_is_no_line_at_all(cast):
    line = say(cast, cast.mei, "psst", secret=True)
    assert cast.jun.refused(f"{cast.campaign}commands/", type="retract", revision=line) == (404, "not_found")
    cast.mei.do(cast.campaign, "amend", revision=line, text="hush")
    assert cast.said(cast.jun) == []


def test_a_retracted_line_comes_back_unless_the_gm_retracted_it(cast):
    line, send = say(cast, cast.mei, "rude"), f"{cast.campaign}commands/"
    cast.mei.do(cast.campaign, "retract", revision=line)
    assert "rude" not in str(cast.log(cast.mei))
    assert cast.mei.refused(send, type="amend", revision=line, text="x") == (409, "line_retracted")
    cast.mei.do(cast.campaign, "retract", revision=line, retracted=False)
    assert cast.said(cast.jun)[0] == "rude"
    cast.gm.do(cast.campaign, "retract", revision=line)
    assert cast.mei.refused(send, type="retract", revision=line, retracted=False) == (403, "gm_only")


def test_news_counts_other_peoples_talk_that_the_reader_may_read(cast):
    main, aside = say(cast, cast.jun, "hello"), say(cast, cast.jun, "tea?", channel="aside")
    whisper = say(cast, cast.jun, "psst", to=[cast.mei.user.id])
    say(cast, cast.jun, "hush", secret=True)
    say(cast, cast.jun, "1d6")
    cast.hero(cast.jun)
    made = cast.revision
    say(cast, cast.mei, "mine")
    say(cast, cast.jun, "hush again", secret=True)
    cast.foe()
    assert news(cast, cast.mei) == {"main": [main], "aside": [aside], "whisper": [whisper], "game": [made]}


def test_older_lines_load_a_page_at_a_time_and_the_newest_make_room(cast, monkeypatch):
    monkeypatch.setattr(conversation, "MOST_LINES", 70)
    people = [cast.gm, cast.mei, cast.jun]
    said = [str(say(cast, people[number % 3], "x")) for number in range(80)]
    shown = regions(cast, cast.mei)["log"]["order"]
    assert shown == said[-30:]
    for end, expected, beyond in ((0, said[-60:], "main"), (0, said[:70], "later"), (-1, said[39:], "main")):
        page = regions(cast, cast.mei, f"older=main&since={shown[end]}")
        shown = page["log"]["order"]
        assert (shown, "".join(page["longer"])) == (expected, beyond)


def test_a_hidden_npc_does_not_speak_aloud_from_its_own_sheet(cast):
    foe = cast.foe("Lurker")
    assert 'name="aloud" value="false"' in cast.gm.page(at(foe))
    cast.gm.submit(f"{cast.campaign}say/", {"text": "brb", "speaker": f"character:{foe}", "aloud": "false"})
    assert cast.said(cast.mei) == []


def test_an_alias_keeps_its_name_on_a_roll_and_loses_it_with_a_retraction(cast):
    say(cast, cast.gm, "1d6", alias="Guard")
    cast.gm.do(cast.campaign, "retract", revision=say(cast, cast.gm, "Boo", alias="Lurker"))
    assert [name in str(cast.log(cast.mei)) for name in ("Guard", "Lurker")] == [True, False]


def test_check_is_talk_unless_a_check_or_a_number_follows(cast):
    say(cast, cast.mei, "/check this out")
    assert cast.said() == ["/check this out"]
    mistyped = {"type": "say", "text": "/check Instnct 5", "character": cast.hero(cast.mei)}
    assert cast.mei.refused(f"{cast.campaign}commands/", **mistyped) == (400, "unknown_check")


def test_a_text_that_is_too_long_is_refused_in_characters(cast):
    reply = cast.gm.request("post", f"{cast.campaign}scenes/", {"title": "x", "text": "x" * 5001})
    assert "5000 characters at most" in reply.json()["detail"]
