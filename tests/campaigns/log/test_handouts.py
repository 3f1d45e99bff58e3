"""Taking a handout back, and writing one into a replay."""

import json
import re

import pytest

from campaigns.log import embedded_pictures
from campaigns.models import Page
from tests.campaigns.journal.test_journal import write
from tests.campaigns.journal.test_journal_secrets import show
from tests.pictures import picture


def readable(cast, person):
    answers = [person.get(cast.campaign + path) for path in ("log/", "pages/", "search/?q=shows", "search/?q=opens")]
    screens = ("table/", "log/", "replay/", "replay/?form=markdown&bookkeeping=true")
    return json.dumps(answers) + "".join(person.page(cast.campaign + path) for path in screens)


def take_back(cast, **which):
    cast.gm.call("put", f"{cast.campaign}handout/", {"take_back": True, **which})


@pytest.mark.parametrize("change", [{"visibility": "gm"}, {"archived": True}])
def test_nothing_names_a_handout_that_is_withdrawn(cast, change):
    page = write(cast, "Forgery", "| 1d2 | |\n|-|-|\n| 1-2 | x |")
    show(cast, page)
    cast.gm.post(f"{page}tables/0/roll/")
    assert "Forgery" in readable(cast, cast.mei)
    cast.gm.patch(page, **change)
    assert "Forgery" not in readable(cast, cast.mei) + readable(cast, cast.spectator)
    assert "The GM shows “Forgery”" in cast.said()


def test_a_handout_taken_from_one_reader_stays_with_the_other(cast):
    page = write(cast, "Forgery", "x", visibility="gm", readers=[cast.mei.user.id, cast.jun.user.id])
    cast.gm.patch(page, readers=[cast.jun.user.id])
    assert "Forgery" not in readable(cast, cast.mei)
    assert cast.said(cast.jun) == ["The GM opens “Forgery” to jun"]


def test_the_lines_of_an_archived_page_come_back_with_it_and_those_of_a_secret_one_do_not(cast):
    page = write(cast, "Letter", "A slip.", visibility="gm", readers=[cast.mei.user.id])
    show(cast, page)
    before = [cast.log(cast.mei), cast.log(cast.jun)]
    cast.gm.patch(page, archived=True)
    assert cast.said(cast.mei) == []
    cast.gm.patch(page, archived=False)
    assert [cast.log(cast.mei), cast.log(cast.jun)] == before
    cast.gm.patch(page, visibility="gm")
    cast.gm.patch(page, visibility="table", body="Mended.")
    assert "slip" not in readable(cast, cast.jun)


def test_taking_a_showing_back_leaves_the_page_with_those_who_had_been_handed_it(cast):
    page = write(cast, "Forgery", "x", visibility="gm", readers=[cast.mei.user.id, cast.jun.user.id])
    cast.gm.patch(page, readers=[cast.mei.user.id])
    show(cast, page)
    assert cast.mei.refused(f"{cast.campaign}handout/", "put", take_back=True) == (403, "gm_only")
    take_back(cast)
    assert cast.gm.get(page)["readers"] == [cast.mei.user.id]
    assert cast.jun.get(f"{cast.campaign}handout/")["page"] is None
    assert "Forgery" not in readable(cast, cast.jun)


def test_an_old_file_of_a_campaign_names_no_withdrawn_handout_either(cast):
    show(cast, write(cast, "Forgery", "x"))
    Page.objects.update(visibility="gm")
    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/"))
    copy = cast.gm.upload("campaigns/import/", file).json()["id"]
    assert "Forgery" not in cast.gm.page(f"campaigns/{copy}/replay/")


HANDOUT = """## Notice

~~Three bodies~~ **two** *passengers*, [[Inn|here]], [a map](https://example.org/a) <b>[b]x

- [x] coal
- water

| Who | Fare |
|:-:|--:|
| `a` | 3 |

![A stamp](image:{image})"""


@pytest.fixture
def replay(cast):
    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    show(cast, write(cast, "Letter", HANDOUT.format(image=image)))
    return lambda form: cast.mei.page(f"{cast.campaign}replay/?form={form}")


def test_a_handout_keeps_its_marks_and_its_picture_in_markdown(replay):
    lines = [line.removeprefix("> ") for line in replay("markdown").splitlines() if line.startswith("> ")]
    assert [line for line in lines[:-1] if line] == [
        "#### Notice",
        r"~~Three bodies~~ **two** *passengers*, here, [a map](https://example.org/a) \<b\>\[b\]x",
        "- [x] coal",
        "- water",
        "| Who | Fare |",
        "| :-: | --: |",
        "| `a` | 3 |",
    ]
    assert lines[-1].startswith("![A stamp](data:image/webp;base64,")


def test_a_handout_keeps_its_marks_and_its_picture_in_bbcode(cast, replay):
    text = replay("bbcode")
    assert "[s]Three bodies[/s] [b]two[/b] [i]passengers[/i], here, " in text
    assert "[url=https://example.org/a]a map[/url] <b>［b］x" in text
    assert "[list]\n[*]☑ coal\n[*]water\n[/list]" in text
    assert "[tr][td]a[/td][td]3[/td][/tr]" in text
    address = re.search(r"\[img\]http://testserver(.*?)\[/img\]", text)[1]
    assert cast.mei.browser.get(address).status_code == 200


def test_a_replay_names_the_pictures_that_it_has_no_room_for(cast, replay, monkeypatch):
    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Crypt", image=image)["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    assert "lacks" not in replay("html")
    monkeypatch.setattr(embedded_pictures, "MOST_BYTES", 1)
    assert "lacks some for: Crypt." in replay("html")
    monkeypatch.setattr(embedded_pictures, "MOST_BYTES", 0)
    assert "lacks some for: Letter, Crypt." in replay("html")
    assert "lacks some for: Letter." in replay("markdown")


@pytest.mark.parametrize(
    "body",
    ["*" * 3000 + "deep" + "*" * 3000, "- \n-\n\n#\n\n>\n\n|a|\n|-|\n\n[](x) ![]() deep"],
    ids=["nested", "empty"],
)
def test_any_page_that_is_accepted_can_be_exported_and_found(cast, body):
    show(cast, write(cast, "Letter", body))
    for path in ("replay/", "replay/?form=markdown", "replay/?form=bbcode", "search/?q=deep"):
        assert "deep" in cast.mei.page(cast.campaign + path)
