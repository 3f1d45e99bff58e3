"""Describes an adventure's file, which people read and write as well as programs.

    adventure.json      All that is not a page, a picture or a sound. `AdventureFile` describes it.
    pages/The well.md   One page of the journal, with YAML front matter.
    pictures/Crypt.webp
    sounds/Rain.mp3

The folders are only where an export puts things. Any Markdown file is a page, and JSON names a picture or a sound by
its path. No two exported files share a name, so one that has been moved can be found by its name alone.

An id is short, is chosen by the writer, and means nothing outside the file. Each sort of thing has its own ids, except
that scenes, encounters and maps share theirs. A page has its id in its front matter, so it may be renamed or moved.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from campaigns.journal.schemas import Kind as PageKind
from campaigns.transfer.contents import FailFastList
from rules.board import cells, state, stored
from rules.characters import DarkSight, TokenSize
from rules.core.base import Amount, Frozen, Key, Label, Line, Prose
from rules.core.looks import Colour, Crop
from rules.core.stage.state import LONGEST_TEXT, MOST_IN_CAST, Backdrop
from rules.travel import state as travel

FORMAT = 1
HEAD_FILE = "adventure.json"
ROUTE = "route"
"""A campaign has just one route, so this stands for its id. A scene may lead to it."""
CELL_LAYERS = ("objects", "cover", "rough", "covered", "revealed")
"""These fields of a map are sets of cells."""
PAGES_FOLDER = "pages"
PICTURES_FOLDER = "pictures"
SOUNDS_FOLDER = "sounds"
LONGEST_SUMMARY = 2000

Id = Annotated[str, StringConstraints(min_length=1, max_length=80)]
"""An id within the file, such as `old-well` or `舊井`."""
Path = Annotated[str, StringConstraints(min_length=1, max_length=500)]
"""The path of a picture or a sound, from the folder that holds `adventure.json`."""
Summary = Annotated[Prose, Field(max_length=LONGEST_SUMMARY)]
Area = (
    stored.StoredCell
    | tuple[stored.CellCoordinate, stored.CellCoordinate, stored.CellCoordinate, stored.CellCoordinate]
)
"""One cell as `[x, y]`, or a block of them as `[left, top, right, bottom]`, with both corners included."""


class SavedCharacter(Frozen):
    """Holds an NPC, or a ready-made player character that anyone may claim."""

    id: Id
    name: Label
    npc: bool = True
    foe: Key | None = Field(None, description="It is a copy of this foe of the library, for the fields not given here.")
    extra: bool = Field(False, description="It is there for one fight only. A copy of a library's foe always is.")
    sheet: dict[str, Any] = Field({}, description="With `foe`, this is a merge patch on that foe's sheet.")
    gear: dict[Key, FailFastList[Key]] = Field({}, description="These library entries are added to the sheet's lists.")
    effects: FailFastList[dict[str, Any]] = []
    notes: dict[Key, Prose] = Field({}, description="These are the sheet's free texts, by their kinds.")
    portrait: Path | None = None
    crop: Crop | None = None
    colour: Colour | None = None
    drawing: Key | None = None
    token_size: TokenSize = 1
    dark_sight: DarkSight = 0


class SavedScene(Frozen):
    """Holds one scene."""

    id: Id
    title: Label
    text: Annotated[Prose, Field(max_length=LONGEST_TEXT)] = ""
    backdrop: Backdrop | None = None
    image: Path | None = None
    music: Path | None = None
    cast: FailFastList[Id] = Field([], max_length=MOST_IN_CAST)
    notes: Id | None = Field(None, description="This is the id of a page.")
    leads_to: Id | None = Field(None, description="This is the id of what follows the scene, such as an encounter.")


class SavedPicture(Frozen):
    """Holds a map's picture as one image, with how the grid lies on it."""

    file: Path
    grid: float | None = Field(None, gt=0, description="A cell's side in pixels. By default it fits the map's width.")
    x: float = Field(0, ge=0, le=1)
    y: float = Field(0, ge=0, le=1)


class SavedDestination(Frozen):
    """Says where a way out leads: to a pin of a map or, if there is no such pin, to a cell."""

    map: Id
    pin: Id | None = None
    cell: stored.StoredCell | None = None


class SavedPin(Frozen):
    """Holds one pin. It needs an id only if a way out leads to it, and that id counts within its own map."""

    id: Id | None = None
    cell: stored.StoredCell
    title: Label
    secret: bool = False
    trap: bool = False
    way_out: bool = False
    leads_to: SavedDestination | None = None
    page: Id | None = None


class SavedToken(Frozen):
    """Says where a character stands on a map."""

    cell: stored.StoredCell
    light: stored.Radius = 0
    hidden: bool = False
    peaceful: bool = False


class SavedMap(Frozen):
    """Holds one map. A map without a name is the quick map of the one encounter that stands on it."""

    id: Id
    name: Label | None = None
    width: stored.SideLength
    height: stored.SideLength
    metres: stored.CellSize = 1
    fog: bool = False
    dark: bool = False
    darkness_hides: bool = False
    picture: SavedPicture | None = None
    music: Path | None = None
    walls: FailFastList[stored.StoredLine] = []
    windows: FailFastList[stored.StoredLine] = []
    outlines: FailFastList[stored.StoredLine] = []
    doors: FailFastList[state.Door] = []
    lights: FailFastList[state.Light] = []
    objects: FailFastList[Area] = []
    cover: FailFastList[Area] = []
    rough: FailFastList[Area] = []
    covered: FailFastList[Area] = []
    revealed: FailFastList[Area] = []
    pins: FailFastList[SavedPin] = []
    tokens: dict[Id, SavedToken] = Field({}, description="The keys are the ids of characters.")


class SavedCombatant(Frozen):
    """Holds one character's part in an encounter."""

    character: Id
    side: Label = "foes"
    hidden: bool = False
    zone: Label | None = None
    initiative: int | None = Field(None, ge=-999, le=9999)
    group: Id | None = Field(None, description="Those who have the same group share one initiative.")
    library_name: Label | None = Field(None, description="This is a library foe's name without its number or letter.")


class SavedEncounter(Frozen):
    """Holds one encounter, whose fight has yet to begin."""

    id: Id
    name: Label
    scene: Prose = ""
    map: Id | None = None
    zones: FailFastList[Label] = []
    combatants: FailFastList[SavedCombatant] = []


class SavedGood(Frozen):
    """Holds one line of a market's price list. `values` is a row of the list on a sheet that `rows` names."""

    rows: Key
    values: dict[str, Any]
    price: Amount


class SavedPlace(Frozen):
    """Holds one place of the route."""

    id: Id
    name: Label
    x: travel.Coordinate
    y: travel.Coordinate
    secret: bool = False
    bonfire: travel.Bonfire | None = None
    page: Id | None = None
    scenes: FailFastList[Id] = Field([], max_length=travel.MOST_LINKS)
    encounters: FailFastList[Id] = Field([], max_length=travel.MOST_LINKS)
    market: bool = False
    pays: int = Field(50, ge=0, le=100)
    goods: FailFastList[SavedGood] = Field([], max_length=travel.MOST_GOODS)


class SavedLeg(Frozen):
    """Holds the road between two places. `by_day` and `by_night` are the ids of pages that have rollable tables."""

    between: tuple[Id, Id]
    minutes: travel.Minutes
    secret: bool = False
    by_day: Id | None = None
    by_night: Id | None = None
    rolls: int = Field(1, ge=1, le=12)


class SavedRoute(Frozen):
    """Holds the route, and how the party sets out on it."""

    image: Path | None = None
    places: FailFastList[SavedPlace] = Field([], max_length=travel.MOST_PLACES)
    legs: FailFastList[SavedLeg] = Field([], max_length=travel.MOST_LEGS)
    start: Id | None = None
    supplies: FailFastList[travel.Supply] = Field([], max_length=travel.MOST_SUPPLIES)
    vehicle: travel.Vehicle | None = None


class About(Frozen):
    """Holds what a GM reads before bringing an adventure in."""

    title: Label
    author: Line = ""
    summary: Summary = ""


class AdventureFile(About):
    """Holds all of `adventure.json`."""

    format: int = Field(ge=1)
    system: Key | None = Field(None, description="This is the game's id. Without one, the adventure suits any game.")
    cover: Path | None = None
    house_rules: dict[str, Any] = Field(
        {}, description="This is a merge patch on the game's ruleset. A library foe's `portrait` is a path here."
    )
    characters: FailFastList[SavedCharacter] = []
    scenes: FailFastList[SavedScene] = []
    maps: FailFastList[SavedMap] = []
    encounters: FailFastList[SavedEncounter] = []
    route: SavedRoute | None = None
    film: dict[str, Any] | None = Field(None, description="This is the game's own state of a film, with its missions.")
    later_films: FailFastList[dict[str, Any]] = Field([], description="These films follow `film`, in this order.")
    catalogue: FailFastList[dict[str, Any]] = Field([], description="An entry needs an id only if a sheet names it.")
    sounds: FailFastList[Path] = Field([], description="These sounds come too, even if nothing plays them.")

    @property
    def films(self) -> list[dict[str, Any]]:
        """All its films, in the order in which they are played."""
        if self.film:
            return [self.film, *self.later_films]
        return self.later_films


class PageFile(Frozen):
    """Holds one Markdown file. `id`, `kind` and `tags` are its front matter, as is a `title` that its name is not.

    The body is as the file has it. So a link names a file, as in `[[The well]]`, and a picture or a sound is embedded
    by its file's name or its path, as in `![[Rain.mp3]]` and `![](../pictures/Crypt.webp)`.
    """

    path: Path
    title: Label
    body: str = ""
    id: Id | None = None
    kind: PageKind = "note"
    tags: tuple[Label, ...] = ()
    properties: str = Field("", description="These are the other lines of its front matter, as they are written.")


@dataclass(frozen=True)
class Adventure:
    """This is an adventure in memory. Reading a file gives one, and writing a file takes one."""

    head: AdventureFile
    pages: list[PageFile] = field(default_factory=list)
    files: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    """Each picture and sound has a function that reads it, by its path. So only one is in memory at a time."""
    exported_ids: Mapping[str, str] = field(default_factory=dict)
    """An export has each thing's id in the file here, by its id in the campaign."""


def cells_of(areas: Iterable[Area]) -> cells.Cells:
    """Returns the set of all the cells in these areas."""
    covered = 0
    for area in areas:
        covered |= cells.between((area[0], area[1]), (area[-2], area[-1]))
    return covered


def areas_of(cell_set: cells.Cells) -> list[Area]:
    """Returns a set of cells as a short list of areas. Equal stretches of neighbouring rows become one block."""
    blocks: list[list[int]] = []
    latest_by_columns: dict[tuple[int, int], list[int]] = {}
    for y, left, right in cells.runs(cell_set):
        above = latest_by_columns.get((left, right))
        if above and above[3] == y - 1:
            above[3] = y
        else:
            blocks.append([left, y, right, y])
            latest_by_columns[left, right] = blocks[-1]

    areas: list[Area] = []
    for left, top, right, bottom in blocks:
        is_one_cell = (left, top) == (right, bottom)
        areas.append((left, top) if is_one_cell else (left, top, right, bottom))
    return areas
