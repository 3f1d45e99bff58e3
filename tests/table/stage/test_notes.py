"""A page that is open at the table."""

import json
from html import unescape

import pytest

from table.stage import cues
from tests.improvised import patched

TABLE = "| 1d6 | Loot |\n|---|---|\n| 1-2 | A *mask* |\n| 3-5 | [[Tickets]] |\n"
SECRET_TABLE = ":::gm\n| d4 | Plot |\n|---|---|\n| 1-4 | The butler |\n:::\n\n"


def write(cast, body, **more):
    return cast.gm.post(f"{cast.campaign}pages/", **{"title": "Notes", "body": body} | more)["id"]


def beside_the_stage(cast, page, person=None):
    role = "player" if person else "gm"
    reply = (person or cast.gm).page(f"{cast.campaign}live/table_page/?as={role}&poll&notes={page}")
    return patched({}, json.loads(reply)["regions"])["notes"]


@pytest.mark.parametrize(("face", "text"), [(2, "A mask"), (3, "Tickets"), (6, None)])
def test_a_table_gives_the_row_that_was_rolled(cast, face, text):
    page = write(cast, f"| a | b |\n|-|-|\n| 1 | 2 |\n\n{TABLE}")
    assert cast.gm.post(f"pages/{page}/tables/0/roll/", faces=[face])["result"] == {"total": face, "text": text}
    assert cast.said(cast.mei) == []
    assert cast.gm.refused(f"pages/{page}/tables/1/roll/") == (404, "not_found")


def test_tables_are_counted_in_what_the_roller_reads_and_a_passages_result_is_the_gms(cast):
    page = write(cast, SECRET_TABLE + TABLE, visibility="table")
    assert cast.gm.post(f"pages/{page}/tables/0/roll/")["result"]["text"] == "The butler"
    assert cast.mei.post(f"pages/{page}/tables/0/roll/", faces=[1])["result"]["text"] == "A mask"
    assert cast.said(cast.jun) == ["Loot (1d6): A mask"]


def test_a_button_in_a_page_that_has_since_changed_is_refused(cast):
    page = write(cast, f"- [ ] one\n\n{TABLE}")
    version = cast.gm.get(f"pages/{page}/")["version"]
    cast.gm.patch(f"pages/{page}/", body=f"- [ ] zero\n- [ ] one\n\n{TABLE}")
    for button in ("tasks/0/", "tables/0/roll/"):
        assert cast.gm.submit(f"pages/{page}/{button}", {"version": version}).status_code == 409


def test_a_tick_changes_its_own_box_and_nothing_else(cast):
    body = "`- [ ] code`\n\n- [{}] one [ ]\n  - [{}] two\n\n:::gm\n- [{}] three\n:::\n\n> 1. [{}] four"
    page, marks = write(cast, body.format(*"    ")), [" "] * 4
    for number in (2, 0, 3, 1):
        cast.gm.submit(f"pages/{page}/tasks/{number}/", {"done": "true"})
        marks[number] = "x"
        assert cast.gm.get(f"pages/{page}/")["body"] == body.format(*marks)


def test_what_is_live_for_the_gm_and_for_a_player(cast):
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Crypt")["id"]
    handout = write(cast, "", title="Letter", kind="handout")
    cast.prepare(secret=True)
    body = "Take ２ｄ６ harm. [[Instinct check 5]] [[Crypt]] [[Letter]] [[夜襲]]\n\n:::gm\nThe butler, 1d8.\n:::"
    page = write(cast, body, visibility="table")
    gms, players = (unescape(beside_the_stage(cast, page, each)) for each in (None, cast.mei))
    only_the_gms = (scene, f"{handout}/readers/", cast.fight, "dialogs/call/", "narrate", "1d8")
    assert [(each in gms, each in players) for each in only_the_gms] == [(True, False)] * 6
    assert '"expression": "2d6"' in players
    assert gms.count("narrate") == 1


def test_a_link_to_a_secret_page_is_not_read_out_by_its_title(cast):
    write(cast, "", title="The butler did it")
    notes = unescape(beside_the_stage(cast, write(cast, "A [[The butler did it|servant]] bows.")))
    assert '"text": "A servant bows."' in notes


def test_a_pages_own_text_makes_no_button_and_cues_have_a_limit(cast, monkeypatch):
    monkeypatch.setattr(cues, "MOST_CUES", 3)
    page = cast.mei.post(f"{cast.campaign}pages/", title="x", body='<button hx-post="/x">a</button>' + " 1d6" * 9)["id"]
    article = beside_the_stage(cast, page).partition("<article")[2]
    assert (article.count("<button"), "&lt;button" in article) == (3, True)


def test_a_page_is_opened_to_chosen_players_without_the_gms_passages(cast):
    page, mei = write(cast, "You are the heir.\n\n:::gm\nNot so.\n:::"), cast.mei.user.id
    for _ in range(2):
        cast.gm.patch(f"pages/{page}/", readers=[mei])
    assert cast.said(cast.mei) == ["The GM opens “Notes” to mei"]
    read = cast.mei.get(f"pages/{page}/")
    assert (read["body"].strip(), read["editable"], read["readers"]) == ("You are the heir.", False, None)
    assert (cast.jun.refused(f"pages/{page}/", "get"), cast.said(cast.jun)) == ((404, "not_found"), [])
    assert cast.mei.refused(f"pages/{page}/", "patch", readers=[cast.jun.user.id])[0] == 403
    cast.gm.patch(f"pages/{page}/", readers=[])
    assert "heir" not in beside_the_stage(cast, page, cast.mei)


def test_readers_are_members_and_a_page_that_all_read_has_none(cast):
    secret, open_to_all = write(cast, ""), write(cast, "", visibility="table")
    assert cast.gm.refused(f"pages/{secret}/", "patch", readers=[cast.outsider.user.id]) == (400, "not_a_player")
    assert cast.gm.refused(f"pages/{open_to_all}/", "patch", readers=[cast.mei.user.id])[1] == "readers_of_open_page"


def test_a_paragraph_is_read_out_as_it_is_shown_and_a_long_one_in_parts(cast):
    page = write(cast, f"A _soft_ &amp; [maid][butler]. [[Instinct check 5]]\n\n[butler]: /x\n\n{'字' * 2001}")
    notes = unescape(beside_the_stage(cast, page))
    assert ('"text": "A *soft* & maid."' in notes, notes.count("narrate")) == (True, 3)


def test_restoring_a_secret_version_of_a_personal_page_asks_first(cast):
    page = write(cast, "The butler did it.")
    first = cast.gm.get(f"pages/{page}/history/")["results"][0]["id"]
    cast.gm.patch(f"pages/{page}/", title="Letter", body="Nobody knows.", readers=[cast.mei.user.id])
    assert cast.gm.refused(f"pages/{page}/history/{first}/restore/") == (409, "restore_reveals")
