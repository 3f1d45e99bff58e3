"""Every page and dialog of every game, on its demo: as each role, and in each language."""

import html
import re

import pytest

from rules.registry import GAMES
from tests.cast import STATS, at
from tests.routes import Atlas, fetch

SECRET = "絕對機密"
UNFINISHED = re.compile(r"\bNone\b(?! for)|{[{%]|hant=")


@pytest.fixture
def demo(cast):
    def start(system):
        key = cast.gm.post("campaigns/", system=system, demo=True)["id"]
        here = f"campaigns/{key}/"
        for person, role in ((cast.mei, "player"), (cast.spectator, "spectator")):
            person.post(f"invites/{cast.gm.post(f'{here}invites/', role=role)['code']}/accept/")
        hero = cast.gm.get(f"{here}characters/")["results"][0]["id"]
        cast.mei.do(at(hero), "claim")
        sheet = {"stats": STATS} if system == "alpha" else {}
        foe = cast.gm.post("characters/", campaign=key, name=SECRET, npc=True, sheet=sheet)["id"]
        cast.gm.patch(at(hero), gm_notes=SECRET)
        cast.gm.post(f"{here}pages/", title=SECRET, body=SECRET)
        cast.gm.post(f"{here}pages/", title="Inn", body=f"[[{SECRET}|x]] :::gm {SECRET} :::", visibility="table")
        cast.gm.do(here, "say", text=SECRET, secret=True)
        return Atlas(key, [hero, foe], words=["機密"])

    return start


def kind_of(path):
    return re.sub(r"\b[a-z2-9]{16}\b|(?<=about=)\w+|(?<=like=).*|\b[a-z2-9]{8}/$", "", path)


def crawl(person, campaign, starts=()):
    """Opens the `starts`, which may be refused, and one of each kind of link that a page offers, which must open."""
    waiting, opened, followed = [f"/campaigns/{campaign}/", *starts], {}, set()
    while waiting:
        path = waiting.pop()
        if path in opened:
            continue
        status, text = fetch(person, path)
        assert status == 200 or (path in starts and status < 500), path
        opened[path] = text
        for link in map(
            html.unescape, re.findall(r'(?:href|hx-get)="(/(?:campaigns|characters|encounters|pages)/[^"]+)"', text)
        ):
            if kind_of(link) not in followed:
                followed.add(kind_of(link))
                waiting.append(link)
    return opened


def unfinished(opened):
    pages = {path: re.sub(r"<[^>]+>", " ", text) for path, text in opened.items() if text.lstrip().startswith("<")}
    return [path for path, text in pages.items() if UNFINISHED.search(text) and "/export/" not in path]


@pytest.mark.parametrize(("name", "role"), [("gm", "gm"), ("mei", "player"), ("spectator", "spectator")])
@pytest.mark.parametrize("system", GAMES)
def test_every_route_answers_each_role_and_only_the_gm_meets_a_secret(cast, demo, system, name, role):
    atlas = demo(system)
    opened = crawl(getattr(cast, name), atlas.campaign.id, list(atlas.paths(role)))
    assert unfinished(opened) == []
    assert bool([path for path, text in opened.items() if SECRET in text]) == (role == "gm")


@pytest.mark.urls("tests.leaky_urls")
def test_the_crawl_finds_a_leak_in_a_route_that_nothing_links_to(cast, demo):
    atlas = demo("arcana")
    opened = crawl(cast.spectator, atlas.campaign.id, list(atlas.paths("spectator")))
    assert [path for path, text in opened.items() if SECRET in text] == [f"/campaigns/{atlas.campaign.id}/leak/"]


@pytest.mark.parametrize("language", ["zh-hant", "zh-hans"])
@pytest.mark.parametrize("system", GAMES)
def test_every_page_and_dialog_that_a_demo_leads_to_opens_in_chinese(cast, demo, system, language):
    cast.gm.browser.cookies["django_language"] = language
    opened = crawl(cast.gm, demo(system).campaign.id)
    assert unfinished(opened) == []
    assert sum("/dialogs/" in path for path in opened) >= len(GAMES[system].sheet.dialogs) + len(
        GAMES[system].sheet.group_dialogs
    )
