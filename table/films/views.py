"""The film's page, and the dialog that ends a film."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.regions import frame_regions
from core.live.pages import live_page, render_live
from core.live.parts import Regions
from core.live.renderer import Renderer
from core.seats import seat_in
from core.storage import commands
from core.web.bodies import form_body
from table.films.queries import film_view, films_of, possible_earners


@live_page
def film_page(drawing: Renderer, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    film = film_view(snapshot, viewer)
    party = possible_earners(snapshot) if viewer.gm else ()
    return frame_regions(drawing) | {"film": drawing.render("table/films/page.html#film", film=film, party=party)}


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), film_page, "table/films/page.html", tab="film")


def return_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    film = film_view(seat.snapshot, seat.viewer)
    seat.as_gm()
    if request.method == "POST":
        command = commands.parse(seat, "film", form_body(request.POST) | {"type": "return_home"})
        return render(request, "campaigns/working.html", {"working": commands.preview(seat, command)})
    xp = films_of(seat.snapshot).usual_xp(seat.snapshot.ruleset)
    return render(request, "table/films/page.html#return", {"campaign": campaign_id, "film": film, "xp": xp})
