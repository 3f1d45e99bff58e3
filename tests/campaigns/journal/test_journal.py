import re

import pytest

from campaigns.journal import markup
from campaigns.models import Page
from core.markup import passages
from tests.cast import Cast, at
from tests.pictures import picture
from tests.swapping import normalised


def write(cast, title, body, by=None, **fields):
    page = (by or cast.gm).post(f"{cast.campaign}pages/", title=title, body=body, **{"visibility": "table"} | fields)
    return f"pages/{page['id']}/"


@pytest.mark.parametrize(
    "body",
    [
        "a\n\n:::gm\nX\n:::\n\nb",
        "a\n\nb :::GM X",
        "> a\n> ：：：ｇｍ X：：： b",
        "a :::gm X :::gm X ::: X ::: b",
        "a :::gm X :::warning X ::: X ::: b",
        "a ::::gm X ::: X :::: b",
    ],
)
def test_a_passage_is_cut_out_however_it_is_written(body):
    assert re.sub(r"[\s>]", "", passages.without_secrets(body)) == "ab"


def test_a_passage_and_its_image_are_in_nothing_that_a_player_receives(db):
    received = {"mei": [], "gm": []}
    for secret in ("the butler [[Manor]] [[阿明]]", "nobody"):
        cast = Cast()
        hero, manor = cast.hero(cast.mei), write(cast, "Manor", "old")
        image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()
        page = write(cast, "Murder", f"A body.\n\n:::gm\n{secret} {image['markdown']}\n:::")
        cast.gm.patch(page, body=f"A body, and a knife.\n\n:::gm\n{secret} {image['markdown']}\n:::")
        cast.gm.call("put", f"{cast.campaign}handout/", {"page": page.split("/")[1]})
        cast.gm.patch(manor, body="old :::gm haunted :::" if "butler" in secret else "old")
        write(cast, secret[:6], "[[Manor]]", visibility="gm", tags=[secret[:6]])
        api = [
            page,
            f"{page}history/",
            manor,
            f"{manor}history/",
            f"{cast.campaign}pages/",
            f"{cast.campaign}search/?q=butler",
        ]
        pages = [page, f"{page}history/", manor, at(hero), cast.campaign]
        pages += [
            cast.campaign + part
            for part in ("journal/", "screen/", "search/?q=butler", "replay/", "replay/?form=markdown")
        ]
        for name, seen in received.items():
            person = getattr(cast, name)
            text = "\n".join([*(str(person.get(path)) for path in api), *map(person.page, pages)])
            seen.append(re.sub(r"\d{4}-\d\d-\d\d[T ][\d:.+Z]+", "", normalised(text)))
        assert cast.mei.browser.get(f"/{cast.campaign}images/{image['id']}/").status_code == 404
    assert received["mei"][0].splitlines() == received["mei"][1].splitlines()
    assert "the butler" in received["gm"][0]
    cast.gm.patch(page, body=image["markdown"])
    assert cast.mei.browser.get(f"/{cast.campaign}images/{image['id']}/").status_code == 200
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page.split("/")[1]})
    assert "data:image/webp" in cast.mei.page(f"{cast.campaign}replay/")


def test_links_reach_pages_and_characters_and_survive_a_new_title(cast):
    hero, foe, station = cast.hero(), cast.foe("Lurker"), write(cast, "車站", "")
    page = write(cast, "Notes", "[[車站|there]], [[阿明]], [[lurker]], `[[阿明]]`")
    cast.gm.patch(station, title="廢站")
    html = cast.mei.page(page)
    assert f'href="/{station}" rel="noopener noreferrer">there' in html
    assert (html.count(f'href="/{at(hero)}"'), foe in html, foe in cast.gm.page(page)) == (1, False, True)
    assert [each["title"] for each in cast.mei.get(station)["backlinks"]] == ["Notes"]
    assert page in cast.mei.page(at(hero))


def test_a_players_edit_keeps_the_gms_passage_and_any_version_can_be_restored(cast):
    page = write(cast, "Diary", "first", cast.mei)
    version = cast.mei.get(page)["version"]
    cast.gm.patch(page, body="first\n\n:::gm she is wrong :::")
    cast.mei.patch(page, body="second", version=version)
    assert cast.gm.get(page)["body"] == "second\n\n:::gm she is wrong :::"
    assert cast.mei.refused(page, "patch", body="third", version=version) == (409, "stale_text")
    assert cast.mei.refused(page, "patch", body=":::gm x") == (403, "gm_passage")
    oldest = cast.mei.get(f"{page}history/")["results"][-1]
    assert cast.mei.post(f"{page}history/{oldest['id']}/restore/")["body"] == "first"
    assert len(cast.gm.get(f"{page}history/")["results"]) == 4


def test_search_finds_chinese_inside_pages_notes_and_the_log_and_no_whisper_of_others(cast):
    write(cast, "車站", "我們在車站找到黑血與煤。")
    hero = cast.hero(cast.jun)
    cast.jun.patch(at(hero), background="喝黑血長大", notes="偷藏了煤")
    cast.jun.do(cast.campaign, "say", text='這是"黑血"嗎？100%')
    cast.gm.do(cast.campaign, "say", text="煤在鐘樓", to=[cast.jun.user.id])

    def found(person, text):
        return [hit["kind"] for hit in person.get(f"{cast.campaign}search/?q={text}")["results"]]

    # The rules explain black blood under several names, and the library has coal.
    assert found(cast.mei, "黑血")[-4:] == found(cast.jun, "煤") == ["term", "page", "character", "log"]
    assert found(cast.mei, "煤") == ["term", "page"]
    assert found(cast.mei, '"黑血" 0%25') == ["log"]
    assert found(cast.mei, "speaker") == []


def test_script_in_a_page_a_name_or_a_chat_line_stays_text_in_the_app_and_the_replay(cast):
    trap = '<script>alert(1)</script><img src=x onerror="alert(1)">'
    hero = cast.hero(cast.mei, name=trap)
    page = write(
        cast, trap, f"{trap}\n\n[a](javascript:alert(1)) ![b](https://example.org/x.png) [[{trap}]]", tags=[trap]
    )
    cast.gm.patch(cast.campaign, name=trap)
    cast.gm.do(cast.campaign, "begin_night", name=trap)
    cast.gm.do(cast.campaign, "say", text=trap, alias=trap)
    cast.mei.do(cast.campaign, "say", text=trap, character=hero)
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page.split("/")[1]})
    for path in (
        page,
        *(cast.campaign + part for part in ("journal/", "log/", "search/?q=alert", "replay/", "replay/?form=markdown")),
    ):
        text = cast.mei.page(path)
        assert "alert(1)" in text
        assert not re.search(r'(?<!\\)<(script\\?>alert|img src=("https|x))|href="javascript', text), path


def test_a_passage_stays_after_its_line_when_a_player_edits_round_it():
    assert passages.with_secrets_of("a\n\n:::gm X :::\n\nb", "new\n\na\n\nb!") == "new\n\na\n\n:::gm X :::\n\nb!"


def test_what_was_written_while_a_page_was_archived_is_not_in_the_players_history(cast):
    page = write(cast, "Inn", "one")
    for change in ({"archived": True}, {"body": "draft"}, {"body": "two"}, {"archived": False}):
        cast.gm.patch(page, **change)
    assert [each["body"] for each in cast.mei.get(f"{page}history/")["results"]] == ["two"]


def test_search_ignores_case_in_any_alphabet_and_no_tag_breaks_the_export(cast):
    write(cast, "Éowyn", "ＮＰＣ Straße", tags=["a\u2028\u2028b"])
    cast.gm.do(cast.campaign, "say", text="Éowyn ＮＰＣ Straße")
    for word in ("éowyn", "ＮＰＣ", "Straße"):
        assert len(cast.mei.get(f"{cast.campaign}search/?q={word}")["results"]) == 2
    assert cast.gm.request("get", f"{cast.campaign}export/").status_code == 200


@pytest.mark.parametrize(
    ("body", "html"),
    [
        ("他說**「快跑」**就走了", "他說<strong>「快跑」</strong>就走了"),
        ("**注意：**門後有*東西*。", "<strong>注意：</strong>門後有<em>東西</em>。"),
        ("三 * 四 * 五，`**「碼」**`", "三 * 四 * 五，<code>**「碼」**</code>"),
        ('a**"b"**c', 'a**"b"**c'),
        ("他~~「舊」~~的", "他<s>「舊」</s>的"),
        ("一~二~三", "一~二~三"),
    ],
)
def test_emphasis_needs_no_spaces_in_chinese(body, html):
    assert markup.render(body, {}, str).strip() == f"<p>{html}</p>"


def test_the_editor_offers_links_only_to_what_the_writer_can_see(cast):
    write(cast, "鐘樓", "")
    write(cast, "真相", "", visibility="gm")
    cast.foe("幕後黑手"), cast.hero(cast.mei)

    def offered(person):
        found = "".join(person.page(f"{cast.campaign}journal/links/?q={letter}") for letter in "鐘真黑明")
        return set(re.findall(r'data-link="([^"]+)"', found))

    assert (offered(cast.gm), offered(cast.mei)) == ({"鐘樓", "真相", "幕後黑手", "阿明"}, {"鐘樓", "阿明"})


def test_tables_keep_their_links_and_alignment_and_tasks_have_boxes():
    html = markup.render(
        "| 人 | 錢 |\n|:-:|--:|\n| [[頁|名]] | [[頁\\|號]] |\n\n- [ ] 煤\n- [x] 水\n\n`[[a|b]]`", {"頁": "/p"}, str
    )
    assert re.findall(r'<td class="(\w+)"><a href="/p"[^>]*>(.)</a>', html) == [("center", "名"), ("right", "號")]
    assert ["checked" in box for box in re.findall(r"<input[^>]*disabled[^>]*>", html)] == [False, True]
    assert "<code>[[a|b]]</code>" in html


@pytest.mark.parametrize(
    "body",
    [
        ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 260 + "\n") * 32,
        f"[a]: /{'x' * 20_000}\n\n" + "[a] " * 7000,
        ":::gm a::: " * 4500,
        "*a* " * 12_000,
    ],
    ids=["cells", "references", "passages", "spans"],
)
def test_a_page_that_would_cost_too_much_to_draw_is_refused_or_if_stored_already_shown_as_text(cast, body):
    assert cast.mei.refused(f"{cast.campaign}pages/", title="x", body=body) == (413, "page_too_intricate")
    page = write(cast, "x", "")
    assert cast.gm.refused(page, "patch", body=body) == (413, "page_too_intricate")
    Page.objects.update(body=body)
    assert len(body) < len(cast.gm.page(page)) < 2 * len(body) + 20_000


def test_the_longest_page_of_ordinary_writing_is_within_the_budget(cast):
    table = "|名|價|重|註|\n|-|-|-|-|\n" + "|煤|3|1|無|\n" * 300
    body = table + "\n" + "他說**快跑**，就往[[車站]]去了，頭也不回。\n\n" * 1700
    assert 45_000 < len(body) <= 50_000
    assert cast.gm.page(write(cast, "x", body)).count("<strong>快跑") == 1700


def test_search_finds_either_script_and_shows_words_and_no_markup(cast):
    write(cast, "地圖", "![舊圖](image:aaaaaaaaaaaaaaaa) 去[[車站|那裡]]看[鐘樓](https://example.org)")
    cast.hero(name="鐘樓怪人")
    cast.gm.do(cast.campaign, "say", text="钟楼塌了")
    for word in ("钟楼", "鐘樓"):
        hits = cast.mei.get(f"{cast.campaign}search/?q={word}")["results"]
        assert [hit["kind"] for hit in hits] == ["page", "character", "log", "log"]
        assert hits[0]["excerpt"] == "舊圖 去那裡看鐘樓"
