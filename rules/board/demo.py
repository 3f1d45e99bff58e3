"""This module sets up the board of a game's demo from the demo's data file."""

from typing import Any

from rules.board.editing import Paint, SetBoard
from rules.board.token_commands import CarryLight, Put
from rules.core.play import Play


def lay_out(play: Play, board: dict[str, Any], cast: dict[str, Any]) -> None:
    """Gives the encounter in play its board, and puts the combatants on it.

    `board` is the `[board]` table of the file. `cast` has each combatant's table, by the id of the character.
    """
    encounter_id = play.fight.id
    SetBoard(encounter=encounter_id, **board["plan"]).perform(play)

    for layer in ("cover", "rough"):
        for corner, opposite_corner in board[layer]:
            fields = {"encounter": encounter_id, "layer": layer, "cell": corner, "to": opposite_corner}
            Paint.model_validate(fields).perform(play)

    for character_id, combatant in cast.items():
        Put(encounter=encounter_id, character=character_id, cell=combatant["cell"]).perform(play)
        if combatant.get("lantern"):
            CarryLight(encounter=encounter_id, character=character_id).perform(play)
