"""Decides when a combatant becomes known to the players. Under fog, that is when one of the party first sees it."""

from collections.abc import Iterable

from rules.board.cells import Cell, Cells
from rules.board.standing import board_state_of, is_stranger, require_board_state
from rules.core.play import Play
from rules.tracker import foe_names, order


def is_fogged(play: Play) -> bool:
    """Returns whether the encounter has a board on which the party may not see everything."""
    board_state = board_state_of(play)
    return board_state is not None and (board_state.board.fog or board_state.board.covered != 0)


def is_in_view(play: Play, character_id: str) -> bool:
    """Returns whether the party would see a combatant who is not hidden. Under fog, that takes a token in sight."""
    if not is_stranger(play[character_id]) or not is_fogged(play):
        return True
    return require_board_state(play).shows(character_id)


def show(play: Play, character_id: str) -> None:
    """Makes a combatant known to the players. The caller reports it."""
    if play.fight.place_of(character_id).unseen:
        play.change_combatant(character_id, unseen=False)
    if play[character_id].exposure == "hidden":
        foe_names.give_number(play, character_id)
        play.put(play[character_id].but(exposure="seen"))


def reveal(play: Play, character_id: str) -> None:
    """Makes a combatant known to the players, and tells them."""
    show(play, character_id)
    play.revealing = True
    play.emit("revealed", character=play[character_id])


def set_hidden(play: Play, character_id: str, hidden: bool) -> None:
    """Hides a combatant from the players, or stops hiding it."""
    before = order.combatant(play, character_id)
    play.change_combatant(character_id, hidden=hidden)
    character = play[character_id]
    waits_to_be_seen = before.hidden and before.unseen and not is_in_view(play, character_id)
    if hidden:
        # A known NPC whom the players never saw here stays in their list, or its going would give it away.
        if character.npc and not (play.fight.secret or before.concealed):
            play.put(character.but(exposure="hidden"))
        play.emit("hid", character=character)
    elif play.fight.secret or waits_to_be_seen:
        play.emit("stopped_hiding", character=character)
    else:
        reveal(play, character_id)


def show_those_in_view(play: Play) -> None:
    """Shows the combatants of an encounter that was secret until now, except those who are hidden or under fog."""
    staying_hidden = []
    appearing = []
    for combatant in order.present(play):
        if combatant.hidden or not is_in_view(play, combatant.character):
            staying_hidden.append(combatant.character)
        else:
            appearing.append(combatant.character)
    foe_names.close_gaps(play, staying_hidden, appearing)
    for character_id in staying_hidden:
        play.change_combatant(character_id, unseen=is_stranger(play[character_id]))
    for character_id in appearing:
        show(play, character_id)


def _waiting_to_be_seen(play: Play) -> list[str]:
    """Returns the ids of the foes that only fog keeps from the players."""
    if play.encounter_id is None:
        return []
    fight = play.fight
    if fight.secret or fight.phase == "closed":
        return []
    # This runs after every command, and in most fights nobody is unseen.
    if not any(combatant.unseen for combatant in fight.combatants):
        return []
    return [combatant.character for combatant in order.present(play) if combatant.unseen and not combatant.hidden]


def notice_foes(play: Play) -> None:
    """Reveals every unseen foe that the party now has in view."""
    for character_id in _waiting_to_be_seen(play):
        if is_in_view(play, character_id):
            reveal(play, character_id)


def unseen_within(play: Play, area: Cells) -> list[str]:
    """Returns the ids of the unseen foes whose tokens stand in an area."""
    board_state = require_board_state(play)
    character_ids = []
    for character_id in _waiting_to_be_seen(play):
        if board_state.is_in(character_id, area):
            character_ids.append(character_id)
    return character_ids


def notice_passing(play: Play, mover_id: str, path: Iterable[Cell]) -> None:
    """Reveals an unseen foe whose path crosses the party's sight, even if it ends out of sight again."""
    if mover_id not in _waiting_to_be_seen(play):
        return
    board_state = require_board_state(play)
    if any(board_state.would_show(mover_id, place) for place in path):
        reveal(play, mover_id)
