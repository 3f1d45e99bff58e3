"""A pick is one or two points that someone has chosen on the board with a tool.

The browser knows only where they pointed. Every length, path and choice is worked out here, and becomes the context of
a partial in `combat/board/picks.html`. That partial draws marks on the board, and buttons below it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import floor
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

from combat.board import landing, pins, shapes, walks
from combat.board.steps import awaits_party, latecomers
from core.seats import Seat
from core.storage import commands
from core.web.problems import problem
from rules.board import areas, cells
from rules.board.cells import Cell
from rules.board.fields import split_at_commas
from rules.board.state import Light
from rules.board.stored import PointCoordinate
from rules.core.base import Lenient
from rules.errors import RuleError
from rules.views import board as board_views
from rules.views import explorers
from rules.views.visible_map import VisibleMap

Point = Annotated[tuple[PointCoordinate, PointCoordinate], BeforeValidator(split_at_commas)]
Context = dict[str, Any]


class Pick(Lenient):
    """This is what the browser sends. Its points are measured in cells, and may be anywhere within a cell."""

    tool: Literal[
        "play",
        "ruler",
        "circle",
        "cone",
        "line",
        "wall",
        "door",
        "window",
        "erase",
        "cover",
        "rough",
        "fog",
        "light",
        "pin",
        "place",
        "align",
    ]
    to: Point = (0, 0)
    start: Point | None = None
    """This is the first point, if two have been picked."""
    walker: str = ""
    """A player who is exploring has chosen this one of their tokens."""
    eyes: bool = False
    """The GM is looking through the players' eyes, and may be showing them the screen."""


@dataclass(frozen=True)
class PickedToken:
    """This is the token on a picked cell: its character's id and name, and the radius of the light that it carries."""

    id: str
    name: str
    light: float
    hidden: bool
    size: int
    dark_sight: float | None
    """This is None for anyone but the GM in their own view."""


def _snap_to_half_cell(coordinate: float) -> float:
    return round(2 * coordinate) / 2


class PickPreview:
    """This works out what one pick shows to one viewer. Each public method returns the context for a kind of tool."""

    def __init__(self, seat: Seat, visible_map: VisibleMap, pick: Pick) -> None:
        self.seat = seat
        self.map = visible_map
        self.encounter = visible_map.encounter
        self.board_state = visible_map.board_state
        self.pick = pick
        self.cell = self._cell_at(pick.to)
        self.start = self._cell_at(pick.start) if pick.start else None
        self.sees_all = seat.viewer.gm and not pick.eyes
        self.visible_tokens = visible_map.tokens(self.sees_all)

    def _cell_at(self, point: tuple[float, float]) -> Cell:
        """Returns the cell that a point is in, or the nearest one if the point is beyond the board's edge."""
        board = self.board_state.board
        x = min(floor(point[0]), board.width - 1)
        y = min(floor(point[1]), board.height - 1)
        return x, y

    def _token_at(self, cell: Cell | None) -> PickedToken | None:
        """Returns the token that the viewer sees on a cell, or None if they see none."""
        # Where tokens overlap, the smallest is meant, since a large one can be picked by another cell.
        for character_id in sorted(self.visible_tokens, key=self.board_state.size_of):
            if cell in self.board_state.cells_of(character_id):
                character = self.map.play[character_id]
                return PickedToken(
                    id=character_id,
                    name=character.name,
                    light=self.board_state.placement.tokens[character_id].light,
                    hidden=character_id in self.board_state.hidden,
                    size=character.token_size,
                    dark_sight=character.dark_sight if self.sees_all else None,
                )
        return None

    def _mover(self) -> str | None:
        """Returns the id of the character whom the viewer may move now, if there is one."""
        # The GM's paths and odds are worked out from all that the GM knows, so the players' eyes get none.
        is_gm_using_players_eyes = self.seat.viewer.gm and self.pick.eyes
        if is_gm_using_players_eyes:
            return None
        return self.map.mover() if self.encounter and self.encounter.active else None

    def _walker(self, dragged: PickedToken | None) -> str | None:
        """Returns who would walk on a map that is being explored: a player's chosen token, or one that the GM drags."""
        if not explorers.is_explored(self.map):
            return None
        if self.seat.viewer.gm:
            return dragged.id if dragged and self.sees_all and dragged.id in self.board_state.party else None
        own_ids = explorers.own_token_ids(self.map)
        if self.pick.walker in own_ids:
            return self.pick.walker
        return own_ids[0] if own_ids else None

    def _standing(self, token: PickedToken) -> Context:
        """Returns how a token stands towards the party, which the GM can change on a lasting map outside a fight."""
        is_fighting = self.encounter is not None and self.encounter.fight.running
        if is_fighting or self.board_state.placement.encounter or not self.sees_all:
            return {}
        stored = self.board_state.placement.tokens[token.id]
        return {"of_party": token.id in self.board_state.party, "follows": stored.follows, "peaceful": stored.peaceful}

    def _landing_context(self, character_id: str, place: Cell) -> Context:
        """Returns the context that marks all the cells of a token at some place, and has the buttons send it there."""
        return {"cell": place, "to": shapes.joined(place), "size": self.board_state.size_of(character_id)}

    def _is_nudged(self, token: PickedToken) -> bool:
        """Returns whether a large token has been dragged so short a way that the pointer is still on it."""
        if token.size == 1 or self._token_at(self.start) != token or self.start == self.cell:
            return False
        return landing.is_off_centre(self.board_state, token.id, self.pick.to)

    def _move_context(self, mover_id: str) -> Context:
        """Returns the path that a move to the picked cell would take, or the reason why it would be refused."""
        place = landing.place_to_move_to(self.map, mover_id, self.pick.to)
        context = self._landing_context(mover_id, place)
        fields = {"type": "move", "character": mover_id, "to": place}
        try:
            command = commands.parse(self.seat, self.map.address.kind, fields, self.map.address.id)
            way: Any = commands.preview(self.seat, command)
        except RuleError as error:
            return context | {"refusal": problem(error).detail}
        return context | {"way": way, "metres": way.metres, "track": shapes.track(way.cells, context["size"])}

    def _attack_context(self, target_id: str) -> Context:
        """Returns the mover's odds against a token, if it is one of their targets, and whether they may attack."""
        if self.encounter is None:
            return {}
        # Each game has its own class of panel. Every one of them describes the acting character in `acting`.
        panel: Any = self.encounter.tracker.display.panel(self.encounter.play)
        context: Context = {"target": None, "may_attack": panel.acting.may_attack}
        for target in panel.acting.targets:
            if target.id == target_id:
                context["target"] = target
                break
        return context

    def play(self) -> Context:
        """Offers an attack on a picked token, or a move to an empty cell. The GM can also drag tokens and use doors."""
        mover_id = self._mover()
        token = self._token_at(self.cell)
        if token and (self.seat.viewer.gm or token.id in (mover_id, self.pick.walker)) and self._is_nudged(token):
            token = None
        context: Context = {"mover": mover_id, "token": token}
        dragged = None
        if self.seat.viewer.gm:
            dragged = self._token_at(self.start)
            context["doors"] = board_views.doors_beside(self.board_state, cells.single(self.cell), self.sees_all)
        if self.sees_all:
            context["windows"] = board_views.windows_at(self.board_state, self.cell)
        context["held"] = dragged
        context |= pins.picked_context(self.seat, self.map, self.cell, self.sees_all)
        if token is not None:
            context |= self._landing_context(token.id, self.visible_tokens[token.id])
        elif dragged is not None:
            place = landing.place_to_put_at(self.board_state, dragged.id, self.pick.to)
            context |= self._landing_context(dragged.id, place)
        elif self.seat.viewer.gm:
            context["latecomers"] = latecomers(self.seat, self.map)

        context["map"] = self.board_state.board.id
        context["standing"] = self._standing(token) if token else None

        walker_id = self._walker(dragged)
        if walker_id:
            place = landing.place_to_move_to(self.map, walker_id, self.pick.to)
            walk = walks.walk_context(self.seat, self.map, walker_id, place, self.pick.to)
            # A door can be picked even if someone stands beside it.
            if token is None or ("door_line" in walk and "walk" in walk):
                return context | self._landing_context(walker_id, place) | walk
        if not mover_id:
            return context
        if token is not None:
            context |= self._attack_context(token.id)
        elif dragged is None or dragged.id == mover_id:
            context |= self._move_context(mover_id)
        return context

    def ruler(self) -> Context:
        """Measures the distance between the two picked cells."""
        if self.start is None:
            return {}
        metres = self.board_state.distance(self.start, self.cell)
        return {"metres": metres, "track": shapes.track([self.start, self.cell])}

    def area(self, shape: areas.Shape) -> Context:
        """Draws an area from the first cell that reaches the second, and lists who is in it."""
        origin = self.start or self.cell
        radius = self.board_state.distance(origin, self.cell)
        area = areas.covered(self.board_state, shape, origin, self.cell, self.sees_all)
        ids_inside = []
        names = []
        for character_id in self.visible_tokens:
            # A large token may reach into its own cone or line.
            is_aiming = shape != "circle" and self.board_state.is_in(character_id, cells.single(origin))
            if self.board_state.is_in(character_id, area) and not is_aiming:
                ids_inside.append(character_id)
                names.append(self.map.play[character_id].name)
        return {"metres": radius, "area": shapes.area(area), "inside": " ".join(ids_inside), "names": names}

    def line(self) -> Context:
        """Drafts a wall, a door, a window or a box to erase. Its ends snap to the nearest half cell."""
        start = self.pick.start or self.pick.to
        ends = [_snap_to_half_cell(coordinate) for coordinate in (*start, *self.pick.to)]
        has_length = ends[:2] != ends[2:]
        return {"ends": ends, "line": shapes.joined(ends) if has_length else None}

    def paint(self) -> Context:
        """Drafts a rectangle of cover, rough ground or fog. One that starts on a painted cell offers to clear it."""
        corner = self.start or self.cell
        survey = board_views.Survey(self.board_state, self.sees_all)
        if self.pick.tool == "cover":
            painted = survey.cover
        elif self.pick.tool == "rough":
            painted = survey.rough
        else:
            painted = self.board_state.board.covered
        area = cells.between(corner, self.cell)
        return {"area": shapes.area(area), "corner": shapes.joined(corner), "clears": cells.has(painted, corner)}

    def _light_at(self, cell: Cell) -> Light | None:
        """Returns the light that the GM has placed on a cell, or None if the viewer sees none there."""
        if not self.sees_all and not cells.has(self.board_state.in_sight, cell):
            return None
        for light in self.board_state.board.lights:
            if light.cell == cell:
                return light
        return None

    def light(self) -> Context:
        """Drafts a light on the first cell that reaches the second."""
        centre = self.start or self.cell
        existing = self._light_at(centre)
        radius = self.board_state.distance(centre, self.cell)
        if radius == 0:
            # Only one cell was picked, so the light there keeps its radius, and a new one gets a lantern's.
            radius = existing.radius if existing else self.board_state.rules.lantern
        area = self.board_state.around(centre, radius)
        return {"centre": shapes.joined(centre), "metres": radius, "there": existing, "area": shapes.area(area)}

    def place(self) -> Context:
        """Lists the sides and the single combatants that can be put on the picked cell."""
        is_lasting = self.board_state.placement.encounter is None
        context: Context = {"lasting_map": self.board_state.board.id if is_lasting else None, "sides": []}
        if self.encounter is None:
            return context
        present = [fighter for fighter in self.encounter.visible if self.map.knows(fighter.character, self.sees_all)]
        unplaced = [combatant for combatant in present if combatant.character not in self.board_state.tokens]
        # A side with someone still to place comes first, and so gets the main button.
        sides = []
        for combatant in unplaced + present:
            if combatant.side not in sides:
                sides.append(combatant.side)
        ids_and_names = [(combatant.character, self.encounter.names[combatant.character]) for combatant in unplaced]
        return context | {"sides": sides, "unplaced": ids_and_names}

    def is_arrival(self) -> bool:
        """Returns whether the GM has picked an empty cell in play, on a shown map that has none of the party yet."""
        if self.pick.tool != "play" or not self.seat.viewer.gm:
            return False
        if self._token_at(self.cell) or self._token_at(self.start):
            return False
        return awaits_party(self.seat.snapshot, self.map)

    def pin(self) -> Context:
        """Offers to add a pin, to change the picked one, or to bring here the one that was picked before."""
        context = pins.picked_context(self.seat, self.map, self.cell, self.sees_all)
        if self.start != self.cell:
            context["moved"] = pins.pins_at(self.seat, self.map, self.start, self.sees_all)
        if self.sees_all:
            context["loose_ends"] = pins.loose_ends(self.seat.snapshot, self.board_state.board.id)
        return context

    def align(self) -> Context:
        """Fills in the form that lines the grid up with the picture."""
        picture = self.board_state.board.picture
        if picture is None:
            return {"picture": None, "across": None}
        return {"picture": picture, "across": round(picture.width / picture.grid, 2)}


class Tool(NamedTuple):
    """A tool names the partial that shows its picks, and the method that builds that partial's context."""

    partial: str
    build_context: Callable[[PickPreview], Context]
    gm_only: bool = True


TOOLS = {
    "play": Tool("play", PickPreview.play, gm_only=False),
    "ruler": Tool("ruler", PickPreview.ruler, gm_only=False),
    "circle": Tool("area", partial(PickPreview.area, shape="circle"), gm_only=False),
    "cone": Tool("area", partial(PickPreview.area, shape="cone"), gm_only=False),
    "line": Tool("area", partial(PickPreview.area, shape="line"), gm_only=False),
    "wall": Tool("line", PickPreview.line),
    "door": Tool("line", PickPreview.line),
    "window": Tool("line", PickPreview.line),
    "erase": Tool("line", PickPreview.line),
    "cover": Tool("paint", PickPreview.paint),
    "rough": Tool("paint", PickPreview.paint),
    "fog": Tool("paint", PickPreview.paint),
    "light": Tool("light", PickPreview.light),
    "place": Tool("place", PickPreview.place),
    "pin": Tool("pin", PickPreview.pin),
    "align": Tool("align", PickPreview.align),
}
ARRIVAL = Tool("arrival", PickPreview.place)
"""This takes the place of the `play` tool until the GM has put the party on a map that is shown."""
