"""Serves the table page and the shared screen."""

from django.http import HttpRequest, HttpResponse

from core.live.pages import render_live
from core.seats import seat_for_record, seat_in
from table.regions import screen_page, table_page


def table(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the table page, which follows whatever the group is playing."""
    seat = seat_in(request, campaign_id)
    return render_live(request, seat, table_page, "table/table.html", tab="table")


def encounter(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the table page with one encounter in front. `key` is the encounter's id."""
    seat = seat_for_record(request, key, "encounter")
    return render_live(request, seat, table_page, "table/table.html", key, tab="table")


def screen(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the table for a screen that everyone looks at. It has no secrets, even if the GM opens it."""
    seat = seat_in(request, campaign_id)
    return render_live(request, seat, screen_page, "table/screen.html")
