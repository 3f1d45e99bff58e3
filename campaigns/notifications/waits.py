"""Works out what a table is waiting for one player to do. It reads only from the snapshot, and only as that player."""

from dataclasses import dataclass, replace
from typing import Literal

from campaigns import queries
from core.models import Membership
from core.seats import viewer_for
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.text import COMMON_WORDS, Name

What = Literal["turn", "declaration", "check", "cards"]


@dataclass(frozen=True)
class Wait:
    """A wait is one thing that one character has to do before play can go on."""

    what: What
    character: str
    character_name: Name
    title: Name
    """This is the name of the check, or else words such as "Your turn"."""
    encounter: str | None = None
    call: str | None = None
    """This is the id of a called check."""
    private: bool = False
    """The other players must not learn of it."""
    is_rolled: bool = False
    """It is a check that is answered with dice, so there is nothing to choose."""
    group: str | None = None
    """The table shows it to whoever has turned to this group of a split party."""


def viewer_of(snapshot: Snapshot, member: Membership) -> Viewer:
    """Returns a member as the rules know them, outside any request of theirs."""
    return snapshot.placed(viewer_for(member.user_id, member.role))


def _waits_in_fights(snapshot: Snapshot, viewer: Viewer) -> list[Wait]:
    waits = []
    for encounter in queries.encounters(snapshot, viewer):
        if not encounter.running:
            continue
        visible = queries.visible_encounter(snapshot, encounter.id, viewer)
        if visible.current is None:
            continue
        character = visible.play[visible.current.character]
        if not viewer.controls(character):
            continue
        if visible.active:
            waits.append(Wait("turn", character.id, character.name, COMMON_WORDS["your_turn"], encounter.id))
        else:
            title = COMMON_WORDS["your_declaration"]
            waits.append(Wait("declaration", character.id, character.name, title, encounter.id))
    return waits


def _waits_at_the_cards(snapshot: Snapshot, viewer: Viewer) -> list[Wait]:
    card_table = snapshot.game.card_table
    if card_table is None:
        return []
    calls = card_table.calls(snapshot.at_the_cards(viewer))
    return [Wait("cards", call.character, call.who, call.what, private=call.private) for call in calls]


def _called_checks(snapshot: Snapshot, viewer: Viewer) -> list[Wait]:
    waits = []
    for check in queries.awaited_checks(snapshot, viewer):
        for prompt in check.waiting:
            is_rolled = snapshot.game.card_table is None
            wait = Wait("check", prompt.character, prompt.name, check.check, call=check.id)
            waits.append(replace(wait, private=check.private, is_rolled=is_rolled))
    return waits


def waits_for(snapshot: Snapshot, viewer: Viewer) -> list[Wait]:
    """Returns all that waits for a player, in every fight and every group. The GM and spectators have none."""
    if viewer.gm or not viewer.plays:
        return []
    viewers = [replace(viewer, group=group_id) for group_id in snapshot.groups_of(viewer.id)]
    groups_by_wait: dict[Wait, str | None] = {}
    for placed in viewers or [viewer]:
        known = snapshot.seen_by(placed)
        waits = _waits_in_fights(known, placed)
        waits += _waits_at_the_cards(known, placed)
        waits += _called_checks(known, placed)
        for wait in waits:
            # A player with characters in two groups may be shown one wait in both.
            groups_by_wait.setdefault(wait, placed.group)
    return [replace(wait, group=group_id) for wait, group_id in groups_by_wait.items()]
