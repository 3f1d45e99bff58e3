"""The log and its chat box, as regions of a page."""

from typing import Any

from django.utils.safestring import SafeString

from campaigns import shown
from campaigns.live.pages import Regions
from campaigns.live.pieces import piece, recalled
from campaigns.logbook import log
from campaigns.models import Entry
from campaigns.storage.snapshot import Snapshot
from rules.characters import GM, Viewer


def entry_piece(snapshot: Snapshot, entry: log.EntryView, alias: str | None = None) -> SafeString:
    return piece("campaigns/log.html#entry", alias, entry=entry, campaign=snapshot.campaign.id, system=snapshot.game.id)


def log_regions(snapshot: Snapshot, viewer: Viewer, speaking: str | None = None) -> Regions:
    """The log, and whom its chat box can speak as and to. `speaking` is the character to offer first."""
    own = [(each.id, each.name) for each in shown.own_characters(snapshot, viewer) if not viewer.gm]
    character = snapshot.character(speaking, viewer) if speaking else None
    first = (
        [(character.id, character.name)] if character and viewer.controls(character) and not character.archived else []
    )
    others = [(key, name) for key, name in snapshot.players.items() if key != viewer.id]
    speaker = piece("campaigns/log.html#speaker", speakers=first or own, listeners=others, gm=viewer.gm)
    return {
        "log": SafeString("".join(entry_pieces(snapshot, viewer, log.recent(snapshot, viewer)))),
        "speaker": speaker,
    }


def entry_pieces(snapshot: Snapshot, viewer: Viewer, outlines: list[tuple[Any, log.Offer | None]]) -> list[SafeString]:
    """An entry seldom changes, so it is read in full only when a viewer first meets it."""
    reader = f"{snapshot.campaign.id} {viewer.gm or viewer.id} {viewer.language}"
    aliases = [
        f"{reader} {each.id} {each.at.microsecond} {each.live} {each.struck} {each.edition} {offer}"
        for each, offer in outlines
    ]
    pieces, entries = [recalled(alias) for alias in aliases], snapshot.once("entries", dict[int, Entry])
    if unread := {each.id for (each, _), html in zip(outlines, pieces, strict=True) if html is None} - entries.keys():
        entries |= log.listed(snapshot.campaign, GM).in_bulk(unread)

    def rendered(alias: str, outline: Any, offer: log.Offer | None) -> SafeString:
        entry = entries[outline.id]
        entry.live, entry.struck = outline.live, outline.struck
        return entry_piece(snapshot, log.with_offer(log.show(entry, viewer, snapshot.game.words), viewer, offer), alias)

    return [html or rendered(alias, *line) for line, alias, html in zip(outlines, aliases, pieces, strict=True)]
