"""Writes a replay as plain text, in Markdown or in the BBCode of forums."""

from collections.abc import Callable, Iterator, Mapping
from colorsys import hls_to_rgb
from dataclasses import dataclass

from campaigns.log import emphasis, history
from campaigns.log.handouts import inert_bbcode, quoted_in_bbcode, quoted_in_markdown
from core import log
from rules.characters import Viewer
from rules.core.events import NIGHT_BEGAN
from rules.core.looks import HUES, Colour
from rules.core.text import Words, fill, inert_markdown, say

# A name has a middle lightness, since a forum's page may be light or dark.
NAME_LIGHTNESS = 0.42
NAME_SATURATION = 0.55


@dataclass(frozen=True)
class Dialect:
    """A dialect says how one kind of text file writes the parts of a replay. Its headings are format strings."""

    suffix: str
    media_type: str
    escape: Callable[[str], str]
    """This keeps what people typed from being taken for markup."""
    emphasis_styles: emphasis.Styles
    title_heading: str
    night_heading: str
    scene_heading: str
    speaker: str
    """This format string takes a speaker's `name` and `colour`."""
    picture: str
    """This format string takes the address of a picture."""
    line_break: str
    quote: Callable[[str], str]


DIALECTS = {
    "markdown": Dialect(
        suffix="md",
        media_type="text/markdown",
        escape=inert_markdown,
        emphasis_styles=emphasis.MARKDOWN,
        title_heading="# {}",
        night_heading="## {}",
        scene_heading="### {}",
        speaker="{name}",
        picture="![]({})",
        line_break="  \n",
        quote=quoted_in_markdown,
    ),
    "bbcode": Dialect(
        suffix="txt",
        media_type="text/plain",
        escape=inert_bbcode,
        emphasis_styles=emphasis.BBCODE,
        title_heading="[size=6][b]{}[/b][/size]",
        night_heading="[size=5][b]{}[/b][/size]",
        scene_heading="[size=4][b]{}[/b][/size]",
        speaker="[color={colour}][b]{name}[/b][/color]",
        picture="[img]{}[/img]",
        line_break="\n",
        quote=quoted_in_bbcode,
    ),
}


def _hex_colour(colour: Colour) -> str:
    """Returns a speaker's colour in the form `#rrggbb`."""
    red, green, blue = hls_to_rgb(HUES[colour] / 360, NAME_LIGHTNESS, NAME_SATURATION)
    return f"#{round(255 * red):02x}{round(255 * green):02x}{round(255 * blue):02x}"


def _write_prose(dialect: Dialect, text: str) -> str:
    """Returns something that a person typed, with its emphasis and its line breaks."""
    styled = emphasis.styled(text, dialect.emphasis_styles, dialect.escape)
    return styled.replace("\n", dialect.line_break)


def _write_talk(dialect: Dialect, entry: log.EntryView, event: log.EventView) -> str:
    """Returns a chat line. It begins with its speaker's name unless it is narration."""
    prose = _write_prose(dialect, event.text)
    if event.manner == "narration":
        return prose
    voice = event.voice(entry.author)
    speaker = dialect.speaker.format(name=dialect.escape(voice.name), colour=_hex_colour(voice.colour))
    if event.manner == "emote":
        return f"{speaker} {prose}"
    return f"{speaker}: {prose}"


def _describe_game_event(entry: log.EntryView, event: log.EventView, viewer: Viewer, words: Words) -> str:
    """Returns an event's sentence, followed by its dice and its details as far as the viewer may know them."""
    parts = [history.event_text(entry, event, viewer), log.describe_roll(event, viewer)]
    sentence = " ".join(part for part in parts if part)
    details = ""
    if event.details and event.code in words.details:
        details = fill(words.details[event.code], event.details, viewer.language)
    return f"{sentence} · {details}" if details else sentence


def _entry_icons(entry: log.EntryView) -> str:
    """Returns the icons that mark an entry as private or as an aside."""
    icons = ""
    if entry.private and not entry.group:
        icons += "🔒 "
    if entry.channel == "aside":
        icons += "💬 "
    return icons


def _entry_paragraphs(dialect: Dialect, entry: log.EntryView, viewer: Viewer, words: Words) -> Iterator[str]:
    icons = _entry_icons(entry)
    if entry.group:
        icons += f"👥 {dialect.escape(say(entry.group, viewer.language))} · "
    if entry.quote:
        yield dialect.quote(dialect.escape(history.quote_text(entry.quote)))
    for event in entry.events:
        if event.code == NIGHT_BEGAN:
            yield dialect.night_heading.format(dialect.escape(event.values["name"]))
        elif event.code == "scene_shown":
            yield dialect.scene_heading.format(dialect.escape(event.values["title"]))
            yield _write_prose(dialect, event.values["text"])
        elif event.code == "handout_shown":
            yield dialect.escape(event.text)
        elif event.spoken:
            yield icons + _write_talk(dialect, entry, event)
        else:
            description = _describe_game_event(entry, event, viewer, words)
            yield dialect.quote(icons + dialect.escape(description))


def write(
    dialect: Dialect,
    *,
    title: str,
    notice: str,
    entries: list[log.EntryView],
    handouts: Mapping[int, str],
    line_pictures: Mapping[int, str],
    viewer: Viewer,
    words: Words,
) -> str:
    """Returns the whole text of a replay. The `notice` goes under the title, unless it is empty.

    The `handouts` are written in the dialect already, and each follows the entry whose revision is its key. So do
    the `line_pictures`, which are addresses.
    """
    paragraphs = [dialect.title_heading.format(dialect.escape(title)), dialect.escape(notice)]
    for entry in entries:
        paragraphs.extend(_entry_paragraphs(dialect, entry, viewer, words))
        picture_address = line_pictures.get(entry.revision)
        if picture_address:
            paragraphs.append(dialect.picture.format(picture_address))
        handout = handouts.get(entry.revision)
        if handout:
            paragraphs.append(dialect.quote(handout))
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph) + "\n"
