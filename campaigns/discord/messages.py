"""What is posted. The log itself is the queue, read as by nobody in particular, so no secret can be in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from campaigns.logbook import emphasis, history, log
from campaigns.models import Webhook
from rules.characters import Viewer
from rules.game import Game
from rules.text import Language, inert_markdown

LONGEST = 2000
PIECE = 990
CONNECTED = "discord_connected"


@dataclass(frozen=True)
class Message:
    content: str
    revision: int
    lines: int
    """Where the queue stands once this is posted: all of `revision` and before, and this many lines of what follows."""


def _talk(entry: log.EntryView, event: log.EventView, viewer: Viewer) -> Iterator[str]:
    """In pieces that fit a post even if every character is escaped, or takes two of Discord's."""
    text = history.spoken(entry, event, viewer)
    for start in range(0, len(text), PIECE):
        yield emphasis.styled(text[start : start + PIECE], emphasis.MARKDOWN, inert_markdown)


def _lines(entry: log.EntryView, viewer: Viewer, game: Game, talk: bool) -> Iterator[str]:
    for event in () if entry.undone else entry.events:
        if talk and entry.channel == "main" and event.code in ("said", "scene_shown"):
            yield from _talk(entry, event, viewer)
        elif (working := log.working(event, viewer)) or event.code in (CONNECTED, *game.highlights):
            said = inert_markdown(history.spoken(entry, event, viewer)[:400]).replace("\n", " ")
            # The total is at the end, so it is the middle of a long roll that goes.
            working = working if len(working) <= 600 else f"{working[:500]}… {working[-90:]}"
            yield f"**{said}**" if event.code == "turn_began" else f"{said} {inert_markdown(working)}".strip()


def next_message(hook: Webhook) -> Message:
    """As many waiting lines as fit. With nothing to post, its content is empty and it only moves the queue on."""
    campaign, viewer = hook.campaign, Viewer(language=cast("Language", hook.language))
    waiting = log.listed(campaign, viewer).filter(revision__gt=hook.revision, revision__lte=campaign.revision)
    entries, content, done, skip = list(waiting.order_by("revision")[: log.PAGE]), "", hook.revision, hook.lines
    for entry in entries:
        shown = log.show(entry, viewer, campaign.game.words)
        for number, line in enumerate(_lines(shown, viewer, campaign.game, hook.talk)):
            if number >= skip:
                # Discord counts in UTF-16.
                if len(f"{content}{line}".encode("utf-16-le")) > 2 * LONGEST and content:
                    return Message(content.strip(), done, number)
                content += f"{line}\n"
        done, skip = entry.revision, 0
    return Message(content.strip(), done if len(entries) == log.PAGE else campaign.revision, 0)
