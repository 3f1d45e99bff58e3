"""Markdown, with `[[links]]` and the campaign's own images. HTML in a page stays text."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from campaigns.journal import passages

LINK = re.compile(r"\[\[([^\[\]|\n]{1,80})(?:\|([^\[\]\n]{1,200}))?\]\]")
IMAGE = re.compile(r"image:([a-z0-9]{16})")
STARS = re.compile(r"\*+")
WIDE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
ATTRIBUTES = {"a": {"href", "title"}, "img": {"src", "alt"}, "ol": {"start"}, "span": {"class"}}


def folded(title: str) -> str:
    return " ".join(title.split()).casefold()


def linked_titles(body: str) -> set[str]:
    return {folded(found[1]) for found in LINK.finditer(body)}


def _read_link(state: StateInline, silent: bool) -> bool:
    found = LINK.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        state.push("wikilink", "", 0).meta = {"title": found[1], "label": found[2] or found[1]}
    state.pos = found.end()
    return True


def _read_emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`, and Chinese has none. So beside Chinese, any mark will do."""
    stars = STARS.match(state.src, state.pos, state.posMax)
    if stars is None or not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(0, stars.start() - 1) : stars.start()], state.src[stars.end() : stars.end() + 1]
    if WIDE.search(before + after):
        for delimiter in state.delimiters[-len(stars[0]) :]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def _write_link(renderer: Any, tokens: list[Token], place: int, options: Any, env: dict[str, Any]) -> str:
    title, label = tokens[place].meta["title"], tokens[place].meta["label"]
    if address := env["links"].get(folded(title)):
        return format_html('<a href="{}">{}</a>', address, label)
    return format_html('<span class="unlinked">{}</span>', label)


def _write_image(renderer: Any, tokens: list[Token], place: int, options: Any, env: dict[str, Any]) -> str:
    """One from elsewhere would tell its host who is reading, so it becomes a link."""
    source, label = str(tokens[place].attrs["src"]), tokens[place].content
    if own := IMAGE.fullmatch(source):
        return format_html('<img src="{}" alt="{}">', env["image"](own[1]), label)
    return format_html('<a href="{}">{}</a>', source, label or source)


_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
_markdown.inline.ruler.before("emphasis", "chinese_emphasis", _read_emphasis)
_markdown.inline.ruler.before("link", "wikilink", _read_link)
_markdown.add_render_rule("wikilink", _write_link)
_markdown.add_render_rule("image", _write_image)


def _stretch(text: str, env: dict[str, Any]) -> SafeString:
    tokens = _markdown.parse(text, env)
    for token in tokens:
        # The page's title is its one first-level heading.
        token.tag = "h2" if token.tag == "h1" else token.tag
    html = _markdown.renderer.render(tokens, _markdown.options, env)
    return mark_safe(nh3.clean(html, attributes=ATTRIBUTES, url_schemes={"http", "https", "mailto", "data"}))


def render(body: str, links: Mapping[str, str], image: Callable[[str], str]) -> SafeString:
    """`body` is the text that the reader may see; any passage still in it is drawn as the GM's."""
    env, aside = {"links": links, "image": image}, '<aside class="secret"><span class="tag">{}</span>{}</aside>'
    return mark_safe(
        "".join(
            format_html(aside, _("For the GM alone"), _stretch(text, env)) if secret else _stretch(text, env)
            for text, secret in passages.parts(body)
        )
    )
