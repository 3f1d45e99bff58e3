"""The syntax of Markdown notes works when it is pasted into a page, and gives none of the GM's secrets away."""

import re
from importlib import import_module

import pytest
from django.apps import apps

from campaigns.journal import old_front_matter
from campaigns.models import Page, PageLink, PageName, PageVersion
from core.markup import scene_text
from core.storage import formats
from tests.campaigns.journal.test_journal import write
from tests.campaigns.journal.test_journal_secrets import show
from tests.campaigns.journal.test_secret_marks import everything_read_by
from tests.sheets.import_export.test_moving import moved


def article(person, page):
    return re.search(r"(?s)<article.*?</article>", person.page(page))[0]


def links_of(person, page):
    return re.findall(r'<a href="/([^"]*)"[^>]*>([^<]*)</a>', article(person, page))


def backlinks(person, page):
    return [each["title"] for each in person.get(page)["backlinks"]]


def test_front_matter_gives_tags_and_the_rest_is_the_gms(cast):
    text = "\ufeff---\r\ntags: [npc, town]\r\naliases:\r\n- KILLER\r\nmotive: {{GREED\r\n---\r\nA kind man."
    inn = write(cast, "Innkeeper", text, tags=["old"])
    letter = write(cast, "Letter", "[[killer]] [[KILLER|someone]]")
    show(cast, inn)

    assert cast.gm.get(inn)["tags"] == ["old", "npc", "town"]
    assert cast.gm.get(inn)["body"] == ":::gm\n---\naliases:\n- KILLER\nmotive: {{GREED\n---\n:::\nA kind man."
    assert links_of(cast.gm, letter) == [(inn, "killer"), (inn, "someone")]
    assert (backlinks(cast.gm, inn), backlinks(cast.mei, inn)) == (["Letter"], [])
    assert cast.mei.get(letter)["body"] == "[[＿＿＿]] [[someone]]"
    assert not re.search("KILLER|GREED", everything_read_by(cast.mei, cast, inn))
    found = [len(person.get(f"{cast.campaign}search/?q=killer")["results"]) for person in (cast.gm, cast.mei)]
    assert found == [2, 0]
    assert scene_text.text_for_table("---\nmotive: GREED\n---\nRain.") == "Rain."


@pytest.mark.parametrize("text", ["---\nA verse\n---\nmore", "---\nnote: never closed", "Text\n\n---\na: b\n---\n"])
def test_rules_are_not_front_matter(cast, text):
    assert cast.gm.get(write(cast, "Page", text))["body"] == text


def test_a_player_keeps_sight_of_their_own_front_matter(cast):
    page = cast.mei.post(f"{cast.campaign}pages/", title="Diary", body="---\ntags: day\nmood: low\n---\nRain.")
    assert (page["tags"], page["body"]) == (["day"], "---\nmood: low\n---\nRain.")
    path = f"pages/{page['id']}/"
    cast.gm.patch(path, body="---\nmood: low\n---\nSnow.")
    assert cast.mei.get(path)["body"] == "---\nmood: low\n---\nSnow."
    cast.gm.patch(path, body="---\nmotive: GREED\n---\nSnow.")
    assert cast.mei.get(path)["body"] == "Snow."


OLD_NOTE = "---\ntags: npc\nmotive: GREED\n---\nA kind man."
UPGRADED_NOTE = ":::gm\n---\nmotive: GREED\n---\n:::\nA kind man."


def store_old_note(cast):
    """Stores a GM's page as earlier versions did, and a player's page that has front matter too."""
    inn = write(cast, "Innkeeper", "A kind man.")
    Page.objects.update(body=OLD_NOTE, public_body=OLD_NOTE)
    PageVersion.objects.update(body=OLD_NOTE)
    return inn, write(cast, "Diary", "---\nmood: low\n---\nRain.", cast.mei)


def test_the_upgrade_hides_the_front_matter_that_a_gm_had_stored(cast):
    inn, diary = store_old_note(cast)
    assert "GREED" in everything_read_by(cast.mei, cast, inn)
    import_module("campaigns.migrations.0020_index_the_journal").hide_front_matter(apps, None)
    assert "GREED" not in everything_read_by(cast.mei, cast, inn)
    assert (cast.gm.get(inn)["tags"], cast.gm.get(inn)["body"]) == (["npc"], UPGRADED_NOTE)
    assert "mood: low" in cast.mei.get(diary)["body"]


def test_the_front_matter_in_an_old_file_is_hidden_as_it_is_imported(cast, monkeypatch):
    monkeypatch.setattr(old_front_matter, "LAST_FORMAT_WITH_OPEN_FRONT_MATTER", formats.current_version())
    cast.hero(cast.mei)
    store_old_note(cast)
    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/"))
    pages = Page.objects.filter(campaign=cast.gm.upload("campaigns/import/", file).json()["id"])
    assert {page.public_body for page in pages} == {"A kind man.", "---\nmood: low\n---\nRain."}


def test_links_name_folders_and_headings_but_players_learn_only_public_headings(cast):
    well = write(cast, "Well", "# The rim\n:::gm\n# CORPSE\n:::", folder=" Places / CULT/")
    text = "[[Well#The rim]] [[well#CORPSE]] [[CULT/Well|it]] [far](../Places/CULT/Well.md) [[Moved/Well]] `[a](b.md)`"
    letter = write(cast, "Letter", text)

    addresses = [address for address, _ in links_of(cast.gm, letter)]
    assert addresses == [f"{well}#heading-the-rim", f"{well}#heading-corpse", well, well, well]
    assert 'id="heading-the-rim"' in article(cast.mei, well)
    assert cast.mei.get(letter)["body"] == "[[Well#The rim]] [[Well]] [[Well|it]] [[Well|far]] [[Well]] `[a](b.md)`"
    assert backlinks(cast.mei, well) == ["Letter"]
    assert [person.get(well)["folder"] for person in (cast.gm, cast.mei)] == ["Places/CULT", ""]
    read = everything_read_by(cast.mei, cast, letter) + cast.mei.page(f"{cast.campaign}journal/")
    assert not re.search("(?i)corpse|CULT\\b", read)


def test_two_pages_of_one_name_are_told_apart_by_their_folders(cast):
    north, south = (write(cast, "Inn", "", folder=folder) for folder in ("North", "South"))
    write(cast, "Inn", "", folder="Secret", visibility="gm")
    letter = write(cast, "Letter", "[[North/Inn]] [[South/Inn]] [[Secret/Inn]]")
    assert links_of(cast.mei, letter) == [(north, "Inn"), (south, "Inn")]
    assert cast.mei.get(letter)["body"].endswith("[[＿＿＿]]")
    cast.gm.patch(letter, body="[[South/Inn]]")
    assert (backlinks(cast.gm, north), backlinks(cast.gm, south)) == ([], ["Letter"])


def test_folders_and_links_outlast_the_campaigns_file_and_an_upgrade(cast):
    inn = write(cast, "Tavern", "", folder="Town")
    cast.gm.patch(inn, title="Inn")
    write(cast, "Letter", "[[Tavern]]")

    copies = {page["title"]: page for page in cast.outsider.get(f"{moved(cast)}pages/")["results"]}
    assert copies["Inn"]["folder"] == "Town"
    assert backlinks(cast.outsider, f"pages/{copies['Inn']['id']}/") == ["Letter"]

    PageName.objects.all().delete()
    PageLink.objects.all().delete()
    import_module("campaigns.migrations.0020_index_the_journal").index_every_page(apps, None)
    assert backlinks(cast.mei, inn) == ["Letter"]


def test_an_embed_shows_what_its_reader_may_read_of_the_other_page(cast):
    well = write(cast, "Well", "# Rim\nMoss. %%POISON%%\n# Depths\nWater.\n:::gm\n# Cave\nGOLD\n:::\n![[Letter]]")
    write(cast, "Plot", "TREASON", visibility="gm")
    letter = write(cast, "Letter", "![[Well#Rim]]\n\n![[Plot]]\n\n![[Well#Cave]]\n\n![[MAP.png|300]]\n\nLook![[Well]]")
    show(cast, letter)

    assert re.findall("Moss|POISON|Water|TREASON|Look!", article(cast.gm, letter)) == [
        "Moss",
        "POISON",
        "TREASON",
        "Look!",
    ]
    assert "Moss" in article(cast.mei, letter)
    assert not re.search("POISON|TREASON|GOLD|Cave|Plot|MAP|300<", everything_read_by(cast.mei, cast, letter))
    cast.gm.patch(well, body="# Rim\nFerns.")
    assert "Ferns" in article(cast.mei, letter)


def test_a_callout_has_its_title_and_a_picture_its_width(cast):
    image = "image:" + "a" * 16
    html = article(cast.mei, write(cast, "Page", f"> [!tip]- Look *up*\n> Bats.\n\n> [!note]\n\n![map|300]({image})"))
    assert re.findall(r'class="callout">\s*<p><strong>(.*?)</strong>', html) == ["Look <em>up</em>", "Note"]
    assert 'alt="map" width="300"' in html


def test_the_list_reaches_every_page_by_parts_and_by_folders(cast, monkeypatch):
    monkeypatch.setattr("campaigns.journal.listing.PAGES_AT_A_TIME", 2)
    for title, folder in [("P1", ""), ("P2", "Town"), ("P3", "Town/Inn"), ("P4", "Townsfolk"), ("P5", "Town")]:
        write(cast, title, "", folder=folder)

    def titles(query, person=cast.gm):
        return re.findall(r">(P\d)</a>", person.page(f"{cast.campaign}journal/?{query}"))

    assert [titles(f"part={part}") for part in (1, 2, 3)] == [["P5", "P4"], ["P3", "P2"], ["P1"]]
    assert titles("folder=Town") + titles("folder=Town&part=2") == ["P2", "P5", "P3"]
    assert "Town · 3" in cast.gm.page(f"{cast.campaign}journal/")
    assert titles("folder=Town", cast.mei) == []
