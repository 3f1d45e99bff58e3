"""Serves the film's page, and the dialog that ends a film."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.live.pages import render_live
from core.seats import seat_in
from core.storage import commands
from core.web.bodies import form_body
from table.films.queries import film_view, films_of
from table.films.regions import film_page


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return render_live(request, seat, film_page, "table/films/page.html", tab="film")


def return_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the GM's dialog for bringing the team home. A post only previews what that would do."""
    seat = seat_in(request, campaign_id)
    # The film is read first, so that in a game without films the page is missing for players too.
    film = film_view(seat.snapshot, seat.viewer)
    seat.require_gm()

    if request.method == "POST":
        body = form_body(request.POST) | {"type": "return_home"}
        command = commands.parse(seat, "film", body)
        return render(request, "campaigns/working.html", {"working": commands.preview(seat, command)})

    usual_xp = films_of(seat.snapshot).usual_xp(seat.snapshot.ruleset)
    return render(request, "table/films/page.html#return", {"campaign": campaign_id, "film": film, "xp": usual_xp})
