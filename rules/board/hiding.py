"""This module lets the GM hide a token, whether its character is in an encounter or only stands on the map."""

from typing import Literal

from rules.board import maps
from rules.board.base import GMBoardCommand
from rules.board.standing import is_stranger, require_board_state
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker import visibility


def set_token_hidden(play: Play, character_id: str, hidden: bool) -> None:
    """Hides someone on the map in play, or stops hiding them, in each encounter there or else by their token."""
    map_id = require_board_state(play).board.id
    is_in_an_encounter = False
    for encounter in maps.open_encounters_on(play, map_id):
        combatant = encounter.find(character_id)
        if combatant and not combatant.left:
            is_in_an_encounter = True
            with play.within(encounter.id):
                visibility.set_hidden(play, character_id, hidden)
    if not is_in_an_encounter:
        play.emit("hid" if hidden else "stopped_hiding", character=play[character_id], only=GM_ONLY)

    placement = require_board_state(play).placement
    if placement.encounter:
        return
    token = placement.tokens[character_id].but(hidden=hidden and not is_in_an_encounter)
    if not hidden:
        # The players are told of it when they next see it.
        token = token.but(unseen=is_stranger(play[character_id]))
    play.others[placement.id] = placement.with_token(character_id, token)


class HideToken(GMBoardCommand):
    """Keeps a token from the players even in plain sight, or lets them see it again."""

    for_archived = True
    type: Literal["hide_token"] = "hide_token"
    character: CharacterId
    hidden: bool = True

    def run(self, play: Play) -> None:
        if self.character not in require_board_state(play).tokens:
            raise RuleError("not_on_board")
        set_token_hidden(play, self.character, self.hidden)
