"""Markdown, with `[[links]]` and the campaign's own images. HTML in a page stays text."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token

from campaigns.journal import budget
from core.markup import secret_marks
from core.markup.links import LINK, folded, label_of, linked_titles
from rules.errors import TooLargeError

__all__ = ["LINK", "Stretch", "check", "draw", "folded", "linked_titles", "parsed", "render"]

IMAGE = re.compile(r"image:([a-z0-9]{16})")
MARKS = re.compile(r"\*+|~{2,}")
WIDE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
LINK_BAR = "\uffff"
"""Stands in for the bar of a link while tables are cut into cells. No page can hold this character."""
CELL_SECRET = re.compile("%\ufffe([0-9]+)\ufffe")
"""Stands in for a passage within a table's row, by its number. No page can hold this either."""
ATTRIBUTES = {
    "a": {"href", "title", "data-notes", "data-view"},
    "img": {"src", "alt"},
    "input": {"type", "checked", "disabled"},
    "ol": {"start"},
    # A page's own text can hold no HTML, so these come only from whoever has worked on its tokens.
    "button": {"class", "type", "role", *(f"hx-{name}" for name in ("get", "post", "vals", "target", "swap"))}
    | {"aria-checked", "aria-haspopup", "aria-label"},
    **{tag: {"class"} for tag in ("li", "span", "td", "th")},
}


Stretch = tuple[list[Token], bool]


class Source(NamedTuple):
    """The text of one stretch, and where it begins in its page."""

    start: int
    text: str
    secret: bool


def _cut_into_blocks(state: StateCore) -> None:
    state.tokens = budget.Tokens(state.env["budget"])
    text = LINK.sub(lambda found: found[0].replace("\\|", "|").replace("|", LINK_BAR), state.src)
    state.md.block.parse(text, state.md, state.env, state.tokens)
    for token in state.tokens:
        token.content = token.content.replace(LINK_BAR, "|")


def _read_link(state: StateInline, silent: bool) -> bool:
    found = LINK.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        label = label_of(found)
        state.push("wikilink", "", 0).meta = {"title": found[1], "label": label or found[1], "labelled": bool(label)}
    state.pos = found.end()
    return True


def _read_cell_secret(state: StateInline, silent: bool) -> bool:
    found = CELL_SECRET.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        state.push("cell_secret", "", 0).meta = {"text": state.env["cell_secrets"][int(found[1])]}
    state.pos = found.end()
    return True


def _read_emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`, and Chinese has none. So beside Chinese, any mark will do."""
    marks, first = MARKS.match(state.src, state.pos, state.posMax), len(state.delimiters)
    if marks is None or not (emphasis.tokenize(state, silent) or strikethrough.tokenize(state, silent)):
        return False
    before, after = state.src[max(0, marks.start() - 1) : marks.start()], state.src[marks.end() : marks.end() + 1]
    if WIDE.search(before + after):
        for delimiter in state.delimiters[first:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def _write_link(renderer: Any, tokens: list[Token], place: int, options: Any, env: dict[str, Any]) -> str:
    title, label = tokens[place].meta["title"], tokens[place].meta["label"]
    if address := env["links"].get(folded(title)):
        return format_html('<a href="{}">{}</a>', address, label)
    return format_html('<span class="unlinked">{}</span>', label)


def _write_cell_secret(renderer: Any, tokens: list[Token], place: int, options: Any, env: dict[str, Any]) -> str:
    return format_html('<span class="secret">{}</span>', tokens[place].meta["text"])


def _write_image(renderer: Any, tokens: list[Token], place: int, options: Any, env: dict[str, Any]) -> str:
    """One from elsewhere would tell its host who is reading, so it becomes a link."""
    source, label = str(tokens[place].attrs["src"]), tokens[place].content
    if own := IMAGE.fullmatch(source):
        address = env["image"](own[1])
        if not address:
            return format_html('<span class="muted">[{}]</span>', label or _("Image"))
        return format_html('<img src="{}" alt="{}">', address, label)
    return format_html('<a href="{}">{}</a>', source, label or source)


_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True, "tasklists": True})
_markdown.enable(["table", "strikethrough"])
_markdown.core.ruler.at("block", _cut_into_blocks)
_markdown.inline.ruler.before("strikethrough", "chinese_emphasis", _read_emphasis)
_markdown.inline.ruler.before("link", "wikilink", _read_link)
_markdown.inline.ruler.before("link", "cell_secret", _read_cell_secret)
_markdown.add_render_rule("cell_secret", _write_cell_secret)
_markdown.add_render_rule("wikilink", _write_link)
_markdown.add_render_rule("image", _write_image)


def _is_in_a_row(body: str, passage: secret_marks.Passage) -> bool:
    line_before = body[body.rfind("\n", 0, passage.start) + 1 : passage.start]
    return passage.closed and "\n" not in passage.text and line_before.lstrip(" >").startswith("|")


def sources(body: str) -> tuple[list[Source], list[str]]:
    """Cuts a page at its passages, and returns the stretches and the texts of the passages that are in tables.

    A passage within a table's row leaves a `CELL_SECRET` behind, since a cut there would end the table.
    """
    found: list[Source] = []
    cell_secrets: list[str] = []
    start = place = 0
    text = ""
    for passage in secret_marks.find(body):
        text += body[place : passage.start]
        place = passage.end
        if _is_in_a_row(body, passage):
            text += f"%\ufffe{len(cell_secrets)}\ufffe"
            cell_secrets.append(passage.text)
            continue
        found.append(Source(start, text, secret=False))
        found.append(Source(body.index(passage.text, passage.start), passage.text, secret=True))
        start = passage.end
        text = ""
    found.append(Source(start, text + body[place:], secret=False))
    return found, cell_secrets


def parsed(body: str) -> list[Stretch]:
    """The stretches of a page, each with whether it is the GM's."""
    allowance, stretches = budget.Budget(), []
    found, cell_secrets = sources(body.replace("\ufffe", " "))
    env = {"budget": allowance, "cell_secrets": cell_secrets}
    for source in found:
        allowance.spend(budget.STRETCH_PARTS)
        tokens = _markdown.parse(source.text, env)
        for token in tokens:
            budget.spend_on_spans(allowance, token)
            for code in (token, *(token.children or ())):
                if code.type in ("fence", "code_block", "code_inline"):
                    # Code is read out and rolled like any text, so it gets no more than a sign of the secret.
                    code.content = CELL_SECRET.sub("…", code.content)
        stretches.append((tokens, source.secret))
    return stretches


def check(body: str) -> None:
    """Refuses a page that would cost too much to draw."""
    parsed(body)


def _drawn(tokens: list[Token], env: dict[str, Any]) -> SafeString:
    for token in tokens:
        if token.tag == "h1":  # the page's title is its one first-level heading
            token.tag = "h2"
        if alignment := token.attrs.pop("style", None):  # the CSP allows no inline style
            token.attrs["class"] = str(alignment).removeprefix("text-align:")
    html = _markdown.renderer.render(tokens, _markdown.options, env)
    schemes = {"http", "https", "mailto", "data"}
    return mark_safe(
        nh3.clean(
            html,
            tags=nh3.ALLOWED_TAGS | {"input", "button"},
            attributes=ATTRIBUTES,
            set_tag_attribute_values={"input": {"aria-label": _("Done")}},
            url_schemes=schemes,
        )
    )


def render(body: str, links: Mapping[str, str], image: Callable[[str], str]) -> SafeString:
    """`body` is the text that the reader may see; any passage still in it is drawn as the GM's."""
    try:
        return draw(parsed(body), links, image)
    except TooLargeError:
        # An earlier version saved it, or it came in a campaign's file.
        return format_html('<p class="prose">{}</p>', body)


def draw(stretches: list[Stretch], links: Mapping[str, str], image: Callable[[str], str]) -> SafeString:
    drawn = []
    for tokens, secret in stretches:
        html = _drawn(tokens, {"links": links, "image": image})
        if secret:
            html = format_html(
                '<aside class="secret"><span class="tag">{}</span>{}</aside>', _("For the GM alone"), html
            )
        drawn.append(html)
    return mark_safe("".join(drawn))
