"""The film's page, and the dialog that ends a film."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.regions import frame_regions
from core.live.messages import Regions
from core.live.pages import live_page, render_live
from core.live.parts import Renderer
from core.seats import seat_in
from core.storage import commands
from core.storage.snapshot import Snapshot
from core.web.bodies import form_body
from rules.characters import Character
from rules.core.films import FilmView
from table.films.queries import film_view


def _possible_earners(snapshot: Snapshot, film: FilmView) -> tuple[tuple[str, str], ...]:
    """Returns the ids and names of the party, and of those who have left it since a mission was given to them."""
    names = {character.id: character.name for character in snapshot.collection("party")}
    earners = [earner for mission in film.missions for earner in mission.earners]
    for character in snapshot.load(earners, Character).values():
        if not character.binned:
            names[character.id] = character.name
    return tuple(names.items())


@live_page
def film_page(drawing: Renderer, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    film = film_view(snapshot, viewer)
    party = _possible_earners(snapshot, film) if viewer.gm else ()
    return frame_regions(drawing) | {"film": drawing.part("table/films/page.html#film", film=film, party=party)}


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), film_page, "table/films/page.html", tab="film")


def return_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    film = film_view(seat.snapshot, seat.viewer)
    seat.as_gm()
    if request.method == "POST":
        working = commands.preview(
            seat, commands.parse(seat, "film", form_body(request.POST) | {"type": "return_home"})
        )
        return render(request, "campaigns/working.html", {"working": working})
    return render(
        request,
        "table/films/page.html#return",
        {"campaign": campaign_id, "film": film, "xp": seat.snapshot.ruleset.prices.film_xp},
    )
