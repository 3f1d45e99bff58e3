"""A live page is a function from a drawing to its regions. The first load and the stream both call it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from core.live.parts import Regions, html
from core.live.renderer import Renderer
from core.seats import Seat
from rules.characters import Viewer

LivePage = Callable[[Renderer, str], Regions]
"""The last argument is the page's subject: a character's id, say, or nothing."""

PAGES: dict[str, LivePage] = {}
FOR_ALL: set[str] = set()


def live_page(regions: LivePage) -> LivePage:
    PAGES[regions.__name__] = regions
    return regions


def live_page_for_all(regions: LivePage) -> LivePage:
    """Whoever opens it, even the GM, it is drawn for nobody in particular."""
    FOR_ALL.add(regions.__name__)
    return live_page(regions)


def render_live(
    request: HttpRequest, seat: Seat, page: LivePage, template: str, subject: str = "", /, **context: Any
) -> HttpResponse:
    viewer = Viewer(language=seat.viewer.language) if page.__name__ in FOR_ALL else seat.viewer
    query = {"of": subject, "as": seat.role}
    live = {
        "regions": {name: html(region) for name, region in page(Renderer(seat.snapshot, viewer), subject).items()},
        "stream": reverse("stream", args=[seat.campaign.id, page.__name__], query=query),
    }
    return render(request, template, {"seat": seat, "campaign": seat.campaign, **live, **context})
