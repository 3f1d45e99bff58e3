"""Keeps a webhook's lines in step with the log, which is read as by nobody in particular, so no secret is in them."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import cast

from django.db.models import F, QuerySet

from campaigns.log import emphasis, history
from campaigns.models import DiscordLine, DiscordMessage, Webhook
from core import log
from core.models import Entry
from rules.characters import Viewer
from rules.core.text import Language, inert_markdown

LONGEST = 2000
PIECE = 990
"""So many characters fit a message even if each of them is escaped, or counts as two."""
CONNECTED = "discord_connected"


def _pieces(text: str) -> list[str]:
    return [text[start : start + PIECE] for start in range(0, len(text), PIECE)]


def _event_lines(hook: Webhook, entry: log.EntryView, event: log.EventView, viewer: Viewer) -> Iterator[str]:
    said = history.spoken(entry, event, viewer)
    if hook.talk and entry.channel == "main" and event.code in ("said", "scene_shown"):
        for piece in _pieces(said):
            yield emphasis.styled(piece, emphasis.MARKDOWN, inert_markdown)
        return

    working = log.working(event, viewer)
    if working or event.code in (CONNECTED, *hook.campaign.game.log.highlights):
        for piece in _pieces(f"{said} {working}".replace("\n", " ").strip()):
            line = inert_markdown(piece)
            yield f"**{line}**" if event.code == "turn_began" else line


def _entry_lines(hook: Webhook, entry: Entry) -> list[str]:
    if entry.undone:
        return []
    viewer = Viewer(language=cast("Language", hook.language))
    shown = log.show(entry, viewer, hook.campaign.game.words)
    return [line for event in shown.events for line in _event_lines(hook, shown, event, viewer)]


def content_of(lines: Iterable[DiscordLine]) -> str:
    return "\n".join(line.text for line in lines if line.text)


def _fits(lines: Iterable[DiscordLine]) -> bool:
    # Discord counts in UTF-16.
    return len(content_of(lines).encode("utf-16-le")) <= 2 * LONGEST


def _with_redone(hook: Webhook, entries: list[Entry]) -> list[Entry]:
    """Adds the earlier actions that these entries redo, if they were undone before they could be queued."""
    redone = [revision for entry in entries if entry.kind == Entry.Kind.REDO for revision in entry.targets]
    missed = hook.campaign.entries.filter(revision__in=redone, revision__lte=hook.revision, discord_lines=None)
    return [*missed.order_by("revision"), *entries]


def read_new_entries(hook: Webhook) -> int:
    """Queues the lines of the next page of the log. Returns the revision up to which it has now been read."""
    campaign = hook.campaign
    unread = log.listed(campaign, Viewer()).filter(revision__gt=hook.revision, revision__lte=campaign.revision)
    entries = list(unread.order_by("revision")[: log.PAGE])
    lines = []
    for entry in _with_redone(hook, entries):
        for text in _entry_lines(hook, entry):
            lines.append(DiscordLine(webhook=hook, entry=entry, edition=entry.edition, text=text))
    DiscordLine.objects.bulk_create(lines)
    if len(entries) == log.PAGE:
        return entries[-1].revision
    return campaign.revision


def _rewrite(line: DiscordLine, text: str, edition: int) -> None:
    changed = line.text != text
    line.text, line.edition = text, edition
    line.save()
    if not changed or line.message is None:
        return
    DiscordMessage.objects.filter(id=line.message.id).update(outdated=True)
    if not _fits(line.message.lines.all()):
        # The line has outgrown its message, so it leaves that and is posted again.
        line.message = None
        line.save()


def follow_rewritten_entries(hook: Webhook) -> None:
    """Changes the lines whose entries have been amended, retracted or taken back since."""
    rewritten = hook.campaign.entries.filter(edition__gt=0, discord_lines__edition__lt=F("edition"))
    for entry in Entry.objects.filter(id__in=rewritten.values("id")).defer("before").order_by("revision"):
        for line, text in zip_longest(entry.discord_lines.all(), _entry_lines(hook, entry)):
            _rewrite(line or DiscordLine(webhook=hook, entry=entry), text or "", entry.edition)


def waiting(hook: Webhook) -> QuerySet[DiscordLine]:
    return hook.lines.filter(message=None).exclude(text="")


def next_batch(hook: Webhook) -> list[DiscordLine]:
    """Returns as many of the waiting lines as fit one message."""
    batch: list[DiscordLine] = []
    for line in waiting(hook)[:LONGEST]:
        if batch and not _fits([*batch, line]):
            break
        batch.append(line)
    return batch
