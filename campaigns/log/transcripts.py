"""A replay as plain text, in Markdown or in the BBCode of forums."""

from collections.abc import Callable, Iterator, Mapping
from colorsys import hls_to_rgb
from dataclasses import dataclass

from campaigns.log import emphasis, history
from campaigns.log.handouts import inert_bbcode, quoted_in_markdown
from core import log
from rules.characters import Viewer
from rules.core.events import NIGHT_BEGAN
from rules.core.looks import COLOURS, Colour
from rules.core.text import Words, fill, inert_markdown

HUES = dict(zip(COLOURS, (38, 14, 340, 275, 235, 200, 170, 120, 68, 215), strict=True))


@dataclass(frozen=True)
class Dialect:
    suffix: str
    media_type: str
    inert: Callable[[str], str]
    styles: emphasis.Styles
    headings: tuple[str, str, str]
    """For the title, a night and a scene."""
    name: str
    line_break: str
    quoted: Callable[[str], str]


DIALECTS = {
    "markdown": Dialect(
        suffix="md",
        media_type="text/markdown",
        inert=inert_markdown,
        styles=emphasis.MARKDOWN,
        headings=("# {}", "## {}", "### {}"),
        name="{name}",
        line_break="  \n",
        quoted=quoted_in_markdown,
    ),
    "bbcode": Dialect(
        suffix="txt",
        media_type="text/plain",
        inert=inert_bbcode,
        styles=emphasis.BBCODE,
        headings=("[size=6][b]{}[/b][/size]", "[size=5][b]{}[/b][/size]", "[size=4][b]{}[/b][/size]"),
        name="[color={colour}][b]{name}[/b][/color]",
        line_break="\n",
        quoted=lambda text: f"[quote]{text}[/quote]",
    ),
}


def _hex(colour: Colour) -> str:
    """Of a middle lightness, since a forum's page may be light or dark."""
    return "#" + "".join(f"{round(255 * part):02x}" for part in hls_to_rgb(HUES[colour] / 360, 0.42, 0.55))


def _prose(dialect: Dialect, text: str) -> str:
    return emphasis.styled(text, dialect.styles, dialect.inert).replace("\n", dialect.line_break)


def _talk(dialect: Dialect, entry: log.EntryView, event: log.EventView) -> str:
    if event.manner == "narration":
        return _prose(dialect, event.text)
    voice = event.voice(entry.author)
    name = dialect.name.format(name=dialect.inert(voice.name), colour=_hex(voice.colour))
    return f"{name}{' ' if event.manner == 'emote' else ': '}{_prose(dialect, event.text)}"


def _paragraphs(dialect: Dialect, entry: log.EntryView, viewer: Viewer, words: Words) -> Iterator[str]:
    mark = "🔒 " * entry.private + "💬 " * (entry.channel == "aside")
    for event in entry.events:
        if event.code == NIGHT_BEGAN:
            yield dialect.headings[1].format(dialect.inert(event.values["name"]))
        elif event.code == "scene_shown":
            yield dialect.headings[2].format(dialect.inert(event.values["title"]))
            yield _prose(dialect, event.values["text"])
        elif event.code == "handout_shown":
            yield dialect.inert(event.text)
        elif event.spoken:
            yield mark + _talk(dialect, entry, event)
        else:
            parts = [history.spoken(entry, event, viewer), log.working(event, viewer)]
            if event.details and event.code in words.details:
                parts.append(fill(words.details[event.code], event.details, viewer.language))
            yield dialect.quoted(mark + dialect.inert(" ".join(filter(None, parts))))


def write(
    dialect: Dialect,
    title: str,
    entries: list[log.EntryView],
    handouts: Mapping[int, str],
    viewer: Viewer,
    words: Words,
    notice: str = "",
) -> str:
    """Returns the replay. The `handouts` are written in the dialect already, and a `notice` goes under the title."""
    paragraphs = [dialect.headings[0].format(dialect.inert(title)), dialect.inert(notice)]
    for entry in entries:
        paragraphs += _paragraphs(dialect, entry, viewer, words)
        if body := handouts.get(entry.revision):
            paragraphs.append(dialect.quoted(body))
    return "\n\n".join(filter(None, paragraphs)) + "\n"
