"""Decides what takes the centre of the table page: the stage, an encounter, or the cards.

The stage shows a scene, the route or a map. An encounter or some cards are said to be in play, and they come in front
of the stage unless the GM has put them behind it. Each viewer may also turn their own page to something else.
"""

from dataclasses import dataclass, replace

from campaigns import queries
from core.storage.snapshot import Snapshot
from rules.board.state import Board
from rules.characters import Character, Viewer
from rules.core.base import Frozen
from rules.core.stage.state import Stage, mark_of
from rules.tracker.state import Encounter
from table.stage.queries import stage_of


@dataclass(frozen=True)
class Focus:
    """This says what one viewer's table page shows."""

    on_stage: bool
    """The stage is at the centre, and not an encounter or the cards."""
    encounter_id: str | None
    """This is the encounter that is shown, or that would be if the stage were not."""
    unwished: str
    """This stands for what the table as a whole is shown. When it changes, a page drops its viewer's own choice."""
    behind: bool
    """Something is in play, and the GM has put the stage in front of it. A finished fight does not count."""
    resting: bool
    """Something is in front of the stage, and the GM could put it behind."""
    on_route: bool
    """The stage is at the centre, and has the route in place of a scene."""
    map_id: str | None
    """The stage is at the centre, and has this map in place of a scene."""


def _in_play(snapshot: Snapshot, viewer: Viewer, page_encounter_id: str) -> Frozen | None:
    """Returns the page's own encounter, or else the current one, or else any cards that lie on the table."""
    encounter_id = page_encounter_id or queries.current_encounter_id(snapshot, viewer)
    if encounter_id:
        return snapshot.encounter(encounter_id, viewer)
    card_table = snapshot.game.card_table
    cards = snapshot.singles.get("cards")
    if card_table and cards:
        return card_table.in_play(cards)
    return None


def own_map(snapshot: Snapshot, viewer: Viewer) -> str | None:
    """Returns the map to which a player's character has gone on, or else the one that the stage shows, if any."""
    stage = stage_of(snapshot, viewer)
    map_id = stage.map
    if not viewer.gm:
        for character in snapshot.load(stage.whereabouts, Character).values():
            if viewer.controls(character):
                map_id = stage.whereabouts[character.id]
    return map_id


def _is_elsewhere(snapshot: Snapshot, viewer: Viewer, encounter: Encounter | None, map_id: str | None) -> bool:
    """Returns whether an encounter stands on another map than a player's own, and has none of their characters."""
    if viewer.gm or encounter is None or map_id is None or encounter.map in (None, map_id):
        return False
    own = queries.own_characters(snapshot, viewer)
    return bool(own) and all(character.encounter != encounter.id for character in own)


def _signature(stage: Stage, map_id: str | None, on_stage: bool, encounter: Encounter | None) -> str:
    """Returns a text that changes when something else comes to the front, a fight starts or ends, or the scene does."""
    if on_stage:
        in_front = "stage"
    elif encounter:
        in_front = f"{encounter.id} {encounter.running}"
    else:
        in_front = "cards"

    if stage.route:
        return f"{in_front} route"
    if map_id:
        return f"{in_front} {map_id}"
    scene_id = stage.scene.id if stage.scene else None
    return f"{in_front} {scene_id}"


def _default_focus(snapshot: Snapshot, viewer: Viewer, page_encounter_id: str) -> Focus:
    """Returns what the page shows if its viewer has chosen nothing."""
    stage = stage_of(snapshot, viewer)
    in_play = _in_play(snapshot, viewer, page_encounter_id)
    encounter = in_play if isinstance(in_play, Encounter) else None
    is_running = encounter is not None and encounter.running
    is_finished = encounter is not None and encounter.phase == "wrap_up"

    is_behind = in_play is not None and not page_encounter_id and mark_of(in_play) in stage.behind
    map_id = own_map(snapshot, viewer)
    is_elsewhere = not page_encounter_id and _is_elsewhere(snapshot, viewer, encounter, map_id)
    on_stage = in_play is None or is_behind or is_elsewhere
    return Focus(
        on_stage=on_stage,
        encounter_id=encounter.id if encounter else None,
        unwished=_signature(stage, map_id, on_stage, encounter),
        behind=is_behind and not is_finished,
        resting=not on_stage and not is_running and not page_encounter_id,
        on_route=on_stage and stage.route,
        map_id=map_id if on_stage else None,
    )


def shown_encounter(snapshot: Snapshot, viewer: Viewer) -> Encounter | None:
    """Returns the encounter that is in front of the stage for a viewer who has chosen nothing, if there is one."""
    focus = _default_focus(snapshot, viewer, "")
    if focus.on_stage or focus.encounter_id is None:
        return None
    return snapshot.encounter(focus.encounter_id, viewer)


def _is_a_map(snapshot: Snapshot, key: str) -> bool:
    board = snapshot.load([key], Board).get(key)
    return board is not None and board.in_use


def focus_of(snapshot: Snapshot, viewer: Viewer, page_encounter_id: str = "", choice: str | None = None) -> Focus:
    """Returns what a viewer's table page shows. An encounter's own page starts with that encounter in front.

    `choice` is what the viewer has turned their page to: an encounter's id, `stage`, `route` or `play`. The GM may
    also choose any map's id, and a player that of one which is shown. A choice of what is not there is ignored.
    """
    focus = _default_focus(snapshot, viewer, page_encounter_id)
    if choice is None:
        return focus

    for encounter in queries.encounters(snapshot, viewer):
        if encounter.id == choice:
            # The GM can put only the table's own encounter behind the stage.
            resting = focus.resting and encounter.id == focus.encounter_id
            focus = replace(focus, on_stage=False, on_route=False, map_id=None)
            return replace(focus, encounter_id=encounter.id, resting=resting)

    if choice == "stage":
        return replace(
            focus, on_stage=True, on_route=stage_of(snapshot, viewer).route, map_id=own_map(snapshot, viewer)
        )
    if choice == "route":
        return replace(focus, on_stage=True, on_route=True, map_id=None)
    if choice == "play" and (focus.encounter_id or snapshot.game.card_table):
        return replace(focus, on_stage=False, on_route=False, map_id=None)
    may_choose = viewer.gm or choice in stage_of(snapshot, viewer).maps
    if may_choose and _is_a_map(snapshot, choice):
        return replace(focus, on_stage=True, on_route=False, map_id=choice)
    return focus
