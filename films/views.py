"""The film's page, and the dialog that ends a film."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.live.messages import Regions
from campaigns.live.pages import frame_regions, live_page, render_live
from campaigns.live.parts import Drawing
from campaigns.membership.seats import seat_in
from campaigns.storage import commands
from campaigns.web.bodies import form_body
from films.queries import film_view


@live_page
def film_page(drawing: Drawing, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    party = tuple((each.id, each.name) for each in snapshot.shelf("party")) if viewer.gm else ()
    return frame_regions(drawing) | {
        "film": drawing.part("films/page.html#film", film=film_view(snapshot, viewer), party=party)
    }


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), film_page, "films/page.html", tab="film")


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
        "films/page.html#return",
        {"campaign": campaign_id, "film": film, "xp": seat.snapshot.ruleset.prices.film_xp},
    )
