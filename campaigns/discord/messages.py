"""Keeps the lines that a webhook posts in step with its campaign's log.

Each log entry becomes some `DiscordLine` rows, which wait until the courier posts a batch of them as one
`DiscordMessage`. The log is read as by anyone at the table, so no secret is in them.
"""

from collections.abc import Iterable
from itertools import zip_longest
from typing import cast

from django.db.models import F, OuterRef, Q, Subquery

from campaigns.log import emphasis, history
from campaigns.models import DiscordLine, DiscordMessage, Webhook
from core import log
from core.models import Entry
from rules.characters import Viewer
from rules.core.text import Language, inert_markdown

LONGEST_MESSAGE = 2000
LONGEST_PIECE = 990
"""So many characters fit a message even if each of them is escaped, or counts as two."""
CONNECTED = "discord_connected"
"""This is the code of the event that says that a webhook has been connected."""


def _cut_into_pieces(text: str) -> list[str]:
    return [text[start : start + LONGEST_PIECE] for start in range(0, len(text), LONGEST_PIECE)]


def _event_lines(webhook: Webhook, entry: log.EntryView, event: log.EventView, viewer: Viewer) -> list[str]:
    """Returns the Markdown lines to post for an event.

    Rolls and the game's highlights are always posted, and talk if the GM has asked for it. Other events have no lines.
    """
    text = history.event_text(entry, event, viewer)
    is_talk = entry.channel == "main" and event.code in ("said", "scene_shown")
    if is_talk and webhook.talk:
        return [emphasis.styled(piece, emphasis.MARKDOWN, inert_markdown) for piece in _cut_into_pieces(text)]

    dice_text = log.describe_roll(event, viewer)
    is_highlight = event.code == CONNECTED or event.code in webhook.campaign.game.log.highlights
    if not dice_text and not is_highlight:
        return []

    one_line = f"{text} {dice_text}".replace("\n", " ").strip()
    lines = []
    for piece in _cut_into_pieces(one_line):
        line = inert_markdown(piece)
        if event.code == "turn_began":
            line = f"**{line}**"
        lines.append(line)
    return lines


def _entry_lines(webhook: Webhook, entry: Entry) -> list[str]:
    """Returns the Markdown lines to post for a log entry. One that has been undone has none."""
    if entry.undone:
        return []
    viewer = Viewer(language=cast("Language", webhook.language))
    entry_view = log.entry_view(entry, viewer, webhook.campaign.game.words)
    lines = []
    for event in entry_view.events:
        lines.extend(_event_lines(webhook, entry_view, event, viewer))
    if lines and entry.quotes is not None and webhook.talk:
        # The quote keeps a line of its own even while it is empty, so that the others never change places.
        quote_line = ""
        if entry_view.quote and entry_view.quote.channel == "main":
            quote_line = f"> {inert_markdown(history.quote_text(entry_view.quote))}"
        lines.insert(0, quote_line)
    return lines


def _edition_of(entry: Entry) -> int:
    """Returns a number that goes up whenever an entry, or the line that it quotes, is rewritten."""
    if entry.quotes is None:
        return entry.edition
    original = Entry.objects.filter(campaign=entry.campaign_id, revision=entry.quotes)
    return entry.edition + sum(original.values_list("edition", flat=True))


def content_of(lines: Iterable[DiscordLine]) -> str:
    """Returns the text of a message that holds these lines. A line that has been emptied is left out."""
    return "\n".join(line.text for line in lines if line.text)


def _fit_one_message(lines: Iterable[DiscordLine]) -> bool:
    # Discord counts in the two-byte units of UTF-16.
    length = len(content_of(lines).encode("utf-16-le")) // 2
    return length <= LONGEST_MESSAGE


def _missed_entries_redone_by(webhook: Webhook, entries: list[Entry]) -> list[Entry]:
    """Returns the earlier actions that these entries redo, if they were undone before they could be queued."""
    redone_revisions = []
    for entry in entries:
        if entry.kind == Entry.Kind.REDO:
            redone_revisions.extend(entry.targets)
    redone = webhook.campaign.entries.filter(revision__in=redone_revisions)
    missed = redone.filter(revision__lte=webhook.revision, discord_lines=None)
    return list(missed.order_by("revision"))


def queue_new_entries(webhook: Webhook) -> int:
    """Queues the lines of the next page of the log. Returns the revision up to which it has now been read."""
    campaign = webhook.campaign
    unread = log.listed(campaign, Viewer()).filter(revision__gt=webhook.revision, revision__lte=campaign.revision)
    new_entries = list(unread.order_by("revision")[: log.PAGE])

    lines = []
    for entry in _missed_entries_redone_by(webhook, new_entries) + new_entries:
        edition = _edition_of(entry)
        for text in _entry_lines(webhook, entry):
            lines.append(DiscordLine(webhook=webhook, entry=entry, edition=edition, text=text))
    DiscordLine.objects.bulk_create(lines)

    more_may_follow = len(new_entries) == log.PAGE
    if more_may_follow:
        return new_entries[-1].revision
    return campaign.revision


def _rewrite_line(line: DiscordLine, text: str, edition: int) -> None:
    """Saves a line's new text. If the line has been posted, its message is marked for correction."""
    has_changed = line.text != text
    line.text = text
    line.edition = edition
    line.save()
    if not has_changed or line.message is None:
        return

    DiscordMessage.objects.filter(id=line.message.id).update(outdated=True)
    if not _fit_one_message(line.message.lines.all()):
        # The line has outgrown its message, so it leaves that and is posted again.
        line.message = None
        line.save()


def follow_rewritten_entries(webhook: Webhook) -> None:
    """Changes the lines whose entries have been amended, retracted or taken back since they were queued."""
    # An entry's edition goes up each time it is rewritten, and a line notes the edition that it was made from.
    rewritten = webhook.campaign.entries.filter(edition__gt=0, discord_lines__edition__lt=F("edition"))
    original = webhook.campaign.entries.filter(revision=OuterRef("quotes"))
    both_editions = F("edition") + Subquery(original.values("edition"))
    requoted = webhook.campaign.entries.filter(quotes__isnull=False, discord_lines__edition__lt=both_editions)
    entries = Entry.objects.filter(Q(id__in=rewritten.values("id")) | Q(id__in=requoted.values("id")))
    for entry in entries.defer("before").order_by("revision"):
        edition = _edition_of(entry)
        # The entry may now have more lines than before, which are added, or fewer, and then the rest are emptied.
        for line, text in zip_longest(entry.discord_lines.all(), _entry_lines(webhook, entry)):
            if line is None:
                line = DiscordLine(webhook=webhook, entry=entry)
            _rewrite_line(line, text or "", edition)


def next_batch(webhook: Webhook) -> list[DiscordLine]:
    """Returns as many of the lines that wait to be posted as fit one message."""
    waiting = webhook.lines.filter(message=None).exclude(text="")
    batch: list[DiscordLine] = []
    # A message cannot hold more lines than characters.
    for line in waiting[:LONGEST_MESSAGE]:
        if batch and not _fit_one_message([*batch, line]):
            break
        batch.append(line)
    return batch
