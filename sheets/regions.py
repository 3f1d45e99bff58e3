"""Draws the regions of two live pages: the list of characters, and the sheet."""

from campaigns.house.updates import waiting_for
from campaigns.journal import reading
from campaigns.log.regions import log_regions
from campaigns.regions import (
    FACE_CARD,
    SummaryInputs,
    frame_regions,
    rows_or_placeholder,
    summary_from,
    summary_inputs,
    summary_rows,
)
from core.live.pages import live_page
from core.live.parts import EMPTY, Part, Regions
from core.live.renderer import Renderer, Views
from rules.characters import Character
from rules.registry import GAMES
from sheets import notes, private_notes
from sheets.own_fields import own_fields


@live_page
def characters_page(renderer: Renderer, subject: str) -> Regions:
    """Returns the rows of the party and of the NPCs. If the page has a subject, it lists the archive instead."""
    collections = ["archive"] if subject else ["party", "npcs"]
    regions = frame_regions(renderer)
    for collection in collections:
        rows = summary_rows(renderer, renderer.snapshot.collection(collection), FACE_CARD)
        regions[collection] = rows_or_placeholder(renderer, rows)
    return regions


def body_views(player_name: str | None, *inputs: *SummaryInputs) -> Views:
    """Returns the template variables of a sheet. A viewer who may not read it gets only what its head shows."""
    system, ruleset, character, viewer, _timing_names = inputs
    head = {
        "glance": summary_from(*inputs),
        "editable": viewer.controls(character) and not character.archived,
        "player": player_name,
        "readable": viewer.reads(character),
    }
    if not viewer.reads(character):
        return head
    return head | {
        "sheet": character.sheet,
        "page": GAMES[system].sheet.page(character, ruleset),
        "own_values": own_fields(character, ruleset),
        "growth": character.growth,
        "has_older_growth": "growth" in character.volumes,
    }


def _hand(renderer: Renderer, character: Character) -> Part:
    """Returns the character's cards as the viewer may see them at the table, in a game that has cards."""
    snapshot = renderer.snapshot
    card_table = snapshot.game.card_table
    in_a_vault = snapshot.campaign.vault_of_id is not None
    if card_table is None or in_a_vault or not renderer.viewer.reads(character):
        return EMPTY
    table = card_table.show(snapshot.at_the_cards(renderer.viewer))
    return renderer.render(f"games/{snapshot.game.id}/sheet.html#hand", table=table, key=character.id)


def _notes(renderer: Renderer, character: Character) -> Part:
    viewer = renderer.viewer
    return renderer.render(
        "sheets/notes.html#notes",
        notes=tuple(notes.readable(renderer.snapshot, viewer, character).values()),
        earlier=private_notes.earlier(renderer.snapshot, viewer, character),
        key=character.id,
        editable=viewer.controls(character),
    )


def _backlinks(renderer: Renderer, character: Character) -> Part:
    """Returns the list of the journal's pages that link to the character."""
    pages = reading.backlinks(renderer.snapshot.campaign, renderer.viewer, character.name)
    return renderer.render("campaigns/journal/index.html#backlinks", pages=tuple(pages))


@live_page
def sheet_page(renderer: Renderer, character_id: str) -> Regions:
    """Returns the regions of a character's sheet. Raises `MissingError` if the viewer does not know of it."""
    snapshot = renderer.snapshot
    character = snapshot.character(character_id, renderer.viewer)
    player_name = snapshot.players.get(character.owner) if character.owner else None
    inputs = summary_inputs(renderer, character)
    updates = tuple(waiting_for(snapshot, renderer.viewer, character))
    return frame_regions(renderer) | {
        "updates": renderer.render("sheets/sheet.html#updates", key=character_id, updates=updates),
        "body": renderer.render_from("sheets/body.html", body_views, player_name, *inputs),
        "hand": _hand(renderer, character),
        "notes": _notes(renderer, character),
        "backlinks": _backlinks(renderer, character),
        **log_regions(renderer, character_id),
    }
