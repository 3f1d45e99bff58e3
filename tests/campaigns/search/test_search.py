"""A search loses no result and no word."""

from campaigns.search import queries
from tests.campaigns.journal.test_journal import write


def hits(cast, text):
    return cast.mei.get(f"{cast.campaign}search/?q={text}")["results"]


def test_every_result_of_every_kind_is_on_one_of_the_pages(cast, monkeypatch):
    monkeypatch.setattr(queries, "PAGE_OF_A_KIND", 2)
    for number in range(5):
        write(cast, f"Page {number}", "zebra")
    for number in range(3):
        cast.gm.do(cast.campaign, "say", text=f"zebra {number}")
    found, path = [], f"{cast.campaign}search/?q=zebra"
    while path:
        answer = cast.mei.get(path)
        found += [hit["id"] for hit in answer["results"]]
        path = (answer["next"] or "").partition("/api/v1/")[2]
    assert len(found) == len(set(found)) == 8
    assert "q=zebra&amp;skip=2" in cast.mei.page(f"{cast.campaign}search/?q=zebra")
    last = cast.mei.page(f"{cast.campaign}search/?q=zebra&skip=4")
    assert ("Page 0" in last, "More results" in last) == (True, False)


def test_the_eleventh_word_counts_too(cast):
    ten = "a b c d e f g h i j"
    write(cast, "With", f"{ten} zebra")
    write(cast, "Without", ten)
    cast.hero(name=ten)
    assert [hit["title"] for hit in hits(cast, f"{ten} zebra")] == ["With"]


def test_an_excerpt_has_words_and_no_marks(cast):
    write(cast, "Notes", "## 車站\n\n- [ ] 他說**快跑** `now`\n\n| a | b |\n|---|---|\n| ~~c~~ | d |\n\n> e")
    cast.gm.do(cast.campaign, "narrate", text="**快跑**！")
    assert [hit["excerpt"] for hit in hits(cast, "快跑")] == ["車站 他說快跑 now a b c d e", "快跑！"]
    assert [hit["title"] for hit in hits(cast, "他說快跑")] == ["Notes"]
