"""This module says who sees a ping. It names its sender, so it must not tell a group of someone whom it cannot see."""

from combat.board import queries
from core.seats import Seat
from core.storage.groups import members_of
from rules.board import cells
from rules.board.cells import Cell
from rules.board.standing import groups_looking
from rules.characters import Viewer
from rules.core.events import GM_ONLY, Readers
from rules.errors import MissingError
from rules.views.visible_map import VisibleMap


def _sees_sender_point(seat: Seat, group_id: str, pinged: VisibleMap, cell: Cell) -> bool:
    """Returns whether a group has in sight both the cell and one of the characters whom the sender plays there."""
    viewer = Viewer(group=group_id)
    try:
        view = queries.visible_map(seat.stored.seen_by(viewer), pinged.board_state.board.id, viewer).board_state
    except MissingError:
        return False
    own_ids = [member_id for member_id in pinged.board_state.party if pinged.play[member_id].owner == seat.user.id]
    is_sender_seen = any(view.shows(own_id) and own_id not in view.hidden for own_id in own_ids)
    return is_sender_seen and cells.has(view.in_sight, cell)


def readers_of(seat: Seat, pinged: VisibleMap, cell: Cell) -> Readers:
    """Returns who sees a ping: the sender's group, those who fight beside it, and those who see the sender point."""
    is_in_secret_fight = pinged.encounter is not None and pinged.encounter.fight.secret
    if is_in_secret_fight or not pinged.is_shown:
        return GM_ONLY
    play = pinged.play
    if play.group is None:
        return None
    allied_ids = groups_looking(play, pinged.board_state.board.id)
    group_ids = []
    for group_id in play.groups.ids:
        if group_id in allied_ids or _sees_sender_point(seat, group_id, pinged, cell):
            group_ids.append(group_id)
    return members_of(seat.snapshot, group_ids)
