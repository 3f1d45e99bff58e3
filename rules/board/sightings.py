"""This module reveals the NPCs on a lasting map as the party comes to see them.

`rules.tracker.visibility` does the same for the combatants of a fight, with or without a lasting map.
"""

from rules.board import maps, traps, waiting
from rules.board.board_state import BoardState
from rules.board.cells import Cells
from rules.board.standing import board_state_for
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.stage.commands import get_stage, put_stage
from rules.core.stage.state import GoneOn
from rules.tracker import foe_names, visibility
from rules.tracker.state import Encounter


def _waiting_encounter(play: Play, map_id: str, character_id: str) -> Encounter | None:
    """Returns an open encounter on the map that has this character in it, or None."""
    for encounter in maps.open_encounters_on(play, map_id):
        combatant = encounter.find(character_id)
        if combatant and not combatant.left:
            return encounter
    return None


def _number_as_first_met(play: Play, map_id: str, character_id: str) -> None:
    """Numbers a foe so that no gap tells of those who are still unseen. Its encounter, if it has one, is in play."""
    if play.encounter_id:
        others = [combatant.character for combatant in play.fight.combatants if combatant.character != character_id]
        foe_names.close_gaps(play, staying_hidden=others, appearing=[character_id])
    foe_names.give_number(play, character_id, map_id)


def _is_first_to_be_met(play: Play, encounter: Encounter, character_id: str) -> bool:
    stored = maps.find_map(play, encounter.map)
    assert stored
    return waiting.met_foes(play, board_state_for(play, stored), encounter) == [character_id]


def _stop_concealing_leaver(play: Play, map_id: str, character_id: str) -> None:
    """Lets the players see an NPC during a fight that it left while they did not know of it."""
    for encounter in maps.open_encounters_on(play, map_id):
        combatant = encounter.find(character_id)
        if combatant and combatant.left and combatant.concealed:
            play.encounters[encounter.id] = encounter.with_combatant_changed(character_id, hidden=False, unseen=False)


def _make_known(play: Play, map_id: str, character_id: str) -> None:
    """Tells the players of an NPC whom the party has just seen on a map for the first time."""
    _stop_concealing_leaver(play, map_id, character_id)
    encounter = _waiting_encounter(play, map_id, character_id)
    if encounter and not encounter.secret:
        # The fight may have revealed it already.
        if encounter.place_of(character_id).unseen:
            with play.within(encounter.id):
                visibility.reveal(play, character_id)
        return

    with play.within(encounter.id if encounter else None):
        if play[character_id].exposure == "hidden":
            _number_as_first_met(play, map_id, character_id)
            play.put(play[character_id].but(exposure="seen"))
    play.revealing = True
    # It may be in the middle of another group's fight, and they are not to be told.
    with play.within(None), play.in_group(play.group):
        play.emit("revealed", character=play[character_id])
        if encounter and not encounter.is_elsewhere and _is_first_to_be_met(play, encounter, character_id):
            play.emit("foes_met", name=encounter.name, only=GM_ONLY)


def notice_within(play: Play, board_state: BoardState, area: Cells) -> None:
    """Reveals each NPC in an area whom the party had yet to see on this map, unless they are hiding."""
    traps.notice_sprung(play, board_state, area)
    for character_id in board_state.tokens:
        token = board_state.placement.tokens[character_id]
        if not token.unseen or character_id in board_state.hidden or not board_state.is_in(character_id, area):
            continue
        stored = maps.find_map(play, board_state.board.id)
        assert stored
        play.others[stored.placement.id] = stored.placement.with_token(character_id, token.but(unseen=False))
        _make_known(play, stored.board.id, character_id)


def _is_still_hiding(play: Play, note: GoneOn) -> bool:
    stored = maps.find_map(play, note.map)
    return stored is None or note.character not in board_state_for(play, stored).watchers


def _show_maps_of_those_who_came_out(play: Play) -> None:
    """Shows everyone the map of one who went there in secret, once they have stopped hiding."""
    stage = get_stage(play)
    if not any(note.secretly for note in stage.gone_on):
        return
    notes = tuple(note.but(secretly=note.secretly and _is_still_hiding(play, note)) for note in stage.gone_on)
    put_stage(play, stage.but(gone_on=notes))


def notice_on_shown_maps(play: Play) -> None:
    """Reveals whoever the party now has in view, on every map that it is shown. This follows each command."""
    _show_maps_of_those_who_came_out(play)
    for placement in maps.placements_in(play):
        # Most commands find nobody unseen, and then no sight is worked out.
        if not play.groups.groups and not any(token.unseen for token in placement.tokens.values()):
            continue
        stored = maps.find_map(play, placement.board)
        if stored and maps.is_shown(play, stored):
            board_state = board_state_for(play, stored)
            notice_within(play, board_state, board_state.in_sight)
