"""These commands let the party walk about a map outside any fight. Walking costs nothing, and takes no turn."""

from typing import Literal

from pydantic import Field

from rules.board import following, walking
from rules.board.base import MapCommand
from rules.board.fields import CellInput
from rules.board.movement import Route, Way
from rules.board.placement import Token
from rules.board.standing import require_board_state, token_known_to
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import RuleError


class Explore(MapCommand):
    """Moves a token any distance by a known way. The move stops at the first cell from which a new foe is in sight.

    The result's `stopped` is null, "foe" or "trap". It also has `hindered` if something else cut the move short, or
    if a follower could not keep up.
    """

    type: Literal["move"] = "move"
    character: CharacterId
    to: CellInput
    lead: bool = Field(
        False, description="Those of the party who have agreed to `follow`, or whom the sender controls, walk behind."
    )

    def _plan(self, play: Play) -> Route:
        walking.check_may_explore(play, require_board_state(play), self.character)
        return walking.plan_to_cell(play, self.character, self.to)

    def preview(self, play: Play) -> Way:
        return self._plan(play).as_free_way()

    def run(self, play: Play) -> None:
        route = self._plan(play)
        followers = following.followers_of(play, require_board_state(play), self.character) if self.lead else []
        walking.go(play, self.character, route)
        if self.lead:
            following.bring_followers(play, self.character, followers)


def _token_of(play: Play, character_id: str) -> Token:
    """Returns a character's token as it was put on the map. Raises `not_on_board` if there is none."""
    token = require_board_state(play).placement.tokens.get(character_id)
    if token is None:
        raise RuleError("not_on_board")
    return token


def _store_token(play: Play, character_id: str, token: Token) -> None:
    placement = require_board_state(play).placement
    play.others[placement.id] = placement.with_token(character_id, token)


class Follow(MapCommand):
    """Lets any of the party who leads take this token along, or ends that."""

    type: Literal["follow"] = "follow"
    character: CharacterId
    follows: bool = True

    def run(self, play: Play) -> None:
        _store_token(play, self.character, _token_of(play, self.character).but(follows=self.follows))
        readers = token_known_to(play, require_board_state(play), self.character)
        play.emit("follows" if self.follows else "stops_following", character=play[self.character], only=readers)


class SetPeaceful(MapCommand):
    """Marks an NPC's token as no foe, or as a foe again. A peaceful token stops nobody, and can be passed."""

    gm_only = True
    type: Literal["set_peaceful"] = "set_peaceful"
    character: CharacterId
    peaceful: bool = True

    def run(self, play: Play) -> None:
        _store_token(play, self.character, _token_of(play, self.character).but(peaceful=self.peaceful))
        play.emit("is_no_foe" if self.peaceful else "is_a_foe", character=play[self.character], only=GM_ONLY)


class Hold(MapCommand):
    """Holds every player's token still, or lets them go on."""

    gm_only = True
    type: Literal["hold"] = "hold"
    held: bool = True

    def run(self, play: Play) -> None:
        for _ in play.in_each_group_addressed():
            placement = require_board_state(play).placement
            play.others[placement.id] = placement.but(held=self.held)
        play.emit("held_still" if self.held else "let_go_on")


COMMANDS = (Explore, Follow, SetPeaceful, Hold)
