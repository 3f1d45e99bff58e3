"""Writes a handout again in Markdown or in BBCode, as its page shows it.

The text is written from its parsed form and never copied, so HTML and BBCode in a page stay text.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import quote

from django.utils.translation import gettext as _
from markdown_it.tree import SyntaxTreeNode

from campaigns.journal import markup
from rules.core.text import inert_markdown
from rules.errors import TooLargeError

SAFE_ADDRESS = re.compile(r"(?:https?://|mailto:)", re.IGNORECASE)
ALIGNMENTS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}


def inert_bbcode(text: str) -> str:
    """BBCode has no escape that every forum knows, so brackets become their full-width twins."""
    return text.replace("[", "［").replace("]", "］")


def quoted_in_markdown(text: str) -> str:
    return "> " + text.replace("\n", "\n> ")


def _longer_backticks(code: str, at_least: int) -> str:
    longest = max(map(len, re.findall("`+", code)), default=0)
    return "`" * max(at_least, longest + 1)


def _task_box(item: SyntaxTreeNode, empty: str, ticked: str) -> str:
    if "checked" not in item.meta:
        return ""
    return ticked if item.meta["checked"] else empty


def _rows(table: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    return [row for section in table.children for row in section.children]


@dataclass(frozen=True)
class Writer(ABC):
    """Walks a parsed page. Each dialect says how to write the parts."""

    image_address: Callable[[str], str]
    """Gives the address of one of the campaign's images, or nothing if it is left out."""

    wrappers: ClassVar[dict[str, str]]
    """By a node's type, the text that goes round its contents."""
    fixed: ClassVar[dict[str, str]]
    """By a node's type, the text of those that have no contents."""

    @abstractmethod
    def text(self, words: str) -> str: ...

    @abstractmethod
    def code(self, code: str, is_block: bool) -> str: ...

    @abstractmethod
    def link(self, label: str, address: str) -> str: ...

    @abstractmethod
    def image(self, label: str, address: str) -> str: ...

    @abstractmethod
    def quotation(self, contents: str) -> str: ...

    @abstractmethod
    def listing(self, node: SyntaxTreeNode) -> str: ...

    @abstractmethod
    def table(self, node: SyntaxTreeNode) -> str: ...

    def contents(self, node: SyntaxTreeNode, between: str = "") -> str:
        return between.join(self.write(child) for child in node.children)

    def _running_text(self, node: SyntaxTreeNode, words: str) -> str:
        before = node.previous_sibling
        if before is None or before.type in ("softbreak", "hardbreak"):
            return self.text(words)
        # Some marks need escaping only at the start of a line, and a letter in front shows that this is none.
        return self.text(f"a{words}").removeprefix("a")

    def _link(self, label: str, address: str) -> str:
        if not SAFE_ADDRESS.match(address):
            return label
        return self.link(label or self.text(address), quote(address, safe="%/:?#@!$&*+,;=~"))

    def _image(self, node: SyntaxTreeNode) -> str:
        source = str(node.attrs["src"])
        own = markup.IMAGE.fullmatch(source)
        if own is None:
            return self._link(self.text(node.content), source)
        address = self.image_address(own[1])
        if not address:
            return self.text(f"[{node.content or _('Image')}]")
        return self.image(self.text(node.content), address)

    def write(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return self._running_text(node, node.content)
            case "wikilink":
                return self._running_text(node, node.meta["label"])
            case "cell_secret":
                return self.text(f"🔒 {node.meta['text']}")
            case "code_inline" | "code_block" | "fence":
                return self.code(node.content.rstrip("\n"), is_block=node.type != "code_inline")
            case "link":
                return self._link(self.contents(node), str(node.attrs["href"]))
            case "image":
                return self._image(node)
            case "blockquote":
                return self.quotation(self.contents(node, "\n\n"))
            case "bullet_list" | "ordered_list":
                return self.listing(node)
            case "table":
                return self.table(node)
        if node.type in self.fixed:
            return self.fixed[node.type]
        return self.wrappers.get(node.type, "{}").format(self.contents(node))

    def page(self, body: str) -> str:
        """Returns a text that its reader may see. Any passage that is still in it is marked as the GM's."""
        try:
            return self._stretches(markup.parsed(body))
        except (TooLargeError, RecursionError):
            # Emphasis can be nested a thousand deep. Such a page is given as it was typed.
            return self.text(body)

    def _stretches(self, stretches: list[markup.Stretch]) -> str:
        blocks = []
        for tokens, secret in stretches:
            written = self.contents(SyntaxTreeNode(tokens), "\n\n")
            if written and secret:
                blocks.append(self.quotation(f"🔒 {_('For the GM alone')}\n\n{written}"))
            elif written:
                blocks.append(written)
        return "\n\n".join(blocks)


class MarkdownWriter(Writer):
    # A handout's headings come below those of the replay.
    wrappers = {"em": "*{}*", "strong": "**{}**", "s": "~~{}~~", "heading": "#### {}"}
    fixed = {"softbreak": "  \n", "hardbreak": "  \n", "hr": "---"}

    def text(self, words: str) -> str:
        # An exclamation mark just before a link would make an image of it.
        return re.sub("!$", r"\\!", inert_markdown(words))

    def code(self, code: str, is_block: bool) -> str:
        if is_block:
            fence = _longer_backticks(code, at_least=3)
            return f"{fence}\n{code}\n{fence}"
        ticks = _longer_backticks(code, at_least=1)
        padding = " " if "`" in code else ""
        return f"{ticks}{padding}{code}{padding}{ticks}"

    def link(self, label: str, address: str) -> str:
        return f"[{label}]({address})"

    def image(self, label: str, address: str) -> str:
        return f"![{label}]({address})"

    def quotation(self, contents: str) -> str:
        return quoted_in_markdown(contents)

    def listing(self, node: SyntaxTreeNode) -> str:
        lines = []
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            marker = f"{number}. " if node.type == "ordered_list" else "- "
            is_tight = not item.children or item.children[0].type != "paragraph" or item.children[0].hidden
            contents = self.contents(item, "\n" if is_tight else "\n\n").replace("\n", "\n" + " " * len(marker))
            lines.append(marker + _task_box(item, "[ ] ", "[x] ") + contents)
        return "\n".join(lines)

    def table(self, node: SyntaxTreeNode) -> str:
        rows = _rows(node)
        lines = []
        for row in rows:
            # A bar ends its cell even within code, unless it is escaped.
            lines.append([re.sub(r"(?<!\\)\|", r"\\|", self.contents(cell)) for cell in row.children])
        lines.insert(1, [ALIGNMENTS.get(str(cell.attrs.get("style")), "---") for cell in rows[0].children])
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


class BBCodeWriter(Writer):
    wrappers = {
        "em": "[i]{}[/i]",
        "strong": "[b]{}[/b]",
        "s": "[s]{}[/s]",
        "heading": "[b]{}[/b]",
        "tr": "[tr]{}[/tr]",
        "th": "[td][b]{}[/b][/td]",
        "td": "[td]{}[/td]",
    }
    fixed = {"softbreak": "\n", "hardbreak": "\n", "hr": "[hr]"}

    def text(self, words: str) -> str:
        return inert_bbcode(words)

    def code(self, code: str, is_block: bool) -> str:
        return f"[code]{inert_bbcode(code)}[/code]" if is_block else inert_bbcode(code)

    def link(self, label: str, address: str) -> str:
        return f"[url={address}]{label}[/url]"

    def image(self, label: str, address: str) -> str:
        """A forum cannot fetch the picture, which is for members alone, so its label links to it too."""
        return f"[img]{address}[/img] {self.link(label or _('Image'), address)}"

    def quotation(self, contents: str) -> str:
        return f"[quote]{contents}[/quote]"

    def listing(self, node: SyntaxTreeNode) -> str:
        lines = ["[list=1]" if node.type == "ordered_list" else "[list]"]
        for item in node.children:
            lines.append("[*]" + _task_box(item, "☐ ", "☑ ") + self.contents(item, "\n"))
        return "\n".join([*lines, "[/list]"])

    def table(self, node: SyntaxTreeNode) -> str:
        return "\n".join(["[table]", *map(self.write, _rows(node)), "[/table]"])
