"""Renders the regions that every page of a campaign has, and the rows that show characters in brief.

A region is an element of a page that the server keeps up to date. It holds one `Part`, which is a piece of cached
HTML, or rows of them. `renderer.for_anyone` renders for a role and not for a user, so all in that role share its parts.
A function marked `@reused` runs again for a viewer only when something that it read has changed.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse
from pydantic_core import to_json

from campaigns import queries
from campaigns.groups.regions import group_regions
from campaigns.journal import reading
from campaigns.log import conversation
from core.live.pages import live_page, render_live
from core.live.parts import EMPTY, Part, Regions, Rows
from core.live.renderer import Renderer, Views, reused
from core.seats import Seat
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.figures import Chance
from rules.core.ruleset import Ruleset
from rules.core.text import Text
from rules.core.time.clock import show_clock
from rules.registry import GAMES
from rules.views.characters import CharacterSummary, summarize

FACE_CARD = "campaigns/face_card.html"
"""This template shows a character in a gallery."""

SummaryInputs = tuple[str, Ruleset, Character, Viewer, dict[str, str]]
"""These are the arguments of `summary_from`."""


def summary_inputs(renderer: Renderer, character: Character) -> SummaryInputs:
    """Returns all that a character's summary is made from. The summary's HTML is cached under these values."""
    snapshot = renderer.snapshot
    # An effect can last until someone's turn, and its label then needs that character's name.
    timing_names = {}
    if character.effects or character.last_seen:
        timing_names = queries.timing_names(snapshot, [character], renderer.viewer)
    # Who is looking matters only to the character's own player, so everyone else shares one part.
    viewer = renderer.viewer
    is_own_character = viewer.id in character.keepers
    if not is_own_character:
        viewer = renderer.for_anyone.viewer
    return snapshot.game.id, snapshot.ruleset, character, viewer, timing_names


def summary_from(
    system: str, ruleset: Ruleset, character: Character, viewer: Viewer, timing_names: dict[str, str]
) -> CharacterSummary:
    """Returns a character's summary. It takes the game's id, because its arguments are used as a cache key."""
    return summarize(GAMES[system], character, ruleset, viewer, timing_names)


def _summary_views(*inputs: *SummaryInputs) -> Views:
    """Returns the template context of one row, in which the summary is called `glance`."""
    return {"glance": summary_from(*inputs)}


def summary_rows(
    renderer: Renderer, characters: list[Character], template: str = "campaigns/glances.html#glance"
) -> Rows:
    """Returns a row for each of these characters that the viewer knows of."""
    rows = {}
    for character in renderer.viewer.known_among(characters):
        rows[character.id] = renderer.render_from(template, _summary_views, *summary_inputs(renderer, character))
    return rows


def rows_or_placeholder(renderer: Renderer, rows: Rows) -> Rows:
    """Returns the rows. If there are none, it returns one row that says that nobody is there."""
    if rows:
        return rows
    return {"nobody": renderer.render("campaigns/glances.html#nobody")}


@reused
def _clock_and_handout(renderer: Renderer) -> Regions:
    snapshot = renderer.snapshot
    clock = show_clock(snapshot.clock, snapshot.ruleset.daylight)
    return {"clock": renderer.render("campaigns/frame.html#clock", clock=clock), "handout": _handout(renderer)}


def _handout(renderer: Renderer) -> Part:
    """Returns the journal page that the GM is showing to the table, or an empty part if there is none."""
    handout = reading.shown_handout(renderer.snapshot, renderer.viewer)
    if handout is None:
        return EMPTY
    page, text, shown_at = handout
    return renderer.render("campaigns/journal/page.html#handout", title=page.title, html=text, shown_at=shown_at)


_own_handout = reused(_handout)


@once_a_revision
def _in_danger(snapshot: Snapshot) -> list[tuple[Character, Text]]:
    """Returns the members of the party who need help at once, each with the word for their state."""
    in_danger = []
    for character in snapshot.collection("party"):
        health = snapshot.game.sheet.health(character, snapshot.ruleset)
        if health.urgent:
            in_danger.append((character, health.name))
    return in_danger


@once_a_revision
def _offered_rolls(snapshot: Snapshot) -> list[tuple[Character, Chance]]:
    """Returns the members of the party who have an optional roll to take or decline, each with that roll."""
    chances = []
    for character in snapshot.collection("party"):
        chance = snapshot.game.checks.chance(character)
        if chance:
            chances.append((character, chance))
    return chances


@reused
def _banners(renderer: Renderer, at_table: bool) -> Part:
    """Returns the banners that ask for the viewer's attention.

    They announce a turn to take, a check to answer, a party member in danger, or an optional roll.
    """
    snapshot = renderer.snapshot
    viewer = renderer.viewer

    urgent = []
    for character, state in _in_danger(snapshot):
        if viewer.knows(character):
            urgent.append((character.id, character.name, state))

    chances = []
    for character, chance in _offered_rolls(snapshot):
        if viewer.controls(character):
            chances.append((character.id, character.name, chance))

    return renderer.render(
        "campaigns/calls.html",
        calls=queries.calls(snapshot, viewer),
        checks=queries.awaited_checks(snapshot, viewer),
        urgent=urgent,
        chances=chances,
        at_table=at_table,
    )


def frame_regions(renderer: Renderer, at_table: bool = False) -> Regions:
    """Returns what every page of a campaign has: the clock, any handout, the banners, and which lines are new."""
    news = EMPTY
    if renderer.viewer.id:
        news = Part(to_json(conversation.news(renderer.snapshot, renderer.viewer)))
    shared_regions = _clock_and_handout(renderer.for_anyone)
    own_regions: Regions = {"call": _banners(renderer, at_table), "news": news}
    if renderer.viewer.group:
        # A page that is shown to a group is open only to those who were in it then.
        own_regions["handout"] = _own_handout(renderer)
    return shared_regions | own_regions | group_regions(renderer)


@live_page
def frame_page(renderer: Renderer, subject: str) -> Regions:
    """Returns the regions of a page that has none of its own. Every live page is given a `subject`, unused here."""
    return frame_regions(renderer)


def render_framed(request: HttpRequest, seat: Seat, template: str, **context: Any) -> HttpResponse:
    """Renders a page whose own content gets no live updates. Its clock, banners and handout still get them."""
    return render_live(request, seat, frame_page, template, **context)
