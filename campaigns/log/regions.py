"""The conversation and its composer, as regions of a page."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from campaigns.groups.queries import name_of
from campaigns.log import conversation, speakers
from campaigns.log.conversation import LinesWithOffers
from core import log
from core.live import parts
from core.live.parts import EMPTY, Part, Regions, Rows, html, text_part
from core.live.renderer import Renderer, reused
from core.models import Entry
from core.seats import Seat
from core.storage import log_lines
from core.storage.log_lines import Line
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Viewer

ENTRY = "campaigns/log.html#entry"


def _entry_view(renderer: Renderer, line: Line, neighbours: LinesWithOffers) -> log.EntryView:
    snapshot = renderer.snapshot
    newest_first = [neighbour for neighbour, _offer in neighbours]
    newest_first.sort(key=lambda neighbour: -neighbour.revision)
    return log.entry_view(log_lines.entry_of(snapshot, line, newest_first), renderer.viewer, snapshot.game.words)


def _render_row(
    renderer: Renderer, line: Line, quoted: Line | None, offer: log.Offer | None, neighbours: LinesWithOffers
) -> Part:
    """Renders an entry with its Undo, Redo or Rewind button, if it has one."""
    if offer is None:
        return renderer.render_uncached(ENTRY, entry=_entry_view(renderer, line, neighbours))

    # The button changes with later entries, so it is put into the row that was rendered without one.
    row = _row(renderer, line, quoted, None, neighbours)
    if not renderer.viewer.gm:
        entry = log.with_offer(_entry_view(renderer, line, neighbours), renderer.viewer, offer)
        if entry.offer is None:
            return row
    button = renderer.render_uncached("campaigns/log.html#offer", offer=offer, revision=line.revision)
    opening_tag, _, rest = row.content.partition(b">")
    content = opening_tag + b">" + button.content + rest
    if offer == "rewind":
        return Part(content)
    # The next change is likely to replace this button, and the plain row is then needed again.
    return Part(content, made_from=row)


def _row(
    renderer: Renderer, line: Line, quoted: Line | None, offer: log.Offer | None, neighbours: LinesWithOffers
) -> Part:
    """Returns an entry's row, without reading the entry if the row is cached.

    The row is made from one edition of its entry and of the line that it quotes, one reader and the offer, and these
    are its key. The `neighbours` only say which other entries to fetch in the same query.
    """
    key = (line.identity, quoted.identity if quoted else None, renderer.viewer_key, offer)
    part = parts.CACHE.get(key)
    if part is None:
        part = parts.CACHE.keep(key, _render_row(renderer, line, quoted, offer, neighbours))
    return part


def _quoted_lines(renderer: Renderer, offered: LinesWithOffers) -> dict[int | None, Line]:
    """Returns the lines that these ones quote, by revision. Most are among them, and then need no query."""
    revisions = {line.quotes for line, _offer in offered if line.quotes is not None}
    if not revisions:
        return {}
    lines = [line for line, _offer in offered if line.revision in revisions]
    missing = revisions.difference(line.revision for line in lines)
    if missing:
        lines += log_lines.at_revisions(renderer.snapshot, frozenset(missing))
    return {line.revision: line for line in lines}


def entry_rows(renderer: Renderer, offered: LinesWithOffers) -> Rows:
    """Returns a row for each of these lines, by its revision."""
    user_id = renderer.viewer.id
    for_anyone = renderer.for_anyone
    quoted_lines = _quoted_lines(renderer, offered)
    rows = {}
    for line, offer in offered:
        quoted = quoted_lines.get(line.quotes)
        # Most lines read the same for everyone, who then share one row.
        is_insider = user_id in line.insiders or (quoted is not None and user_id in quoted.insiders)
        reader = renderer if is_insider else for_anyone
        rows[line.key] = _row(reader, line, quoted, offer, offered)
    return rows


def entries_html(seat: Seat, offered: LinesWithOffers) -> SafeString:
    return html(entry_rows(Renderer(seat.snapshot, seat.viewer), offered))


def entry_html(seat: Seat, revision: int, offer: log.Offer | None = None) -> SafeString:
    """Returns one entry, for a toast. It is empty if that revision has nothing that the viewer may read."""
    newest = log.recent(seat.snapshot, seat.viewer, before=revision + 1, count=1)
    return entries_html(seat, [(line, offer) for line, _offer in newest if line.revision == revision])


def views_html(seat: Seat, entries: list[log.EntryView]) -> SafeString:
    """Returns the rows of entries that have already been read for this viewer."""
    renderer = Renderer(seat.snapshot, seat.viewer)
    return html({str(entry.revision): renderer.render_uncached(ENTRY, entry=entry) for entry in entries})


def undo_button(renderer: Renderer) -> Part:
    """Returns the GM's Undo button, which names the entry that it would take back."""
    line = log.next_to_undo(renderer.snapshot)
    if line is None:
        return renderer.render("table/undo.html", undo=None)

    # Like a row, the button is made from one edition of one entry and from its reader.
    key = (line.identity, renderer.viewer_key, "undo button")
    part = parts.CACHE.get(key)
    if part is None:
        entry = log_lines.entry_of(renderer.snapshot, line, [])
        label = log.undo_label(entry, renderer.snapshot.game.words, renderer.viewer.language)
        part = parts.CACHE.keep(key, renderer.render_uncached("table/undo.html", undo=label))
    return part


class SharedRows(NamedTuple):
    """Some lines, as any player reads them."""

    rows: Rows
    """A line that is not for everyone only has its place kept here."""
    personal_lines: list[Line]
    """These may look different to some player. They are not public, or they quote, or a player has a part in them."""


@once_a_revision
def _shared_rows(snapshot: Snapshot, for_anyone: Renderer, lines: tuple[Line, ...]) -> SharedRows:
    public_lines: LinesWithOffers = []
    personal_lines = []
    for line in lines:
        is_public = line.readers == Entry.EVERYONE
        if is_public:
            public_lines.append((line, None))
        if not is_public or line.quotes or line.insiders or line.author_id not in snapshot.gm_ids:
            personal_lines.append(line)
    places = dict.fromkeys([line.key for line in lines], EMPTY)
    return SharedRows(places | entry_rows(for_anyone, public_lines), personal_lines)


def _player_rows(renderer: Renderer, lines: tuple[Line, ...]) -> Rows:
    """Returns the rows that the players share, with the few that may look different to this one put in."""
    user_id = renderer.viewer.id
    shared = _shared_rows(renderer.snapshot, renderer.for_anyone, lines)
    own_lines = []
    for line in shared.personal_lines:
        if user_id in line.insiders or line.author_id == user_id or line.quotes or line.readers != Entry.EVERYONE:
            own_lines.append(line)
    if not own_lines:
        return shared.rows
    return shared.rows | entry_rows(renderer, conversation.with_offers(renderer.snapshot, renderer.viewer, own_lines))


def log_rows(renderer: Renderer) -> Regions:
    """Returns the lines of the channels that the page has open, and which of them go on beyond those lines."""
    lines, longer = conversation.open_channels(renderer.snapshot, renderer.viewer, renderer.options)
    if renderer.viewer.gm:
        rows = entry_rows(renderer, conversation.with_offers(renderer.snapshot, renderer.viewer, lines))
    else:
        rows = _player_rows(renderer, lines)
    return {"log": rows, "longer": text_part(" ".join(longer))}


def _may_hear(snapshot: Snapshot, viewer: Viewer, user_id: str) -> bool:
    """Returns whether the viewer can whisper to a member. Players in different groups are out of earshot."""
    if user_id == viewer.id:
        return False
    if viewer.gm or viewer.group is None or user_id in snapshot.gm_ids:
        return True
    return viewer.group in snapshot.groups_of(user_id)


@reused
def _composer(renderer: Renderer, character_id: str | None) -> Regions:
    """Returns whom the viewer can speak as, and to. If they can speak as this character, it comes first."""
    snapshot = renderer.snapshot
    viewer = renderer.viewer
    voices = list(speakers.offered_voices(snapshot, viewer))
    narrates = viewer.gm
    if character_id:
        character = snapshot.character(character_id, viewer)
        if viewer.controls(character) and not character.archived:
            voices = [character.voice, *(voice for voice in voices if voice.id != character.id)]
            narrates = False

    listeners = [(user_id, name) for user_id, name in snapshot.players.items() if _may_hear(snapshot, viewer, user_id)]
    group = snapshot.groups.find(viewer.group)
    group_name = name_of(group) if group else None
    return {
        "speakers": renderer.render("campaigns/composer.html#speakers", speakers=voices, narrates=narrates),
        "audience": renderer.render("campaigns/composer.html#audience", listeners=listeners, group=group_name),
    }


def log_regions(renderer: Renderer, speaking: str | None = None) -> Regions:
    """Returns the log and its composer. `speaking` is the id of the character to offer first as the speaker."""
    return log_rows(renderer) | _composer(renderer, speaking)
