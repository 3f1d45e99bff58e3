"""What an encounter or the card table puts on the table page."""

from typing import Any

from campaigns import queries
from campaigns.regions import SummaryInputs, rows_or_placeholder, summary_from, summary_inputs
from combat.board.regions import board_regions
from combat.queries import card_table
from core.live.parts import Part, Regions, Rows, inner_part
from core.live.renderer import Renderer, Views, reused
from rules.board import waiting
from rules.core.base import View
from rules.registry import GAMES
from rules.tracker.state import Combatant
from rules.views.characters import CharacterSummary
from rules.views.encounters import CombatantStatus, CombatantView
from rules.views.visible_encounter import VisibleEncounter
from rules.views.visible_map import map_of_encounter


def _states(summary: CharacterSummary, inputs: SummaryInputs) -> Views:
    """Returns a character's marks and effects, each with the id of the term that explains it, or None."""
    game_id, ruleset, character, viewer, _ = inputs
    tracker = GAMES[game_id].tracker
    assert tracker is not None
    seen = character.as_seen_by(viewer)
    return {
        "marks": [(mark, tracker.display.term_for(seen, ruleset, mark)) for mark in summary.marks],
        "effects": [(effect, tracker.display.term_for(seen, ruleset, effect.name)) for effect in summary.effects],
    }


def _row_views(encounter_id: str, secret: bool, status: CombatantStatus, *inputs: *SummaryInputs) -> Views:
    summary = summary_from(*inputs)
    return {
        **_states(summary, inputs),
        "row": CombatantView(character=summary, **status._asdict()),
        "encounter": encounter_id,
        "secret": secret,
        # A row changes with every turn, and these two seldom do.
        "avatar": inner_part("campaigns/glances.html#avatar", glance=summary),
        "vitals": inner_part("campaigns/glances.html#vitals", glance=summary),
    }


def _row(renderer: Renderer, encounter: VisibleEncounter, combatant: Combatant) -> Part:
    inputs = summary_inputs(renderer, encounter.play[combatant.character])
    status = encounter.status(combatant)
    fight = encounter.fight
    return renderer.render_from("combat/roster.html#row", _row_views, fight.id, fight.secret, status, *inputs)


@reused
def _all_rows(renderer: Renderer, encounter_id: str) -> Rows:
    encounter = queries.visible_encounter(renderer.snapshot, encounter_id, renderer.viewer)
    return {combatant.character: _row(renderer, encounter, combatant) for combatant in encounter.visible}


def _order(renderer: Renderer, shared: Renderer, encounter: VisibleEncounter) -> Rows:
    """Returns the rows of the initiative order."""
    rows = _all_rows(shared, encounter.fight.id)
    if shared is renderer:
        return rows
    # Players share all the rows but their own.
    rows = dict(rows)
    for combatant in encounter.own:
        rows[combatant.character] = _row(renderer, encounter, combatant)
    return rows


@reused
def _headings(renderer: Renderer, encounter_id: str) -> Regions:
    """Returns the strip above the table, the titles of its panes, and the GM's buttons for the next step."""
    encounter = queries.visible_encounter(renderer.snapshot, encounter_id, renderer.viewer)
    fight = encounter.fight
    progress = encounter.progress
    opposed = progress.opposed or (renderer.viewer.gm and bool(waiting.party_to_join(encounter.play)))
    regions: Regions = {
        "strip": renderer.render("combat/strip.html#strip", fight=progress),
        "title": renderer.render("combat/panel.html#title", fight=progress),
        "roster": renderer.render("combat/roster.html#heading", encounter=fight.id, phase=fight.phase, opposed=opposed),
    }
    if renderer.viewer.gm:
        regions["steps"] = renderer.render("combat/strip.html#steps", fight=progress)
    return regions


def _left_out(renderer: Renderer, encounter: VisibleEncounter) -> list[tuple[str, str]]:
    """Returns the ids and names of the viewer's characters that the GM may have forgotten to add."""
    fight = encounter.fight
    # A fight that is started from a scene or the route is never seen in preparation, so its first round counts too.
    has_just_begun = fight.running and fight.round == 1
    if fight.phase != "preparation" and not has_just_begun:
        return []

    joining_ids = waiting.party_to_join(encounter.play)
    left_out = []
    for character in renderer.snapshot.collection("party"):
        if character.id in joining_ids or (has_just_begun and not character.owner):
            continue
        is_here = fight.is_for(renderer.snapshot.groups.of_character(character))
        if is_here and renderer.viewer.controls(character) and character.id not in encounter.names:
            left_out.append((character.id, character.name))
    return left_out


def _foes_met(renderer: Renderer, encounter: VisibleEncounter) -> Rows:
    """Returns the GM's buttons for drawing into a fight the other encounters whose foes the party has seen."""
    if not renderer.viewer.gm or not encounter.fight.running or encounter.board_state is None:
        return {}
    met = [(other.id, other.name) for other in waiting.met_encounters(encounter.play, encounter.board_state)]
    if not met:
        return {}
    return {"met": renderer.render("combat/board/maps.html#met", encounter=encounter.fight.id, met=met)}


def _panel(renderer: Renderer, encounter: VisibleEncounter, actions: Any) -> Rows:
    """Returns what the viewer can do now, and below that what they can plan for later."""
    now: View
    later: View
    if encounter.fight.running:
        now = encounter.own_progress()
        later = encounter.outline
    else:
        now = later = encounter.view()

    # Without the turn's actions, the plans stay the same from one blow to the next.
    plans = actions
    if actions.acting:
        plans = actions.model_copy(update={"acting": None})
    absent = _left_out(renderer, encounter)
    return _foes_met(renderer, encounter) | {
        "now": renderer.render("combat/panel.html#now", fight=now, panel=actions, absent=absent),
        "plans": renderer.render("combat/panel.html#plans", fight=later, panel=plans),
    }


def _sharing_renderer(renderer: Renderer, encounter: VisibleEncounter) -> Renderer:
    """Returns the renderer for the viewer's whole role, unless they know of something here that it does not."""
    if renderer.viewer.gm:
        return renderer
    public = queries.visible_encounter(renderer.snapshot, encounter.fight.id, renderer.for_anyone.viewer)
    if public.names == encounter.names and public.due == encounter.due:
        return renderer.for_anyone
    return renderer


@reused
def encounter_regions(renderer: Renderer, encounter_id: str) -> Regions:
    """Returns the regions of an encounter, its board's among them."""
    encounter = queries.visible_encounter(renderer.snapshot, encounter_id, renderer.viewer)
    actions = encounter.tracker.display.panel(encounter.play)
    shared = _sharing_renderer(renderer, encounter)
    regions: Regions = {
        "order": rows_or_placeholder(renderer, _order(renderer, shared, encounter)),
        "panel": _panel(renderer, encounter, actions),
    }
    return _headings(shared, encounter_id) | regions | board_regions(renderer, map_of_encounter(encounter), actions)


@reused
def card_regions(renderer: Renderer, *names: str) -> Regions:
    """Returns these regions of the card table. Each is the partial of that name in the game's `table.html`."""
    snapshot = renderer.snapshot
    table = card_table(snapshot, renderer.viewer)
    holds_cards = bool(queries.own_characters(snapshot, renderer.viewer))
    regions: Regions = {}
    for name in names:
        regions[name] = renderer.render(f"games/{snapshot.game.id}/table.html#{name}", table=table, holds=holds_cards)
    return regions
