"""Declares and serves live pages, which follow their campaign as it changes.

A live page is a function that returns the page's regions, which are named pieces of its HTML. The first load and the
stream both call that function, so a page that has been kept up to date is the same as one that was just loaded.
"""

from collections.abc import Callable
from typing import cast

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from core.live.origins import socket_policy
from core.live.parts import Regions, html
from core.live.renderer import Renderer
from core.seats import Seat
from rules.characters import Viewer

LivePage = Callable[[Renderer, str], Regions]
"""The second argument is the page's subject, such as a character's id. It is empty for a page that has none."""

PAGES: dict[str, LivePage] = {}
"""Every live page is here by its function's name, which is also part of its stream's URL."""

FOR_ALL: set[str] = set()
"""These are the names of the pages that are drawn for nobody in particular."""


def live_page(page: LivePage) -> LivePage:
    """Registers a function as a live page."""
    PAGES[page.__name__] = page
    return page


def live_page_for_all(page: LivePage) -> LivePage:
    """Registers a live page for a shared screen. It shows only what everyone may see, even if the GM has opened it."""
    FOR_ALL.add(page.__name__)
    return live_page(page)


def render_live(
    request: HttpRequest, seat: Seat, page: LivePage, template: str, subject: str = "", /, **context: object
) -> HttpResponse:
    """Returns the first load of a live page.

    Besides the context, the template gets `seat`, `campaign`, the HTML of the `regions`, and the URL of their `stream`.
    """
    viewer = seat.viewer
    if page.__name__ in FOR_ALL:
        viewer = Viewer(language=viewer.language)
    regions = page(Renderer(seat.snapshot, viewer), subject)

    page_context = {
        "seat": seat,
        "campaign": seat.campaign,
        "regions": {name: html(region) for name, region in regions.items()},
        "stream": reverse("stream", args=[seat.campaign.id, page.__name__], query={"of": subject, "as": seat.role}),
    }

    # The policy depends on the request's host, so the decorator is applied here and not to each view.
    @csp_update(socket_policy(request))
    def respond(request: HttpRequest) -> HttpResponse:
        return render(request, template, page_context | context)

    return cast(HttpResponse, respond(request))
