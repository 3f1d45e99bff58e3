"""The plan of a journey, and the GM's dialogs for the route."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns import queries as shown
from campaigns.journal import reading, writing
from campaigns.views.play import acknowledge
from core.seats import Seat, seat_in
from core.storage import commands
from core.storage.writes import Retry
from core.web.bodies import form_body, retry_of, uploaded
from rules.core.goods import stash_goods
from rules.core.text import phrase
from rules.core.time.clock import HOUR
from rules.errors import MissingError, RuleError
from rules.travel.commands.chart import SetSheet
from rules.views.travel import show_place, show_supplies
from table.travel import queries
from table.travel.drawing import timeline


def _common(seat: Seat) -> dict[str, Any]:
    game = seat.campaign.game
    return {"campaign": seat.campaign.id, "system": game.id, "gm": seat.viewer.gm, "bonfires": game.travel.has_shelters}


def _pages(seat: Seat) -> list[tuple[str, str]]:
    return list(reading.visible_pages(seat.campaign, seat.viewer).values_list("id", "title"))


def _about(seat: Seat, key: str) -> dict[str, Any]:
    """A place with what it links to."""
    snapshot, viewer = seat.snapshot, seat.viewer
    place = queries.find_place(snapshot, key, viewer)
    view = show_place(place, viewer, queries.readable_pages(snapshot, viewer, [place]))
    return {
        "place": view,
        "scenes": [each for each in snapshot.collection("scenes") if each.id in view.scenes] if view.scenes else [],
        "encounters": [each for each in shown.summaries(snapshot, viewer) if each.id in view.encounters],
    }


def _is_halted(seat: Seat) -> bool:
    """Then what the party has met comes before setting off again."""
    return bool(queries.caravan_in(seat.snapshot).underway)


@require_POST
def plan(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """A journey that cannot be made is answered with the reason, in the plan's place."""
    seat, body = seat_in(request, campaign_id), form_body(request.POST)
    if not isinstance(body.get("to"), str):
        return HttpResponse()
    context = _common(seat) | _about(seat, body["to"])
    try:
        found = queries.plan(seat, body)
        context |= {"plan": found, "timeline": timeline(found), "halted": _is_halted(seat)}
    except RuleError as error:
        context["refusal"] = phrase(seat.campaign.game.words.errors[error.code], **error.values)
    return render(request, "table/travel/plan.html", context)


def _save_place(request: HttpRequest, seat: Seat, key: str | None) -> HttpResponse:
    """A list with nothing ticked is not posted."""
    which = {"type": "edit_place", "place": key} if key else {"type": "add_place"}
    body = form_body(request.POST)
    leg: dict[str, Any] = {name: body.pop(name) for name in ("near", "hours", "minutes") if key and name in body}
    bodies = [{"scenes": [], "encounters": [], **body, **which}]
    if near := leg.pop("near", None):
        bodies.append({"type": "add_leg", "between": [key, near], **leg})
    parsed = [commands.parse(seat, "route", each) for each in bodies]
    return acknowledge(request, seat, commands.send(seat, parsed, retry_of(request)))


def place_dialog(request: HttpRequest, campaign_id: str, place_id: str | None = None) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    if request.method == "POST":
        return _save_place(request, seat, place_id)
    snapshot, chart = seat.snapshot, queries.chart_in(seat.snapshot)
    legs = {end: leg for leg in chart.legs if place_id in leg.between for end in leg.between}
    others = [each for each in chart.places if each.id != place_id]
    context = {
        "place": queries.find_place(snapshot, place_id, seat.viewer) if place_id else None,
        "spot": {axis: request.GET.get(axis, "500") for axis in "xy"},
        "neighbours": [(each, legs[each.id]) for each in others if each.id in legs],
        "strangers": [each for each in reversed(others) if each.id not in legs],
        "pages": _pages(seat),
        "scenes": snapshot.collection("scenes"),
        "encounters": shown.summaries(snapshot, seat.viewer),
    }
    return render(request, "table/travel/dialogs.html#place", _common(seat) | context)


def leg_dialog(request: HttpRequest, campaign_id: str, leg_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    leg = next((each for each in queries.chart_in(seat.snapshot).legs if each.id == leg_id), None)
    if leg is None:
        raise MissingError
    ends = [queries.find_place(seat.snapshot, end, seat.viewer).name for end in leg.between]
    hours, minutes = divmod(leg.minutes, HOUR)
    context = {"leg": leg, "ends": ends, "hours": hours, "minutes": minutes, "pages": _pages(seat)}
    return render(request, "table/travel/dialogs.html#leg", _common(seat) | context)


def outfit_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    caravan, stash = queries.caravan_in(seat.snapshot), seat.snapshot.stash
    context = {
        "vehicle": caravan.vehicle,
        "supplies": show_supplies(caravan, stash),
        "goods": [stash_goods.name_of(each.values) for each in stash.goods],
        "has_picture": bool(queries.chart_in(seat.snapshot).image),
    }
    return render(request, "table/travel/dialogs.html#outfit", _common(seat) | context)


@require_POST
def upload_picture(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, retry = seat_in(request, campaign_id).as_gm(), retry_of(request)
    image = writing.add_image(seat, uploaded(request), retry and Retry(f"{retry.key} image", retry.request))
    return acknowledge(request, seat, commands.send(seat, [SetSheet(image=image.id)], retry))
