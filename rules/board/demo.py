"""A demo's board, from its data."""

from typing import Any

from rules.board.editing import Paint, SetBoard
from rules.board.token_commands import CarryLight, Put
from rules.core.play import Play


def lay_out(play: Play, board: dict[str, Any], cast: dict[str, Any]) -> None:
    encounter = play.fight.id
    SetBoard(encounter=encounter, **board["plan"]).perform(play)
    for layer in ("cover", "rough"):
        for cell, to in board[layer]:
            Paint.model_validate({"encounter": encounter, "layer": layer, "cell": cell, "to": to}).perform(play)
    for character, part in cast.items():
        Put(encounter=encounter, character=character, cell=part["cell"]).perform(play)
        if part.get("lantern"):
            CarryLight(encounter=encounter, character=character).perform(play)
