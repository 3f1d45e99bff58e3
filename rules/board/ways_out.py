"""These commands take the party from one map to another, by a pin that is a way out.

The stage goes on showing the map that the party is leaving until the last of them has left it. Until then, it notes
who has gone on to which map, and those maps count as shown too. One who is hiding shows a map to their player alone.
"""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from rules.board import following, maps, memory, pins, room, traps
from rules.board.base import MapCommand
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.movement import party_sees_more, revealing_flag
from rules.board.placement import Token
from rules.board.standing import require_board_state, token_known_to
from rules.board.state import Board, Destination, Pin
from rules.board.walking import check_may_explore
from rules.core.base import Key
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.core.stage.commands import get_stage, put_stage
from rules.core.stage.state import GoneOn
from rules.errors import RuleError
from rules.world import World


def is_beside(board_state: BoardState, character_id: str, cell: Cell) -> bool:
    """Returns whether a token is on a cell, or one open step from it."""
    return any(board_state.are_neighbours(own_cell, cell) for own_cell in board_state.cells_of(character_id))


def party_on(play: Play, board_state: BoardState) -> list[str]:
    """Returns the ids of those of the party who have a token on a map. The bodies of the archived do not count."""
    placed = [member_id for member_id in board_state.party if member_id in board_state.tokens]
    return [member_id for member_id in placed if not play[member_id].archived]


def followers_of(play: Play, board_state: BoardState, leader_id: str) -> list[str]:
    """Returns who would come through behind a leader: those who have agreed to follow, and their player's others."""
    owner = play[leader_id].owner
    followers = []
    for follower_id in following.followers_of(play, board_state, leader_id):
        # The GM may move anyone, but that makes nobody a follower.
        if board_state.placement.tokens[follower_id].follows or (owner and play[follower_id].owner == owner):
            followers.append(follower_id)
    return followers


def _open_destination(play: Play, pin: Pin) -> Destination:
    """Returns where a pin leads, with the cell on which its far end now is. Raises RuleError if the way is shut."""
    destination = pin.leads_to
    stored = maps.find_map(play, destination.map) if destination else None
    if destination is None or stored is None or not stored.board.in_use or stored.board.archived:
        raise RuleError("leads_nowhere")
    for far_pin in stored.board.pins:
        if far_pin.id == destination.pin:
            destination = destination.but(cell=far_pin.cell)
    if destination.cell[0] >= stored.board.width or destination.cell[1] >= stored.board.height:
        raise RuleError("leads_nowhere")
    play.require_unless_forced(not maps.is_fought_on(play, destination.map), "no_leaving_a_fight")
    return destination


def is_fighting(play: Play, character_id: str) -> bool:
    """Returns whether a character is in a fight that is running."""
    encounter = play.encounters.get(play[character_id].encounter or "")
    return encounter is not None and encounter.running


def take_off(play: Play, character_id: str) -> Token | None:
    """Takes a token off the map in play, and returns it if there was one."""
    board_state = require_board_state(play)
    placement = board_state.placement
    tokens = dict(placement.tokens)
    token = tokens.pop(character_id, None)
    play.others[placement.id] = placement.but(tokens=tokens)
    trail = board_state.trails.get(character_id)
    if trail is not None:
        play.others[trail.id] = trail.but(cell=None)
    return token


def arrive(play: Play, character_id: str, token: Token, cell: Cell) -> None:
    """Puts a token on the map in play, as near to a cell as it fits."""
    # The GM may have put a token there in advance.
    take_off(play, character_id)
    placement = require_board_state(play).placement
    # A token's size is known only once it is on the map, so it is first put on the cell itself.
    play.others[placement.id] = placement.with_token(character_id, token.but(cell=cell))
    board_state = require_board_state(play)
    occupied = board_state.area_of_all_but(character_id)
    place = room.place_near(board_state, cell, board_state.size_of(character_id), occupied)
    if place is None:
        raise RuleError("no_room_to_stand", count=1)
    play.others[placement.id] = placement.with_token(character_id, token.but(cell=place, start=place))


def _spring_traps_under(play: Play, character_id: str) -> None:
    board_state = require_board_state(play)
    sprung = traps.armed_within(board_state, character_id, board_state.area_of(character_id))
    if sprung:
        memory.extend_trail(play, board_state, character_id, board_state.tokens[character_id], seen=0)
        traps.spring(play, character_id, sprung)


def _note_on_stage(play: Play, source: BoardState, traveller_ids: Sequence[str], destination: Board) -> None:
    """Notes who has gone on from one map to another. Once all who are seen have left its own map, the stage follows."""
    stage = get_stage(play)
    whereabouts = dict.fromkeys(traveller_ids, destination.id)
    staying_ids = [member_id for member_id in party_on(play, source) if member_id not in traveller_ids]
    is_anyone_seen_to_go = any(traveller_id in source.watchers for traveller_id in traveller_ids)
    is_anyone_seen_to_stay = any(member_id in source.watchers for member_id in staying_ids)
    if source.board.id == stage.map and is_anyone_seen_to_go and not is_anyone_seen_to_stay:
        # To wait for those who are hiding would tell of them. They keep the old map to themselves.
        whereabouts |= {member_id: source.board.id for member_id in staying_ids if member_id not in stage.whereabouts}
        stage = stage.but(map=destination.id, map_name=destination.name).giving_way_to(destination.music)

    gone_on = [note for note in stage.gone_on if note.character not in whereabouts]
    for character_id, map_id in whereabouts.items():
        gone_on.append(GoneOn(character=character_id, map=map_id, secretly=character_id in source.hidden))
    elsewhere = tuple(note for note in gone_on if note.map != stage.map)
    put_stage(play, stage.but(gone_on=elsewhere, gone_from=stage.map if elsewhere else None))


def _go_through(play: Play, pin: Pin, traveller_ids: Sequence[str]) -> None:
    """Moves some tokens from the map in play to where a way out leads, which is then the map in play."""
    source = require_board_state(play)
    for traveller_id in traveller_ids:
        play.require_unless_forced(not is_fighting(play, traveller_id), "no_leaving_a_fight")
    destination = _open_destination(play, pin)
    is_visited = maps.is_visited(play, source.board.id)
    if not is_visited and not play.by.gm:
        # The map is open only for looting, so no stage could show the player where they have gone.
        raise RuleError("not_exploring")
    was_shown = maps.is_on_stage(play, destination.map)
    tokens = {traveller_id: take_off(play, traveller_id) for traveller_id in traveller_ids}

    play.map_id = destination.map
    before = require_board_state(play)
    for traveller_id, token in tokens.items():
        assert token
        arrive(play, traveller_id, token, destination.cell)
    if is_visited:
        _note_on_stage(play, source, traveller_ids, before.board)

    after = require_board_state(play)
    play.offstage = not memory.is_watched(play)
    if not play.offstage:
        memory.remember_doors(play, after, after.in_sight)
    # A player cannot undo a step that has shown them something.
    if not was_shown or party_sees_more(before, after.with_sight_of(traveller_ids)):
        play.revealing = True
    for traveller_id in traveller_ids:
        readers = token_known_to(play, after, traveller_id)
        play.emit("went_on", character=play[traveller_id], name=after.board.name, only=readers, **revealing_flag(play))
        _spring_traps_under(play, traveller_id)
    play.result["travellers"] = list(traveller_ids)
    play.result["map"] = destination.map


class WayOutCommand(MapCommand):
    """This is the base of the commands that name a way out, and so need the map at its far end."""

    pin: Key

    def needs_next(self, world: World) -> tuple[str, ...]:
        board = world.others.get(self.board)
        if not isinstance(board, Board):
            return ()
        return tuple(pin.leads_to.map for pin in board.pins if pin.id == self.pin and pin.leads_to)


class TakeWayOut(WayOutCommand):
    """Takes one of the party through a way out that they stand on or beside. Their followers come too."""

    type: Literal["take_way_out"] = "take_way_out"
    character: CharacterId
    lead: bool = Field(True, description="Followers walk up and come too, unless something stops them on the way.")

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        pin = pins.find_pin(play, board_state, self.pin)
        check_may_explore(play, board_state, self.character)
        if self.character not in party_on(play, board_state):
            raise RuleError("not_on_board")
        play.require_unless_forced(is_beside(board_state, self.character, pin.cell), "not_beside_way_out")
        followers = self._gather_followers(play, board_state) if self.lead else []
        _go_through(play, pin, [self.character, *followers])

    def _gather_followers(self, play: Play, board_state: BoardState) -> list[str]:
        """Walks the followers up to the leader, and returns those whom no trap, foe or shut door has held back."""
        following.bring_followers(play, self.character, followers_of(play, board_state, self.character))
        gathered = []
        for follower_id, walk in play.result.pop("followers").items():
            if not walk["stopped"] and "hindered" not in walk:
                gathered.append(follower_id)
        return gathered


class SendParty(WayOutCommand):
    """Takes all of the party who are on a map through a way out, wherever they stand."""

    gm_only = True
    type: Literal["send_party"] = "send_party"

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        pin = pins.find_pin(play, board_state, self.pin)
        check_may_explore(play, board_state)
        party = party_on(play, board_state)
        if not party:
            raise RuleError("no_party_here")
        _go_through(play, pin, party)


COMMANDS = (TakeWayOut, SendParty)
