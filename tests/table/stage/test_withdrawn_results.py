"""The result of a rollable table leaves the players' log with its table, and comes back with it."""

import pytest

from core.models import Entry

TABLE = "| d2 | Omens |\n|-|-|\n| 1 | The butler bows to [[Dracula]] |\n| 2 | Rain |\n"
RESULT = "Omens (d2): The butler bows to ＿＿＿"


def rolled_page(cast, body=TABLE, **fields):
    """Returns the path of a page on whose table the butler has been rolled."""
    fields = {"visibility": "table"} | fields
    page = cast.gm.post(f"{cast.campaign}pages/", title="Signs", body=body, **fields)["id"]
    cast.gm.post(f"pages/{page}/tables/0/roll/", faces=[1])
    return f"pages/{page}/"


def knows(cast, person):
    return "butler" in str(cast.log(person))


@pytest.mark.parametrize(
    "withdrawal",
    [
        {"visibility": "gm"},
        {"archived": True},
        {"body": f":::gm\n{TABLE}:::"},
        {"body": f"%%\n{TABLE}%%"},
        {"body": f"<!--\n{TABLE}-->"},
        {"body": "> [!secret]\n> " + TABLE.strip().replace("\n", "\n> ")},
        {"body": TABLE.replace("butler", "%%butler%%")},
        {"body": TABLE.replace("| 2 | Rain |", "").replace("| 1 |", "| 2 | Rain |\n:::gm\n| 1 |") + ":::"},
    ],
)
def test_a_result_and_its_quotations_go_and_come_back_with_the_table(cast, withdrawal):
    page = rolled_page(cast)
    cast.undo(revision=cast.undo(revision=cast.revision)["revision"])
    before = cast.said(cast.mei)
    cast.gm.patch(page, **withdrawal)
    assert not knows(cast, cast.mei)
    assert RESULT in cast.said()
    cast.gm.patch(page, visibility="table", archived=False, body=TABLE)
    assert cast.said(cast.mei) == before


def test_a_result_follows_the_readers_but_reaches_nobody_new(cast):
    page = rolled_page(cast, visibility="gm", readers=[cast.mei.user.id, cast.jun.user.id])
    cast.gm.patch(page, readers=[cast.mei.user.id])
    assert (knows(cast, cast.mei), knows(cast, cast.jun)) == (True, False)
    cast.gm.patch(page, visibility="table")
    assert (knows(cast, cast.jun), knows(cast, cast.spectator)) == (True, False)


@pytest.mark.parametrize("body", [TABLE.replace("bows", "nods") + "\n%%A note%%", "The table is used up."])
def test_an_ordinary_edit_takes_no_result_away(cast, body):
    cast.gm.patch(rolled_page(cast), body=body)
    assert cast.said(cast.mei) == [RESULT]


def test_a_row_that_is_taken_out_of_a_secret_page_does_not_come_back_with_it(cast):
    page = rolled_page(cast)
    cast.gm.patch(page, visibility="gm")
    cast.gm.patch(page, body=TABLE.replace("butler", "stranger"))
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page.split("/")[1]})
    assert not knows(cast, cast.mei)


def test_a_table_that_is_reworded_as_it_is_made_secret_takes_its_results_along(cast):
    cast.gm.patch(rolled_page(cast), body=f":::gm\n{TABLE.replace('bows', 'nods')}:::")
    assert not knows(cast, cast.mei)


def test_a_result_that_an_earlier_release_stored_without_its_page_is_withdrawn_too(cast):
    page = rolled_page(cast)
    entry = Entry.objects.get(revision=cast.revision)
    entry.events[0]["values"].pop("page", None)
    entry.save()
    other_page = cast.gm.post(f"{cast.campaign}pages/", title="Other", body=TABLE)["id"]
    cast.gm.patch(f"pages/{other_page}/", archived=True)
    assert knows(cast, cast.mei)
    cast.gm.patch(page, visibility="gm")
    assert not knows(cast, cast.mei)
