"""This module holds the command that opens and shuts doors during play."""

from typing import Literal

from pydantic import Field

from rules.board import following, room, segments, walking
from rules.board.base import BoardCommand
from rules.board.board_state import BoardState
from rules.board.door_fitting import faces_of
from rules.board.fields import LineInput
from rules.board.memory import is_watched, remember_doors
from rules.board.movement import Way, revealing_flag
from rules.board.standing import own_view, require_board_state, token_known_to, visible_cell_of
from rules.board.state import Door
from rules.core.base import Level
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import InvalidError, RuleError
from rules.tracker import order


class WorkDoor(BoardCommand):
    """Opens or shuts a door.

    A `character` must stand beside the door, and in a fight spends an action. Only the GM may leave the character
    out, and the door then moves at no cost.
    """

    type: Literal["door"] = "door"
    door: Level | None = Field(
        None, description="This is the door's number, counted from 0 among the doors that the sender is shown."
    )
    line: LineInput | None = Field(None, description="The door's line may be given in place of its number.")
    open: bool = True
    character: CharacterId | None = None
    walk: bool = Field(False, description="On a map outside a fight, the character first walks up to the door.")
    lead: bool = Field(False, description="With `walk`, the party follows as it does in a `move`.")

    def preview(self, play: Play) -> Way:
        if not self.walk or not self.character or self.encounter:
            raise InvalidError("no_preview")
        board_state = require_board_state(play)
        door = self._find_door(play, board_state)
        walking.check_may_explore(play, board_state, self.character)
        return walking.plan_to_door(play, self.character, door).as_free_way()

    def run(self, play: Play) -> None:
        if self.character is None:
            play.check_gm()
        board_state = require_board_state(play)
        door = self._find_door(play, board_state)
        if self.character and not self.encounter:
            walking.check_may_explore(play, board_state, self.character)
            if self.walk and not self._walk_up(play, self.character, door):
                return
            board_state = require_board_state(play)
        door = _real_door(board_state, door)
        self._check_allowed(play, board_state, door)
        if self.character and self.encounter:
            # The game takes the action that this costs, and says whether the character goes through with it.
            goes_ahead = order.tracker(play).movement.work_door(play, self.character)
            if not goes_ahead:
                return
        _swing(play, board_state, door)
        if self.open and board_state.board.fog:
            # The players may have seen what is behind the door, so only the GM can undo this.
            play.revealing = True
        self._report(play, board_state, door)

    def _walk_up(self, play: Play, walker_id: str, door: Door) -> bool:
        """Walks a character up to a door, and returns whether they go on to work it.

        Nothing is refused once the walk has begun. A refusal would take the walk back, and yet tell of what it found.
        """
        followers = following.followers_of(play, require_board_state(play), walker_id) if self.lead else []
        route = walking.plan_to_door(play, walker_id, door)
        if len(route.cells) > 1:
            walking.go(play, walker_id, route)
        has_arrived = not play.result.get("stopped") and "hindered" not in play.result
        if self.lead:
            following.bring_followers(play, walker_id, followers)
        if not has_arrived:
            return False

        board_state = require_board_state(play)
        real_door = next((drawn for drawn in board_state.board.doors if drawn.line == door.line), None)
        is_open = segments.from_line(door.line) in board_state.opened
        if real_door is None or is_open == self.open:
            # With no walk behind it, the command is refused as usual.
            return not play.events
        if self.open and real_door.locked and not play.forced:
            play.revealing = True
            readers = token_known_to(play, board_state, walker_id)
            play.emit("found_locked", character=play[walker_id], only=readers, **revealing_flag(play))
            play.result["hindered"] = True
            return False
        return self.open or not _is_doorway_taken(play, board_state, door)

    def _find_door(self, play: Play, board_state: BoardState) -> Door:
        """Returns the door that the command names, as the sender knows it. Raises `no_such_door` if there is none."""
        view = own_view(play, board_state)
        doors = board_state.board.doors if play.by.gm else view.known_doors
        for number, door in enumerate(doors):
            if self.line is None:
                is_named = number == self.door
            else:
                is_named = self.line == (door.line if play.by.gm else view.seen_part(door))
            if is_named:
                return door
        # Through the players' eyes, the GM too is shown only a part of a door.
        for door in view.known_doors:
            if self.line == view.seen_part(door):
                return door
        raise InvalidError("no_such_door", field="door")

    def _check_allowed(self, play: Play, board_state: BoardState, door: Door) -> None:
        """Raises an error if the door is out of the character's reach, is already as asked, or is locked."""
        if self.character:
            play.require_unless_forced(board_state.is_beside_door(self.character, door), "not_beside_door")
        is_open = segments.from_line(door.line) in board_state.opened
        if is_open and self.open:
            raise RuleError("door_is_open")
        if not is_open and not self.open:
            raise RuleError("door_is_shut")
        if not self.open and _is_doorway_taken(play, board_state, door):
            play.refuse_unless_forced("doorway_taken")
        if self.character and self.open:
            play.require_unless_forced(not door.locked, "door_locked")

    def _report(self, play: Play, before: BoardState, door: Door) -> None:
        """Logs the change. Players read of it only if they see the door, and learn who did it only if they see them."""
        party_sees_door = before.is_door_beside(door, before.in_sight)
        readers = None if party_sees_door else GM_ONLY
        if self.character:
            is_seen = party_sees_door and before.shows(self.character)
            character = play[self.character]
            told_who = token_known_to(play, before, self.character) if is_seen else character.keepers
            code = "opened_door" if self.open else "shut_door"
            play.emit(code, character=character, only=told_who, **revealing_flag(play))
            if told_who is None or not party_sees_door:
                return
        play.emit("door_opened" if self.open else "door_shut", only=readers)


def _is_doorway_taken(play: Play, board_state: BoardState, door: Door) -> bool:
    """Returns whether a door would shut through a large token. One that the sender cannot see does not count."""
    for character_id in board_state.tokens:
        if visible_cell_of(play, board_state, character_id) and room.is_in_doorway(board_state, character_id, door):
            return True
    return False


def _real_door(board_state: BoardState, known_door: Door) -> Door:
    """Returns a door as it really is. One that was erased out of sight is refused as any door out of reach is."""
    for door in board_state.board.doors:
        if door.line == known_door.line:
            return door
    raise RuleError("not_beside_door", forceable=True)


def _swing(play: Play, board_state: BoardState, door: Door) -> None:
    """Opens a door that is shut, or shuts one that is open."""
    placement = board_state.placement
    swung = set(placement.swung)
    opens = segments.from_line(door.line) not in board_state.opened
    for face in faces_of(board_state.board, door):
        if face.open == opens:
            swung.discard(face.line)
        else:
            swung.add(face.line)
    play.others[placement.id] = placement.but(swung=tuple(sorted(swung)))
    if is_watched(play):
        after = require_board_state(play)
        remember_doors(play, after, after.in_sight)
