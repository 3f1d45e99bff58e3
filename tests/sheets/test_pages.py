"""Every page and dialog of every game, in every language, on its demo."""

import html
import re

import pytest

from rules.registry import GAMES


@pytest.mark.parametrize("language", ["en", "zh-hant", "zh-hans"])
@pytest.mark.parametrize("system", GAMES)
def test_every_page_and_dialog_that_a_demo_leads_to_opens(cast, system, language):
    demo = cast.gm.post("campaigns/", system=system, demo=True)["id"]
    cast.gm.browser.cookies["django_language"] = language
    opened = crawl(cast.gm, demo)
    shown = {path: re.sub(r"<[^>]+>", " ", page) for path, page in opened.items()}
    assert [path for path, text in shown.items() if re.search(r"\bNone\b(?! for)|{[{%]|hant=", text)] == []
    assert sum("/dialogs/" in path for path in opened) >= len(GAMES[system].dialogs) + len(GAMES[system].group_dialogs)


def crawl(person, campaign):
    waiting, opened = [f"/campaigns/{campaign}/"], {}
    while waiting:
        path = waiting.pop()
        kind = re.sub(r"\b[a-z2-9]{16}\b|(?<=about=)\w+|(?<=like=).*|\b[a-z2-9]{8}/$", "", path)
        if kind not in opened and not re.search(r"export/\w+/$|campaigns/\w+/export/$", path):
            opened[kind] = page = person.page(path[1:])
            found = re.findall(r'(?:href|hx-get)="(/(?:campaigns|characters|encounters|pages)/[^"]+)"', page)
            waiting += map(html.unescape, found)
    return opened
