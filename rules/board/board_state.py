"""A board with its tokens on it, and all that follows: who sees what, and what the party knows."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import floor

from rules.board import cells, paths, segments, walls
from rules.board.cells import Cell, Cells
from rules.board.segments import Line, Segment
from rules.board.state import Board, BoardRules, Door, Light, Placement
from rules.board.walls import Doors
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker import order
from rules.tracker.state import Combatant


class BoardState:
    def __init__(
        self,
        board: Board,
        placement: Placement,
        rules: BoardRules,
        present: tuple[str, ...],
        party: tuple[str, ...],
        hidden: tuple[str, ...],
    ) -> None:
        self.board, self.placement, self.rules, self.party, self.hidden = board, placement, rules, party, hidden
        self.everywhere = cells.block(0, 0, board.width - 1, board.height - 1)
        placed = ((key, placement.tokens[key].cell) for key in present if key in placement.tokens)
        self.tokens = {key: cell for key, cell in placed if self.holds(cell)}
        self.key = board.fingerprint, placement.fingerprint, tuple(self.tokens), party, hidden
        """For whatever is drawn from it."""

    def holds(self, cell: Cell) -> bool:
        return cell[0] < self.board.width and cell[1] < self.board.height

    def metres(self, halves: int) -> float:
        length = round(halves * self.board.metres / paths.STRAIGHT, 4)
        return int(length) if length == int(length) else length

    def halves(self, metres: float) -> int:
        return floor(metres * paths.STRAIGHT / self.board.metres + 1e-6)

    def distance(self, one: Cell, other: Cell) -> float:
        return self.metres(paths.distance(one, other, self.rules.diagonal))

    def around(self, centre: Cell, radius: float) -> Cells:
        return paths.around(centre, self.halves(radius), self.rules.diagonal) & self.everywhere

    @cached_property
    def walls(self) -> walls.Walls:
        return _walls(self.board)

    def _open_among(self, swung: Iterable[Line]) -> Doors:
        changed = set(swung)
        return frozenset(
            segments.segment(door.line) for door in self.board.doors if door.open != (door.line in changed)
        )

    @cached_property
    def opened(self) -> Doors:
        return self._open_among(self.placement.swung)

    def field(self, eye: Cell) -> Cells:
        return self.walls.field(eye, self.opened)

    def sees(self, eye: Cell, cell: Cell) -> bool:
        return cells.has(self.field(eye), cell)

    @cached_property
    def blocked(self) -> dict[Cell, Cells]:
        return self.walls.blocked(self.opened)

    def are_neighbours(self, one: Cell, other: Cell) -> bool:
        """With no wall between them."""
        way = other[0] - one[0], other[1] - one[1]
        return one == other or (way in paths.WAYS and not cells.has(self.blocked[way], one))

    def beside(self, door: Door) -> frozenset[Cell]:
        return self.walls.beside[segments.segment(door.line)]

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        """Someone who is hidden keeps their lantern shuttered."""
        tokens = [self.placement.tokens[key] for key in self.tokens if key not in self.hidden]
        carried = [Light(cell=token.cell, radius=token.light) for token in tokens if token.light]
        return (*(light for light in self.board.lights if self.holds(light.cell)), *carried)

    @cached_property
    def lit(self) -> Cells:
        if not self.board.dark:
            return self.everywhere
        found = 0
        for light in self.lights:
            found |= self.walls.glow(light.cell, self.opened, self.halves(light.radius), self.rules.diagonal)
        return found

    def seen_from(self, eyes: Iterable[Cell]) -> Cells:
        seen, standing = 0 if self.board.fog else self.everywhere, 0
        for eye in eyes:
            standing |= cells.one(eye)
            seen |= self.field(eye) if self.board.fog else 0
        return seen & ~self.board.covered | standing

    @cached_property
    def in_sight(self) -> Cells:
        """Of the party, now."""
        return self.seen_from(self.tokens[key] for key in self.party if key in self.tokens)

    @cached_property
    def known(self) -> Cells:
        remembered = (self.placement.explored | self.board.revealed) & ~self.board.covered
        return remembered & self.everywhere | self.in_sight

    def shows(self, character: str) -> bool:
        """Whether its token stands where the party can see it."""
        return character in self.tokens and cells.has(self.in_sight, self.tokens[character])

    def doors_by(self, area: Cells) -> list[Door]:
        return [door for door in self.board.doors if any(cells.has(area, cell) for cell in self.beside(door))]

    def _swung_as_seen(self, area: Cells) -> tuple[Line, ...]:
        now, earlier = set(self.placement.swung), set(self.placement.swung_as_seen)
        changed = [door for door in self.board.doors if (door.line in now) != (door.line in earlier)]
        noticed = {door.line for door in changed if any(cells.has(area, cell) for cell in self.beside(door))}
        return tuple(sorted(earlier ^ noticed))

    @cached_property
    def believed_open(self) -> Doors:
        """A door that is out of sight is taken to be as it was last seen."""
        return self._open_among(self._swung_as_seen(self.in_sight))

    @cached_property
    def _disguised(self) -> Doors:
        return frozenset(segments.segment(door.line) for door in self.board.doors if door.secret) - self.believed_open

    @cached_property
    def known_doors(self) -> list[Door]:
        return [door for door in self.doors_by(self.known) if segments.segment(door.line) not in self._disguised]

    @cached_property
    def known_walls(self) -> tuple[Segment, ...]:
        return walls.within(self.walls, self._disguised, self.known)

    def seems_clear(self, eye: Cell, cell: Cell) -> bool:
        """As `sees`, going only by what the party knows."""
        doors = {segments.segment(door.line) for door in self.known_doors} - self.believed_open
        line = segments.between(eye, cell)
        return not any(segments.touch(line, piece) for piece in (*self.known_walls, *doors))

    def remembering(self, passed: Iterable[Cell] = ()) -> Placement:
        """With the present view in the party's memory, and the view from each cell that one of them has `passed`."""
        seen = self.in_sight | self.seen_from(passed)
        explored = self.placement.explored | (seen if self.board.fog else 0)
        return self.placement.but(explored=explored, swung_as_seen=self._swung_as_seen(seen))


@lru_cache(maxsize=16)
def _walls(board: Board) -> walls.Walls:
    doors = tuple(segments.segment(door.line) for door in board.doors)
    return walls.walls_of((board.width, board.height), tuple(map(segments.segment, board.walls)), doors)


_ground = lru_cache(maxsize=32)(BoardState)


def states_of(play: Play) -> tuple[Board, Placement] | None:
    """Those of the encounter that is being played, even if its board has been put away."""
    for state in play.others.values():
        if isinstance(state, Placement) and state.encounter == play.encounter_id:
            board = play.others.get(state.board)
            return (board, state) if isinstance(board, Board) else None
    return None


def _is_hiding(play: Play, combatant: Combatant) -> bool:
    """A foe that is merely unseen is not hiding, so the light that it carries still spills round the corner."""
    if combatant.hidden:
        return True
    return play[combatant.character].exposure == "hidden" and not combatant.unseen


def board_state_of(play: Play) -> BoardState | None:
    states = states_of(play)
    if states is None or not states[0].in_use:
        return None
    board, placement = states
    present = order.present(play)
    keys = tuple(each.character for each in present)
    party = tuple(key for key in keys if not play[key].npc or play[key].owner)
    hidden = tuple(combatant.character for combatant in present if _is_hiding(play, combatant))
    return _ground(board, placement.on(board), play.ruleset.board, keys, party, hidden)


def require_board_state(play: Play) -> BoardState:
    ground = board_state_of(play)
    if ground is None:
        raise RuleError("no_board")
    return ground


def cell_seen(play: Play, ground: BoardState, character: str) -> Cell | None:
    """Where someone is, as far as the sender or viewer can tell."""
    seen = play.by.gm or (ground.shows(character) and play.by.among(play.known_to(character)))
    return ground.tokens.get(character) if seen else None
