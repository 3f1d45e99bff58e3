"""What the board shows when someone has picked a point or two with a tool: marks on it, and buttons below it.

The page knows only where its reader pointed. Every length, path and choice is worked out here.
"""

from collections.abc import Callable
from math import floor
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator

from combat.board import shapes
from core.seats import Seat
from core.storage import commands
from core.web.problems import problem
from rules.board import cells
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.fields import numbers
from rules.board.state import Place
from rules.errors import RuleError
from rules.views import board as shown
from rules.views.encounters import VisibleEncounter

Point = Annotated[tuple[Place, Place], BeforeValidator(numbers)]
Context = dict[str, Any]


class Pick(BaseModel):
    tool: Literal[
        "play", "ruler", "circle", "wall", "door", "erase", "cover", "rough", "fog", "light", "place", "align"
    ]
    to: Point = (0, 0)
    start: Point | None = None
    eyes: bool = False
    """The GM is looking through the players' eyes, and may be showing them the screen."""


class Picking:
    def __init__(self, seat: Seat, sight: VisibleEncounter, ground: BoardState, pick: Pick) -> None:
        self.seat, self.sight, self.ground, self.pick = seat, sight, ground, pick
        self.cell = self._cell(pick.to)
        self.start = self._cell(pick.start) if pick.start else None
        self.whole = sight.viewer.gm and not pick.eyes
        self.tokens = shown.tokens(sight, ground, self.whole)

    def _cell(self, point: tuple[float, float]) -> Cell:
        return min(floor(point[0]), self.ground.board.width - 1), min(floor(point[1]), self.ground.board.height - 1)

    def _token_at(self, cell: Cell | None) -> Context | None:
        key = next((key for key, where in self.tokens.items() if where == cell), None)
        if key is None:
            return None
        return {"id": key, "name": self.sight.names[key], "light": self.ground.placement.tokens[key].light}

    def _way(self, mover: str) -> Context:
        wanted = {"type": "move", "character": mover, "to": self.cell}
        try:
            way: Any = commands.preview(self.seat, commands.parse(self.seat, "encounter", wanted, self.sight.fight.id))
        except RuleError as error:
            return {"refusal": problem(error).detail}
        return {"way": way, "metres": way.metres, "track": shapes.track(way.cells)}

    def play(self) -> Context:
        sight, gm = self.sight, self.sight.viewer.gm
        # The GM's ways and odds are worked out from all that the GM knows, so the players' eyes get none.
        may_act = self.whole or not gm
        mover = shown.mover(sight, self.ground) if sight.active and may_act else None
        token, held = self._token_at(self.cell), self._token_at(self.start) if gm else None
        context: Context = {"mover": mover, "token": token, "held": held}
        if gm:
            context["doors"] = shown.doors_beside(self.ground, self.cell, self.whole)
        if token and mover:
            acting: Any = getattr(sight.tracker.panel(sight.play), "acting", None)
            context["target"] = next((each for each in acting.targets if each.id == token["id"]), None)
            context["may_attack"] = acting.may_attack
        elif mover and (held is None or held["id"] == mover):
            context |= self._way(mover)
        return context

    def ruler(self) -> Context:
        if self.start is None:
            return {}
        return {"metres": self.ground.distance(self.start, self.cell), "track": shapes.track([self.start, self.cell])}

    def circle(self) -> Context:
        centre = self.start or self.cell
        radius = self.ground.distance(centre, self.cell)
        area = self.ground.around(centre, radius)
        inside = [key for key, cell in self.tokens.items() if cells.has(area, cell)]
        names = [self.sight.names[key] for key in inside]
        return {"metres": radius, "area": shapes.area(area), "inside": " ".join(inside), "names": names}

    def line(self) -> Context:
        """Its ends snap to the corners of cells and the middles of their sides."""
        ends = [round(2 * number) / 2 for number in (*(self.pick.start or self.pick.to), *self.pick.to)]
        return {"ends": ends, "line": shapes.joined(ends) if ends[:2] != ends[2:] else None}

    def paint(self) -> Context:
        board, start = self.ground.board, self.start or self.cell
        survey = shown.Survey(self.ground, self.whole)
        layer = {"cover": survey.cover, "rough": survey.rough, "fog": board.covered}[self.pick.tool]
        area = shapes.area(cells.between(start, self.cell))
        return {"area": area, "corner": shapes.joined(start), "clears": cells.has(layer, start)}

    def light(self) -> Context:
        centre = self.start or self.cell
        there = None
        if self.whole or cells.has(self.ground.in_sight, centre):
            there = next((light for light in self.ground.board.lights if light.cell == centre), None)
        radius = self.ground.distance(centre, self.cell) or (there.radius if there else self.ground.rules.lantern)
        area = shapes.area(self.ground.around(centre, radius))
        return {"centre": shapes.joined(centre), "metres": radius, "there": there, "area": area}

    def place(self) -> Context:
        names = shown.names(self.sight, self.whole)
        present = [combatant for combatant in self.sight.visible if combatant.character in names]
        waiting = [each for each in present if each.character not in self.ground.tokens]
        sides = dict.fromkeys(each.side for each in (*waiting, *present))
        return {
            "sides": list(sides),
            "unplaced": [(each.character, self.sight.names[each.character]) for each in waiting],
        }

    def align(self) -> Context:
        picture = self.ground.board.picture
        return {"picture": picture, "across": picture and round(picture.width / picture.grid, 2)}


TOOLS: dict[str, tuple[str, Callable[[Picking], Context]]] = {
    "play": ("play", Picking.play),
    "ruler": ("ruler", Picking.ruler),
    "circle": ("circle", Picking.circle),
    **dict.fromkeys(("wall", "door", "erase"), ("line", Picking.line)),
    **dict.fromkeys(("cover", "rough", "fog"), ("paint", Picking.paint)),
    "light": ("light", Picking.light),
    "place": ("place", Picking.place),
    "align": ("align", Picking.align),
}
"""Each with its partial."""
FOR_EVERYONE = ("play", "ruler", "circle")
