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
# Brackets and quotes are not among these, since they could end the link that holds the address.
SAFE_ADDRESS_CHARACTERS = "%/:?#@!$&*+,;=~"
ALIGNMENTS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}
UNESCAPED_BAR = re.compile(r"(?<!\\)\|")


def inert_bbcode(text: str) -> str:
    """Returns a text that a forum cannot take for tags.

    BBCode has no escape that every forum knows, so brackets become their full-width twins.
    """
    return text.replace("[", "［").replace("]", "］")


def quoted_in_markdown(text: str) -> str:
    return "> " + text.replace("\n", "\n> ")


def quoted_in_bbcode(text: str) -> str:
    return f"[quote]{text}[/quote]"


def _backticks_to_enclose(code: str, at_least: int) -> str:
    """Returns a run of backticks that is longer than any within the code."""
    runs = re.findall("`+", code)
    longest_run = max((len(run) for run in runs), default=0)
    return "`" * max(at_least, longest_run + 1)


def _task_box(item: SyntaxTreeNode, empty: str, ticked: str) -> str:
    """Returns the box of a list item that is a task, and an empty string for any other item."""
    if "checked" not in item.meta:
        return ""
    return ticked if item.meta["checked"] else empty


def _is_tight(item: SyntaxTreeNode) -> bool:
    """Returns whether a list item's blocks go without blank lines. The parser hides the paragraphs of such an item."""
    if not item.children:
        return True
    first_block = item.children[0]
    return first_block.type != "paragraph" or first_block.hidden


def _table_rows(table: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    """Returns the rows of a table's head and of its body."""
    rows = []
    for part in table.children:
        rows.extend(part.children)
    return rows


@dataclass(frozen=True)
class Writer(ABC):
    """A writer walks the tree of a parsed page. Each subclass says how its dialect writes the parts."""

    image_address: Callable[[str], str]
    """This gives the address of one of the campaign's images by its id, or an empty string if it is left out."""

    wrappers: ClassVar[dict[str, str]]
    """These give the format string that goes round a node's contents, by the node's type."""
    fixed_texts: ClassVar[dict[str, str]]
    """These give the text of a node that has no contents, by the node's type."""

    @abstractmethod
    def text(self, words: str) -> str:
        """Returns words that are escaped, so that none of them is taken for markup."""

    @abstractmethod
    def inline_code(self, code: str) -> str: ...

    @abstractmethod
    def code_block(self, code: str) -> str: ...

    @abstractmethod
    def link(self, label: str, address: str) -> str: ...

    @abstractmethod
    def image(self, label: str, address: str) -> str: ...

    @abstractmethod
    def quotation(self, contents: str) -> str: ...

    @abstractmethod
    def item_list(self, node: SyntaxTreeNode) -> str: ...

    @abstractmethod
    def table(self, node: SyntaxTreeNode) -> str: ...

    def write_page(self, body: str) -> str:
        """Writes a text that its reader may see. Any passage that is still in it is marked as the GM's."""
        try:
            return self._write_sections(markup.parse(body))
        except (TooLargeError, RecursionError):
            # Emphasis can be nested a thousand deep. Such a page is given as it was typed.
            return self.text(body)

    def _write_sections(self, sections: list[markup.Section]) -> str:
        blocks = []
        for section in sections:
            text = self.write_children(SyntaxTreeNode(section.tokens), "\n\n")
            if not text:
                continue
            if section.secret:
                notice = _("For the GM alone")
                text = self.quotation(f"🔒 {notice}\n\n{text}")
            blocks.append(text)
        return "\n\n".join(blocks)

    def write_children(self, node: SyntaxTreeNode, separator: str = "") -> str:
        return separator.join(self.write_node(child) for child in node.children)

    def write_node(self, node: SyntaxTreeNode) -> str:
        """Returns a node of any type in this dialect, with all that is within it."""
        match node.type:
            case "text":
                return self._write_running_text(node, node.content)
            case "wikilink":
                return self._write_running_text(node, node.meta["label"])
            case "cell_secret":
                return self.text(f"🔒 {node.meta['text']}")
            case "code_inline":
                return self.inline_code(node.content.rstrip("\n"))
            case "code_block" | "fence":
                return self.code_block(node.content.rstrip("\n"))
            case "link":
                return self._write_link(self.write_children(node), str(node.attrs["href"]))
            case "image":
                return self._write_image(node)
            case "blockquote":
                return self.quotation(self.write_children(node, "\n\n"))
            case "bullet_list" | "ordered_list":
                return self.item_list(node)
            case "table":
                return self.table(node)
        if node.type in self.fixed_texts:
            return self.fixed_texts[node.type]
        wrapper = self.wrappers.get(node.type, "{}")
        return wrapper.format(self.write_children(node))

    def _write_running_text(self, node: SyntaxTreeNode, words: str) -> str:
        """Escapes the words of a node no more than its place in the line calls for."""
        previous = node.previous_sibling
        may_start_a_line = previous is None or previous.type in ("softbreak", "hardbreak")
        if may_start_a_line:
            return self.text(words)
        # Some marks need escaping only at the start of a line. A letter in front keeps them from being escaped here.
        return self.text(f"a{words}").removeprefix("a")

    def _write_link(self, label: str, address: str) -> str:
        """Returns a link, or only its label if the address is neither on the web nor for email."""
        if not SAFE_ADDRESS.match(address):
            return label
        if not label:
            label = self.text(address)
        return self.link(label, quote(address, safe=SAFE_ADDRESS_CHARACTERS))

    def _write_image(self, node: SyntaxTreeNode) -> str:
        """Returns one of the campaign's images. An image from elsewhere becomes a link, as it does on the page."""
        source = str(node.attrs["src"])
        own_image = markup.IMAGE.fullmatch(source)
        if own_image is None:
            return self._write_link(self.text(node.content), source)

        address = self.image_address(own_image[1])
        if not address:
            label = node.content or _("Image")
            return self.text(f"[{label}]")
        return self.image(self.text(node.content), address)


class MarkdownWriter(Writer):
    """This writer gives Markdown that has none of the journal's own additions."""

    # A handout's headings come below those of the replay.
    wrappers = {"em": "*{}*", "strong": "**{}**", "s": "~~{}~~", "heading": "#### {}"}
    fixed_texts = {"softbreak": "  \n", "hardbreak": "  \n", "hr": "---"}

    def text(self, words: str) -> str:
        # An exclamation mark just before a link would make an image of it.
        return re.sub("!$", r"\\!", inert_markdown(words))

    def inline_code(self, code: str) -> str:
        backticks = _backticks_to_enclose(code, at_least=1)
        if "`" in code:
            # The spaces keep the code's own backticks apart from those that enclose it.
            code = f" {code} "
        return f"{backticks}{code}{backticks}"

    def code_block(self, code: str) -> str:
        fence = _backticks_to_enclose(code, at_least=3)
        return f"{fence}\n{code}\n{fence}"

    def link(self, label: str, address: str) -> str:
        return f"[{label}]({address})"

    def image(self, label: str, address: str) -> str:
        return f"![{label}]({address})"

    def quotation(self, contents: str) -> str:
        return quoted_in_markdown(contents)

    def item_list(self, node: SyntaxTreeNode) -> str:
        first_number = int(node.attrs.get("start", 1))
        lines = []
        for number, item in enumerate(node.children, first_number):
            marker = f"{number}. " if node.type == "ordered_list" else "- "
            separator = "\n" if _is_tight(item) else "\n\n"
            contents = self.write_children(item, separator)
            # An item's later lines stay within it only if they are indented past its marker.
            indent = " " * len(marker)
            contents = contents.replace("\n", "\n" + indent)
            lines.append(marker + _task_box(item, "[ ] ", "[x] ") + contents)
        return "\n".join(lines)

    def table(self, node: SyntaxTreeNode) -> str:
        header, *body = _table_rows(node)
        alignments = []
        for cell in header.children:
            style = str(cell.attrs.get("style"))
            alignments.append(ALIGNMENTS.get(style, "---"))

        rows = [self._write_cells(header), alignments]
        for row in body:
            rows.append(self._write_cells(row))
        return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)

    def _write_cells(self, row: SyntaxTreeNode) -> list[str]:
        cells = []
        for cell in row.children:
            # A bar ends its cell even within code, unless it is escaped.
            cells.append(UNESCAPED_BAR.sub(r"\\|", self.write_children(cell)))
        return cells


class BBCodeWriter(Writer):
    """This writer gives the BBCode of forums."""

    wrappers = {
        "em": "[i]{}[/i]",
        "strong": "[b]{}[/b]",
        "s": "[s]{}[/s]",
        "heading": "[b]{}[/b]",
        "tr": "[tr]{}[/tr]",
        "th": "[td][b]{}[/b][/td]",
        "td": "[td]{}[/td]",
    }
    fixed_texts = {"softbreak": "\n", "hardbreak": "\n", "hr": "[hr]"}

    def text(self, words: str) -> str:
        return inert_bbcode(words)

    def inline_code(self, code: str) -> str:
        return inert_bbcode(code)

    def code_block(self, code: str) -> str:
        return f"[code]{inert_bbcode(code)}[/code]"

    def link(self, label: str, address: str) -> str:
        return f"[url={address}]{label}[/url]"

    def image(self, label: str, address: str) -> str:
        # A forum cannot fetch the picture, which is for members alone, so its label links to it too.
        link = self.link(label or _("Image"), address)
        return f"[img]{address}[/img] {link}"

    def quotation(self, contents: str) -> str:
        return quoted_in_bbcode(contents)

    def item_list(self, node: SyntaxTreeNode) -> str:
        opening_tag = "[list=1]" if node.type == "ordered_list" else "[list]"
        lines = [opening_tag]
        for item in node.children:
            lines.append("[*]" + _task_box(item, "☐ ", "☑ ") + self.write_children(item, "\n"))
        lines.append("[/list]")
        return "\n".join(lines)

    def table(self, node: SyntaxTreeNode) -> str:
        lines = ["[table]"]
        for row in _table_rows(node):
            lines.append(self.write_node(row))
        lines.append("[/table]")
        return "\n".join(lines)
