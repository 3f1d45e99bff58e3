"""What takes the centre of the table page: the stage, an encounter, or the cards."""

from dataclasses import dataclass

from campaigns import queries
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.base import Frozen
from rules.core.stage.state import mark_of
from rules.tracker.state import Encounter
from table.stage.queries import stage_of


@dataclass(frozen=True)
class Focus:
    on_stage: bool
    encounter_id: str | None
    """The one that is shown, or would be if the stage were not."""
    unwished: str
    """Stands for what the table as a whole is at. When it changes, a page drops its reader's own choice."""
    behind: bool
    """Something lies on the table, and the GM has put the stage in front of it. A finished fight does not count."""
    resting: bool
    """Something is in front of the stage, and the GM could put it behind."""
    on_route: bool = False
    """The stage has the route in place of a scene."""


def _in_play(snapshot: Snapshot, viewer: Viewer, subject: str) -> Frozen | None:
    if key := subject or queries.current_encounter(snapshot, viewer):
        return snapshot.encounter(key, viewer)
    table, cards = snapshot.game.card_table, snapshot.singles.get("cards")
    return table.in_play(cards) if table and cards else None


def focus_of(snapshot: Snapshot, viewer: Viewer, subject: str = "", wish: str | None = None) -> Focus:
    """A page with a `subject` is that encounter's own, and starts with it in front."""
    stage, in_play = stage_of(snapshot), _in_play(snapshot, viewer, subject)
    encounter = in_play if isinstance(in_play, Encounter) else None
    behind = in_play is not None and not subject and mark_of(in_play) in stage.behind
    on_stage = in_play is None or behind
    if encounter is not None and encounter.phase == "wrap_up":
        behind = False
    running = encounter is not None and encounter.running
    what = "stage" if on_stage else f"{encounter.id} {running}" if encounter else "cards"
    resting = not (on_stage or running or subject)
    if wished := next((each for each in queries.encounters(snapshot, viewer) if each.id == wish), None):
        on_stage, resting, encounter = False, resting and wished is encounter, wished
    elif wish in ("stage", "route") or (wish == "play" and (encounter or snapshot.game.card_table)):
        on_stage = wish != "play"
    on_show = "route" if stage.route else stage.scene and stage.scene.id
    on_route = on_stage and (stage.route or wish == "route")
    return Focus(on_stage, encounter.id if encounter else None, f"{what} {on_show}", behind, resting, on_route)
