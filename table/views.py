"""The table page and the shared screen."""

from django.http import HttpRequest, HttpResponse

from core.live.pages import render_live
from core.seats import seat_at, seat_in
from table.regions import screen_page, table_page


def table(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), table_page, "table/table.html", tab="table")


def encounter(request: HttpRequest, key: str) -> HttpResponse:
    return render_live(request, seat_at(request, key, "encounter"), table_page, "table/table.html", key, tab="table")


def screen(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), screen_page, "table/screen.html")
