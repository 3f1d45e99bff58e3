"""A zip of Markdown notes becomes pages whose links lead where they did."""

import io
import unicodedata
from zipfile import ZipFile

import pytest

from core.markup import passages
from rules.errors import InvalidError, TooLargeError
from table.adventures.notes import arriving, gm_passages, reading, zip_names

PICTURE = "image:" + "a" * 16


def zipped(files, names_in=None):
    """With `names_in`, the names are in that encoding and the zip does not say so."""
    file = io.BytesIO()
    stand_ins = {}
    with ZipFile(file, "w") as archive:
        for number, (name, content) in enumerate(files.items()):
            if names_in:
                stored = name.encode(names_in)
                name = str(number).rjust(len(stored), "~")
                stand_ins[name.encode()] = stored
            archive.writestr(name, content)
    content = file.getvalue()
    for stand_in, stored in stand_ins.items():
        content = content.replace(stand_in, stored)
    return ZipFile(io.BytesIO(content))


def brought(files, **options):
    archive = zipped(files)
    listing = zip_names.list_files(archive)
    notes = reading.read_notes(archive, listing.files, in_adventure=False)
    others = [path for path in listing.files if not reading.is_note(path)]
    ready = arriving.ready_pages(notes.pages, others, lambda path: PICTURE if ".png" in path else None, **options)
    pages = {f"{page.folder}/{page.title}": page for page in ready.pages}
    return pages, listing.warnings + notes.warnings + ready.warnings


def test_links_of_every_form_lead_to_their_notes_and_pictures():
    expected = {
        "[[Inn]]": "[[South/Inn]]",
        "[[North/Inn#Cellar|the inn]]": "[[North/Inn#Cellar|the inn]]",
        "[[Vault/Old well (dry)]]": "[[Old well (dry)]]",
        "[it](../Old%20well%20(dry).md#Rim)": "[[Old well (dry)#Rim|it]]",
        '[it](<../North/Inn.md> "tip")': "[[North/Inn|it]]",
        "![[old well (dry).md]]": "![[old well (dry)]]",
        "![[Map.PNG|300]]": f"![|300]({PICTURE})",
        "| ![[map.png\\|30x20]] |": f"| ![\\|30]({PICTURE}) |",
        "![A map](../art/map.png)": f"![A map]({PICTURE})",
        "[![](map.png)](https://example.org)": f"[![]({PICTURE})](https://example.org)",
        "[gone](Gone.md)": "[[Gone|gone]]",
        "[web](https://example.org/Inn.md) `[[Inn]]` [[2d6]]": "[web](https://example.org/Inn.md) `[[Inn]]` [[2d6]]",
        "![[lost.png]] [[rules.pdf]]": "![[lost.png]] [[rules.pdf]]",
    }
    files = dict.fromkeys(["North/Inn.md", "South/Inn.md", "Old well (dry).md", "art/map.png", "rules.pdf"], "")
    files |= {"South/Road.md": "\n".join(expected), ".obsidian/app.json": "", ".trash/Old.md": "", "._Inn.md": ""}
    pages, warnings = brought({f"Vault/{path}": text for path, text in files.items()} | {"__MACOSX/Vault/x.md": ""})

    assert list(pages) == ["North/Inn", "South/Inn", "/Old well (dry)", "South/Road"]
    assert pages["South/Road"].body.split("\n") == list(expected.values())
    assert [name in each for name, each in zip([".trash", "lost.png", "rules.pdf"], warnings, strict=True)] == [
        True
    ] * 3


def test_a_title_that_the_campaign_has_gets_a_number_and_its_links_follow():
    files = {"Inn.md": "", "Inn (2).md": "", "Road.md": "[[Inn]] [[Inn (2)]] [[Crypt|down]]"}
    pages, _ = brought(files, taken_titles={"inn"}, renamed={"crypt": "Crypt (2)"})
    assert list(pages) == ["/Inn (3)", "/Inn (2)", "/Road"]
    assert pages["/Road"].body == "[[Inn (3)]] [[Inn (2)]] [[Crypt (2)|down]]"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp950"])
def test_front_matter_is_read_however_the_note_was_saved(encoding):
    text = "---\r\ntags:\r\n  - 人物\r\n  - '#no'\r\nid: 007\r\n---\r\n旅店的主人很和氣，他說這裡的井已經乾了。"
    pages, warnings = brought({"a.MD": text.encode(encoding)})
    assert pages["/a"].tags == ("人物", "no")
    assert pages["/a"].body == ":::gm\n---\nid: 007\n---\n:::\n旅店的主人很和氣，他說這裡的井已經乾了。"
    assert len(warnings) == (encoding == "cp950")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("人物/許功蓋.md", "cp950"),
        ("地點/舊井.md", "cp950"),
        ("地点/旧井.md", "gbk"),
        ("場所/古い井戸.md", "cp932"),
        ("Café.md", "cp437"),
        (unicodedata.normalize("NFD", "舊井 Café.md"), "utf-8"),
    ],
)
def test_names_are_read_in_the_encoding_of_the_computer_that_zipped_them(name, encoding):
    assert list(zip_names.list_files(zipped({name: ""}, encoding)).files) == [unicodedata.normalize("NFC", name)]


@pytest.mark.parametrize("content", ["x" * 50_001, "x" * 300_000, "a\n\n" * 12_000, b"\x89PNG\0\0\xff"], ids=range(4))
def test_a_note_that_cannot_be_a_page_is_refused_by_name(content):
    with pytest.raises((TooLargeError, InvalidError)) as refusal:
        brought({"Good.md": "", "Bad.md": content})
    assert refusal.value.values["path"] == "Bad.md"


def test_tags_that_do_not_fit_are_kept_in_the_text():
    pages, warnings = brought(
        {"a.md": f"---\ntags: [{', '.join(map(str, range(31)))}]\n---\n", "b.md": "---\ntags: #x\n---"}
    )
    assert ("30]" in pages["/a"].body, "#x" in pages["/b"].body, len(warnings)) == (True, True, 2)


@pytest.mark.parametrize(
    "body",
    ["a\n:::gm\nSECRET\n\n> quote\n:::\nb", "a :::gm SECRET::: b", "a :::gm 5%% SECRET::: b", "a\n:::gm\nSECRET"],
)
def test_a_passage_stays_secret_on_its_way_to_obsidian_and_back(body):
    there = gm_passages.for_obsidian(body)
    back = gm_passages.from_obsidian(there)
    for text in (there, back):
        assert "SECRET" in text
        assert passages.without_secrets(text).split() == passages.without_secrets(body).split()
    assert gm_passages.for_obsidian(back) == there
