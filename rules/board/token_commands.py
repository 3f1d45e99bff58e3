"""These commands put tokens on the board, and give them lights to carry."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from rules.board import footprints, room
from rules.board.base import BoardCommand, GMBoardCommand, MapCommand
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.fields import CellInput
from rules.board.hiding import set_token_hidden
from rules.board.movement import check_on_board, party_sees_more, revealing_flag
from rules.board.placement import Token
from rules.board.standing import is_stranger, require_board_state, token_known_to
from rules.board.stored import Radius
from rules.core.base import Label
from rules.core.commands.base import EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.core.stage.commands import get_stage, put_stage
from rules.errors import InvalidError, RuleError
from rules.tracker import order


def _note_return(play: Play, map_id: str, character_id: str) -> None:
    """Turns the page of one who had gone on by a way out back to the stage's map, if their token is put on that."""
    stage = get_stage(play)
    if stage.map == map_id and character_id in stage.whereabouts:
        others = tuple(note for note in stage.gone_on if note.character != character_id)
        put_stage(play, stage.but(gone_on=others))


def put_tokens(play: Play, board_state: BoardState, destinations: Mapping[str, Cell | None]) -> None:
    """Puts each character's token on its destination, or takes it off the board if that is None."""
    placement = board_state.placement
    is_preparing = play.encounter_id is not None and play.fight.phase == "preparation"
    tokens = dict(placement.tokens)
    for character_id, cell in destinations.items():
        old_token = tokens.pop(character_id, None)
        trail = board_state.trails.get(character_id)
        if trail is not None:
            play.others[trail.id] = trail.but(cell=None)
        if cell is None:
            continue
        cell = room.kept_on_board(board_state, cell, play[character_id].token_size)
        if old_token is None:
            is_unseen = placement.encounter is None and is_stranger(play[character_id])
            token = Token(cell=cell, unseen=is_unseen)
        else:
            token = old_token.but(cell=cell)
        # Once the fight has begun, a token keeps the start that it has.
        if is_preparing or token.start is None:
            token = token.but(start=cell)
        tokens[character_id] = token
        _note_return(play, placement.board, character_id)
    play.others[placement.id] = placement.but(tokens=tokens)
    names = [play[character_id].name for character_id in destinations]
    play.emit("tokens_placed", names=names, only=GM_ONLY)


def put_near(play: Play, character_ids: list[str], centre: Cell) -> None:
    """Puts tokens on the free cells nearest to one cell. Raises `no_room_to_stand` unless they all fit."""
    board_state = require_board_state(play)
    check_on_board(board_state, centre, "cell")
    occupied = board_state.area_of_all_but(*character_ids)
    destinations = {}
    # The board knows no size for someone who is not on it yet.
    sizes = {character_id: play[character_id].token_size for character_id in character_ids}
    # The largest go first, since the others can fill the gaps.
    for character_id in sorted(character_ids, key=lambda each: sizes[each], reverse=True):
        place = room.place_near(board_state, centre, sizes[character_id], occupied)
        if place is None:
            raise RuleError("no_room_to_stand", count=len(character_ids))
        destinations[character_id] = place
        occupied |= footprints.area(place, sizes[character_id])
    put_tokens(play, board_state, destinations)


def _put_group(play: Play, member_ids: list[str], centre: Cell) -> None:
    """Puts the members who are not on the board yet round a cell. If all are on it already, it moves them all."""
    tokens = require_board_state(play).tokens
    unplaced = [member_id for member_id in member_ids if member_id not in tokens]
    put_near(play, unplaced or member_ids, centre)


class Put(GMBoardCommand):
    """Puts a character's token on any cell. This does not count as a move. A large token is kept on the board."""

    for_archived = True
    type: Literal["put"] = "put"
    character: CharacterId
    cell: CellInput | None = Field(description="Null takes the token off the board.")
    hidden: bool = Field(False, description="The token is hidden as it is put down. Otherwise it stays as it was.")

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        character = play[self.character]
        # A body that lies on the map can be moved or taken off, although its character is archived.
        if character.archived and character.id not in board_state.tokens:
            raise RuleError("archived", character=character.name)
        if board_state.placement.encounter:
            # Only its own combatants stand on a quick map.
            order.check_in_fight(play, self.character)
        if self.cell is not None:
            check_on_board(board_state, self.cell, "cell")
        put_tokens(play, board_state, {self.character: self.cell})
        if self.hidden and self.cell is not None:
            set_token_hidden(play, self.character, hidden=True)


class PutSide(EncounterCommand):
    """Puts a side's tokens on the free cells nearest to one cell.

    It places the members who are not on the board yet. If all of them are on it already, it moves them all.
    """

    gm_only = True
    type: Literal["put_side"] = "put_side"
    side: Label
    cell: CellInput

    def run(self, play: Play) -> None:
        require_board_state(play)
        members = [combatant.character for combatant in order.present(play) if combatant.side == self.side]
        if not members:
            raise InvalidError("nobody_on_side", field="side")
        _put_group(play, members, self.cell)


class PutParty(MapCommand):
    """Puts the party on the free cells nearest to one cell, in the way that `put_side` places a side."""

    gm_only = True
    needs_party = True
    type: Literal["put_party"] = "put_party"
    cell: CellInput

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        member_ids = [character.id for character in play.party_here if not character.binned]
        # The NPCs that players run go along if they are on the map already.
        for character_id in board_state.party:
            if character_id not in member_ids and character_id in board_state.tokens:
                member_ids.append(character_id)
        if not member_ids:
            raise RuleError("no_party")
        _put_group(play, member_ids, self.cell)


class CarryLight(BoardCommand):
    """Gives a token a light that moves with it, or puts that light out."""

    type: Literal["carry_light"] = "carry_light"
    character: CharacterId
    radius: Radius | None = Field(
        None, description="The default is a lantern's radius, and 0 puts the light out. Only the GM may give another."
    )

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        if self.radius:
            play.check_gm()
        if self.character not in board_state.tokens:
            raise RuleError("not_on_board")

        radius = board_state.rules.lantern if self.radius is None else self.radius
        placement = board_state.placement
        token = placement.tokens[self.character].but(light=radius)
        play.others[placement.id] = placement.with_token(self.character, token)

        after = require_board_state(play)
        if party_sees_more(board_state, after):
            # The players have seen something by this light, so only the GM can undo it.
            play.revealing = True

        code = "lit_up" if radius else "light_out"
        is_seen = board_state.shows(self.character) or after.shows(self.character)
        readers = token_known_to(play, after, self.character) if is_seen else GM_ONLY
        play.emit(code, character=play[self.character], only=readers, **revealing_flag(play))
