"""Parses a page's Markdown and renders it as safe HTML.

Besides CommonMark, a page may hold tables, tasks, callouts, `[[links]]`, embeds, the campaign's own images and the
GM's secret passages. HTML in a page stays text. The page is cut into sections at the secret passages, and each
section is parsed by itself.
"""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple, TypedDict

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token

from campaigns.journal import callouts
from campaigns.journal.budget import PARTS_PER_SECTION, Budget, BudgetedTokens
from core.markup import front_matter, headings, links, secret_marks
from rules.errors import TooLargeError

IMAGE = re.compile(r"image:([a-z0-9]{16})")
"""This is how a page gives the address of one of the campaign's own images. The group is the image's id."""
EMPHASIS_MARKS = re.compile(r"\*+|~{2,}")
CHINESE_CHARACTER = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
CODE_TOKEN_TYPES = ("fence", "code_block", "code_inline")

LINK_BAR = "\uffff"
"""This stands in for the bar of a link while tables are cut into cells. No page can hold this character."""
CELL_SECRET_MARK = "\ufffe"
CELL_SECRET = re.compile(f"%{CELL_SECRET_MARK}(?P<index>[0-9]+){CELL_SECRET_MARK}")
"""This stands in for a secret passage within a table's row. No page can hold its mark either."""

FURTHER_TAGS = {"input", "button"}
"""A page may have these besides the tags that nh3 allows."""
ALLOWED_URL_SCHEMES = {"http", "https", "mailto", "data"}
ALLOWED_ATTRIBUTES = {
    "a": {"href", "title", "data-notes", "data-view"},
    "aside": {"class"},
    "blockquote": {"class"},
    **{heading: {"id"} for heading in ("h2", "h3", "h4", "h5", "h6")},
    "img": {"src", "alt", "width"},
    "input": {"type", "checked", "disabled"},
    "ol": {"start"},
    "li": {"class"},
    "span": {"class"},
    "td": {"class"},
    "th": {"class"},
    # A page's own text can hold no HTML, so a button comes only from code that has added it to the tokens.
    "button": {
        "class",
        "type",
        "role",
        "aria-checked",
        "aria-haspopup",
        "aria-label",
        "hx-get",
        "hx-post",
        "hx-swap",
        "hx-target",
        "hx-vals",
    },
}


class SectionText(NamedTuple):
    """This is one section of a page before it is parsed: a secret passage, or the text before or after one."""

    start: int
    """This is where the section begins in its page."""
    text: str
    secret: bool


class SplitPage(NamedTuple):
    """This is a page that has been cut at its secret passages."""

    sections: list[SectionText]
    cell_secrets: list[str]
    """These are the texts of the passages within tables. Each `CELL_SECRET` in a section holds an index of one."""


class Section(NamedTuple):
    """This is one parsed section of a page. It is `secret` if it is a passage for the GM alone."""

    tokens: list[Token]
    secret: bool


class _RenderEnv(TypedDict):
    """The Markdown renderer passes this on to the rules that render links and images."""

    addresses: Mapping[str, str]
    image_address: Callable[[str], str]
    embedded: dict[str, str]
    """These are the texts that are still to be embedded, by folded title. Each is shown once."""


def _parse_blocks(state: StateCore) -> None:
    """Takes the place of the parser's own block rule. It keeps to the budget, and keeps each link in one table cell."""
    state.tokens = BudgetedTokens(state.env["budget"])
    text = links.LINK.sub(_hide_bars, state.src)
    state.md.block.parse(text, state.md, state.env, state.tokens)
    for token in state.tokens:
        token.content = token.content.replace(LINK_BAR, "|")


def _hide_bars(link: re.Match[str]) -> str:
    """Returns a link with `LINK_BAR` in place of each bar, whether or not the bar was escaped."""
    return link[0].replace("\\|", "|").replace("|", LINK_BAR)


# The next three functions are inline rules of markdown-it. A rule returns whether it has read something at
# `state.pos`, and if so it moves past that. It adds no tokens when it is told to be `silent`.


def _parse_link(state: StateInline, silent: bool) -> bool:
    """Reads a `[[link]]` or an `![[embed]]` as a `wikilink` token."""
    character_before = state.src[max(0, state.pos - 1) : state.pos]
    # Straight after a word, the mark ends a sentence.
    is_embed = state.src.startswith("![[", state.pos) and not character_before.isalnum()
    link = links.LINK.match(state.src, state.pos + is_embed, state.posMax)
    if link is None:
        return False
    if not silent:
        title = link["title"]
        label = links.label_of(link)
        token = state.push("wikilink", "", 0)
        token.meta = {"title": title, "label": label or title, "labelled": bool(label)}
        token.meta["embed"] = is_embed and character_before in ("", "\n")
    state.pos = link.end()
    return True


def _parse_cell_secret(state: StateInline, silent: bool) -> bool:
    """Reads a `CELL_SECRET` as a `cell_secret` token, which holds the text of the passage."""
    placeholder = CELL_SECRET.match(state.src, state.pos, state.posMax)
    if placeholder is None:
        return False
    if not silent:
        index = int(placeholder["index"])
        token = state.push("cell_secret", "", 0)
        token.meta = {"text": state.env["cell_secrets"][index]}
    state.pos = placeholder.end()
    return True


def _parse_emphasis(state: StateInline, silent: bool) -> bool:
    """Reads the marks of emphasis and strikethrough, more leniently when they stand beside Chinese.

    CommonMark wants a space outside `**「…」**`, and Chinese has no spaces.
    """
    marks = EMPHASIS_MARKS.match(state.src, state.pos, state.posMax)
    if marks is None:
        return False
    first_new_delimiter = len(state.delimiters)
    was_read = emphasis.tokenize(state, silent) or strikethrough.tokenize(state, silent)
    if not was_read:
        return False

    character_before = state.src[max(0, marks.start() - 1) : marks.start()]
    character_after = state.src[marks.end() : marks.end() + 1]
    if CHINESE_CHARACTER.search(character_before + character_after):
        for delimiter in state.delimiters[first_new_delimiter:]:
            delimiter.open = bool(character_after.strip())
            delimiter.close = bool(character_before.strip())
    return True


def _render_link(renderer: object, tokens: list[Token], index: int, options: object, env: _RenderEnv) -> str:
    """Returns the HTML of a `[[link]]`, which is only its label if it leads nowhere for the reader."""
    link = tokens[index]
    label = link.meta["label"]
    title = links.fold_title(link.meta["title"])
    address = env["addresses"].get(title)
    if not address:
        return format_html('<span class="unlinked">{}</span>', label)

    if "#" in address and not link.meta["labelled"]:
        label = label.lstrip("#").replace("#", " › ")
    html = format_html('<a href="{}">{}</a>', address, label)
    if link.meta["embed"] and title in env["embedded"]:
        text = render(env["embedded"].pop(title), env["addresses"], env["image_address"])
        return format_html('<aside class="embed">{}{}</aside>', html, text)
    return html


def _render_cell_secret(renderer: object, tokens: list[Token], index: int, options: object, env: _RenderEnv) -> str:
    return format_html('<span class="secret">{}</span>', tokens[index].meta["text"])


def _render_image(renderer: object, tokens: list[Token], index: int, options: object, env: _RenderEnv) -> str:
    """Returns the HTML of an image. Only the campaign's own images are shown in the page."""
    source = str(tokens[index].attrs["src"])
    size = links.PICTURE_SIZE.search(tokens[index].content)
    label = links.PICTURE_SIZE.sub("", tokens[index].content)
    own_image = IMAGE.fullmatch(source)
    if own_image is None:
        # An image from elsewhere would tell its host who is reading, so it becomes a link.
        return format_html('<a href="{}">{}</a>', source, label or source)

    address = env["image_address"](own_image[1])
    if not address:
        return format_html('<span class="muted">[{}]</span>', label or _("Image"))
    if size:
        return format_html('<img src="{}" alt="{}" width="{}">', address, label, size["width"])
    return format_html('<img src="{}" alt="{}">', address, label)


_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True, "tasklists": True})
_markdown.enable(["table", "strikethrough"])
_markdown.core.ruler.at("block", _parse_blocks)
_markdown.core.ruler.push("callouts", callouts.mark_callouts)
_markdown.inline.ruler.before("strikethrough", "chinese_emphasis", _parse_emphasis)
_markdown.inline.ruler.before("link", "wikilink", _parse_link)
_markdown.inline.ruler.before("link", "cell_secret", _parse_cell_secret)
_markdown.add_render_rule("cell_secret", _render_cell_secret)
_markdown.add_render_rule("wikilink", _render_link)
_markdown.add_render_rule("image", _render_image)


def _is_in_a_table_row(body: str, passage: secret_marks.Passage) -> bool:
    """Returns whether a passage begins and ends within one line that starts with a bar."""
    if not passage.closed or "\n" in passage.text:
        return False
    line_start = body.rfind("\n", 0, passage.start) + 1
    line_before_passage = body[line_start : passage.start]
    return line_before_passage.lstrip(" >").startswith("|")


def split_at_secrets(body: str) -> SplitPage:
    """Cuts a page into sections, which are public and secret by turns.

    A passage within a table's row leaves a `CELL_SECRET` behind, since a cut there would end the table.
    """
    sections: list[SectionText] = []
    cell_secrets: list[str] = []
    position = 0
    public_start = 0
    public_text = ""
    for passage in secret_marks.find_passages(body):
        public_text += body[position : passage.start]
        position = passage.end
        if _is_in_a_table_row(body, passage):
            public_text += f"%{CELL_SECRET_MARK}{len(cell_secrets)}{CELL_SECRET_MARK}"
            cell_secrets.append(passage.text)
            continue

        sections.append(SectionText(public_start, public_text, secret=False))
        secret_start = body.index(passage.text, passage.start)
        sections.append(SectionText(secret_start, passage.text, secret=True))
        public_start = passage.end
        public_text = ""

    public_text += body[position:]
    sections.append(SectionText(public_start, public_text, secret=False))
    return SplitPage(sections, cell_secrets)


def _blank_secrets_in_code(token: Token) -> None:
    """Replaces each `CELL_SECRET` in the code of a token and its children with an ellipsis.

    Code is read out and rolled like any text, so it gets no more than a sign of the secret.
    """
    children = token.children or []
    for part in [token, *children]:
        if part.type in CODE_TOKEN_TYPES:
            part.content = CELL_SECRET.sub("…", part.content)


def _properties_as_markdown(text: str) -> str:
    """Returns front matter without its dashes, which would make a heading of it, and with each list on one line."""
    text = re.sub(r"(?m)^---[ \t]*$", "", text)
    return re.sub(r"\n[ \t]*+- ", " · ", text).replace(": · ", ": ")


def parse(body: str) -> list[Section]:
    """Returns the parsed sections of a page. Raises TooLargeError if the page would cost too much to render."""
    budget = Budget()
    page = split_at_secrets(body.replace(CELL_SECRET_MARK, " "))
    env = {"budget": budget, "cell_secrets": page.cell_secrets}
    sections = []
    for section in page.sections:
        budget.spend(PARTS_PER_SECTION)
        text = section.text
        if section.secret and front_matter.holds_properties(text):
            text = _properties_as_markdown(text)
        tokens = _markdown.parse(text, env)
        for token in tokens:
            budget.spend_on_children(token)
            _blank_secrets_in_code(token)
        sections.append(Section(tokens, section.secret))
    return sections


def check_cost(body: str) -> None:
    """Raises TooLargeError if a page would cost too much to render."""
    parse(body)


def _render_tokens(tokens: list[Token], env: _RenderEnv) -> SafeString:
    """Returns the sanitised HTML of one section. The tokens are changed in place."""
    for token in tokens:
        # The page's title is its one first-level heading.
        if token.tag == "h1":
            token.tag = "h2"
        # The content security policy allows no inline style, so a cell's alignment becomes a class.
        style = token.attrs.pop("style", None)
        if style:
            token.attrs["class"] = str(style).removeprefix("text-align:")

    import nh3  # It is large, and an idle server can do without it.

    html = _markdown.renderer.render(tokens, _markdown.options, dict(env))
    clean_html = nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | FURTHER_TAGS,
        attributes=ALLOWED_ATTRIBUTES,
        set_tag_attribute_values={"input": {"aria-label": _("Done")}},
        url_schemes=ALLOWED_URL_SCHEMES,
    )
    return mark_safe(clean_html)


def _add_anchors(sections: list[Section]) -> None:
    """Gives each heading the id that links to it use. Of several with the same words, the first gets it."""
    used = set()
    for section in sections:
        for token, words in pairwise(section.tokens):
            anchor = headings.anchor(words.content) if token.type == "heading_open" else None
            if anchor and anchor not in used:
                token.attrs["id"] = anchor
                used.add(anchor)


def render_sections(
    sections: list[Section],
    addresses: Mapping[str, str],
    image_address: Callable[[str], str],
    embedded: Mapping[str, str] | None = None,
) -> SafeString:
    """Returns the HTML of a parsed page. It takes addresses and embedded texts as `render` does."""
    env = _RenderEnv(addresses=addresses, image_address=image_address, embedded=dict(embedded or {}))
    pieces = []
    for section in sections:
        html = _render_tokens(section.tokens, env)
        if section.secret:
            html = format_html(
                '<aside class="secret"><span class="tag">{}</span>{}</aside>', _("For the GM alone"), html
            )
        pieces.append(html)
    return mark_safe("".join(pieces))


def render(
    body: str,
    addresses: Mapping[str, str],
    image_address: Callable[[str], str],
    embedded: Mapping[str, str] | None = None,
    anchored: bool = False,
) -> SafeString:
    """Returns the HTML of a text that the reader may see. Any passage that is still in it is marked as the GM's.

    `addresses` gives the address that each folded title leads to. `image_address` gives the address of one of the
    campaign's images by its id, or an empty string if the image is left out. `embedded` gives the text that each embed
    shows, by its folded title. With `anchored`, the headings get ids.
    """
    try:
        sections = parse(body)
    except TooLargeError:
        # Such a page cannot be saved now. An earlier version saved it, or it came in a campaign's file.
        return format_html('<p class="prose">{}</p>', body)
    if anchored:
        _add_anchors(sections)
    return render_sections(sections, addresses, image_address, embedded)
