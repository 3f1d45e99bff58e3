"""Writes the pages of `docs/rules` from the rules that the product shows, with the numbers of a new campaign."""

import re

from django.utils.translation import gettext as _

from campaigns.reference.markup import CHAPTER_LINK
from campaigns.reference.rulebooks import opening_rulebook
from core.web.language import in_language
from rules.core.game import Game
from rules.core.reference.rulebook import Rulebook
from rules.core.reference.source import Chapter, Primer
from rules.core.text import say
from rules.registry import GAMES

SUFFIXES = {"en": ".md", "zh-hant": ".zh-Hant.md"}
NOTICE = "<!-- `make translations` writes this page. Edit the `reference` files under rules/ instead. -->"
TERM_LINK = re.compile(r"\[([^\]]+)\]\(term:[\w.]+\)")


def _primer_blocks(rulebook: Rulebook, primer: Primer) -> list[str]:
    steps = []
    for number, step in enumerate(primer.steps, start=1):
        text = TERM_LINK.sub(r"\1", rulebook.markdown(step.text))
        steps.append(f"{number}. **{say(step.title, rulebook.language)}** — {text}")
    return ["## " + _("The game in a minute"), rulebook.markdown(primer.setting), "\n".join(steps)]


def _page(rulebook: Rulebook, chapter: Chapter) -> str:
    introduction, *topics = chapter.topics
    blocks = [
        NOTICE,
        f"# {say(chapter.title, rulebook.language)}",
        rulebook.markdown(introduction.body),
        _("The numbers and options here are those of a new campaign. Your campaign's Rules page shows its own."),
    ]
    primer = rulebook.game.reference.primer()
    if primer and chapter is rulebook.chapters[0]:
        blocks += _primer_blocks(rulebook, primer)
    for topic in topics:
        hashes = "###" if topic.minor else "##"
        blocks.append(f"{hashes} {say(topic.title, rulebook.language)}")
        blocks.append(rulebook.markdown(topic.body))
    return "\n\n".join(blocks) + "\n"


def _finished_in_chinese(page: str, chapters: dict[str, Chapter]) -> str:
    """Returns a page with its marks spelled out, and with its links led to the Chinese pages and headings."""

    def relink(match: re.Match[str]) -> str:
        words, chapter_id, topic_id = match.groups()
        address = chapter_id + SUFFIXES["zh-hant"]
        for topic in chapters[chapter_id].topics:
            if topic.id == topic_id:
                address += f"#{topic.title.hant}"
        return f"[{words}]({address})"

    page = CHAPTER_LINK.sub(relink, page)
    for mark, words in (("[H]", _("house rule")), ("[R]", _("our reading"))):
        page = page.replace(mark, f"[{words}]")
    return page


def documents() -> dict[str, str]:
    """Returns the text of each page by its file name. A shared chapter has the numbers of the first game to use it."""
    chapters = {}
    games: dict[str, Game] = {}
    for game in GAMES.values():
        for chapter in game.reference.chapters():
            chapters[chapter.id] = chapter
            games.setdefault(chapter.id, game)

    pages = {}
    for language_code, suffix in SUFFIXES.items():
        with in_language(language_code):
            for chapter_id, chapter in chapters.items():
                page = _page(opening_rulebook(games[chapter_id]), chapter)
                if language_code == "zh-hant":
                    page = _finished_in_chinese(page, chapters)
                pages[chapter_id + suffix] = page
    return pages
