"""Serves the plan of a journey, and the GM's dialogs for editing the route."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns.journal import reading, writing
from campaigns.queries import encounter_summaries
from campaigns.views.play import acknowledge
from core.seats import Seat, seat_in
from core.storage import commands
from core.storage.writes import Retry
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.core.goods import stash_goods
from rules.core.text import phrase
from rules.core.time.clock import HOUR
from rules.errors import RuleError
from rules.tracker.state import Encounter
from rules.travel.commands.chart import SetSheet
from rules.travel.state import Chart, Leg
from rules.views.travel import show_place, show_supplies
from table.travel import queries
from table.travel.geometry import timeline

MIDDLE_OF_CHART = "500"
"""Positions on the chart are in thousandths of its width and of its height."""

NEW_LEG_FIELDS = ("near", "hours", "minutes")
"""With these fields, the form for an existing place also adds a leg from it. `near` is the place at the other end."""


def _common_context(seat: Seat) -> dict[str, Any]:
    game = seat.campaign.game
    return {"campaign": seat.campaign.id, "system": game.id, "gm": seat.viewer.gm, "bonfires": game.travel.has_shelters}


def _page_choices(seat: Seat) -> list[tuple[str, str]]:
    """Returns the id and the title of each page of the journal that the viewer may read."""
    pages = reading.visible_pages(seat.campaign, seat.viewer)
    return list(pages.values_list("id", "title"))


def _destination_context(seat: Seat, place_id: str) -> dict[str, Any]:
    """Returns a place, with the scenes and encounters that it links to. Only the GM's view of it has any."""
    snapshot = seat.snapshot
    viewer = seat.viewer
    place = queries.find_place(snapshot, place_id, viewer)
    page_ids = queries.readable_page_ids(snapshot, viewer, [place])
    place_view = show_place(place, viewer, page_ids)

    scenes = []
    if place_view.scenes:
        scenes = [scene for scene in snapshot.collection("scenes") if scene.id in place_view.scenes]
    encounters = [
        encounter for encounter in encounter_summaries(snapshot, viewer) if encounter.id in place_view.encounters
    ]
    return {"place": place_view, "scenes": scenes, "encounters": encounters}


def _is_held_up(seat: Seat) -> bool:
    """Returns whether the party has met something on the road that comes before setting off again."""
    caravan = queries.caravan_in(seat.snapshot)
    if not caravan.underway or not caravan.met:
        return False
    fight = seat.snapshot.load([caravan.met], Encounter).get(caravan.met)
    return fight is None or fight.phase == "preparation"


@require_POST
def plan(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the plan of a journey to the place `to`. If the journey cannot be made, it shows the reason instead."""
    seat = seat_in(request, campaign_id)
    body = form_body(request.POST)
    destination_id = body.get("to")
    if not isinstance(destination_id, str):
        return HttpResponse()

    context = _common_context(seat) | _destination_context(seat, destination_id)
    try:
        journey_plan = queries.plan_journey(seat, body)
    except RuleError as error:
        wording = seat.campaign.game.words.errors[error.code]
        context["refusal"] = phrase(wording, **error.values)
    else:
        context["plan"] = journey_plan
        context["timeline"] = timeline(journey_plan)
        context["halted"] = _is_held_up(seat)
    return render(request, "table/travel/plan.html", context)


def _place_commands(posted: dict[str, Any], place_id: str | None) -> list[dict[str, Any]]:
    """Returns the bodies of the commands that the form for a place asks for. Without an id, the place is new."""
    # A browser does not post a list in which nothing is ticked.
    place_fields: dict[str, Any] = {"scenes": [], "encounters": [], **posted}
    if not place_id:
        return [place_fields | {"type": "add_place"}]

    leg_fields = {}
    for name in NEW_LEG_FIELDS:
        if name in place_fields:
            leg_fields[name] = place_fields.pop(name)
    other_end_id = leg_fields.pop("near", None)

    bodies = [place_fields | {"type": "edit_place", "place": place_id}]
    if other_end_id:
        bodies.append({"type": "add_leg", "between": [place_id, other_end_id], **leg_fields})
    return bodies


def _save_place(request: HttpRequest, seat: Seat, place_id: str | None) -> HttpResponse:
    bodies = _place_commands(form_body(request.POST), place_id)
    route_commands = [commands.parse(seat, "route", body) for body in bodies]
    receipt = commands.send(seat, route_commands, retry_of(request))
    return acknowledge(request, seat, receipt)


def _legs_from(chart: Chart, place_id: str | None) -> dict[str, Leg]:
    """Returns the legs that touch a place, by the id of the place at their other end."""
    legs = {}
    for leg in chart.legs:
        first_id, second_id = leg.between
        if first_id == place_id:
            legs[second_id] = leg
        elif second_id == place_id:
            legs[first_id] = leg
    return legs


def place_dialog(request: HttpRequest, campaign_id: str, place_id: str | None = None) -> HttpResponse:
    """Shows or saves the GM's form for a place. For a new place, the query's `x` and `y` say where to put it."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        return _save_place(request, seat, place_id)

    snapshot = seat.snapshot
    chart = queries.chart_in(snapshot)
    legs = _legs_from(chart, place_id)
    neighbours = []
    unconnected_places = []
    for other in chart.places:
        if other.id == place_id:
            continue
        if other.id in legs:
            neighbours.append((other, legs[other.id]))
        else:
            unconnected_places.append(other)
    # The newest place is offered first for a new leg.
    unconnected_places.reverse()

    context = {
        "place": queries.find_place(snapshot, place_id, seat.viewer) if place_id else None,
        "spot": {"x": request.GET.get("x", MIDDLE_OF_CHART), "y": request.GET.get("y", MIDDLE_OF_CHART)},
        "neighbours": neighbours,
        "strangers": unconnected_places,
        "pages": _page_choices(seat),
        "scenes": snapshot.collection("scenes"),
        "encounters": encounter_summaries(snapshot, seat.viewer),
    }
    return render(request, "table/travel/dialogs.html#place", _common_context(seat) | context)


def leg_dialog(request: HttpRequest, campaign_id: str, leg_id: str) -> HttpResponse:
    """Shows the GM's form for a leg: its travel time, and the pages with its tables of random encounters."""
    seat = seat_in(request, campaign_id).require_gm()
    leg = queries.find_leg(seat.snapshot, leg_id)
    end_names = [queries.find_place(seat.snapshot, place_id, seat.viewer).name for place_id in leg.between]
    hours, minutes = divmod(leg.minutes, HOUR)
    context = {"leg": leg, "ends": end_names, "hours": hours, "minutes": minutes, "pages": _page_choices(seat)}
    return render(request, "table/travel/dialogs.html#leg", _common_context(seat) | context)


def outfit_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the GM's form for the party's vehicle and supplies, and for the picture under the route."""
    seat = seat_in(request, campaign_id).require_gm()
    caravan = queries.caravan_in(seat.snapshot)
    stash = seat.snapshot.stash
    context = {
        "vehicle": caravan.vehicle,
        "supplies": show_supplies(caravan, stash),
        "goods": [stash_goods.name_of(item.values) for item in stash.goods],
        "has_picture": bool(queries.chart_in(seat.snapshot).image),
    }
    return render(request, "table/travel/dialogs.html#outfit", _common_context(seat) | context)


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@slow
@require_POST
def upload_picture(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Stores an uploaded image, and puts it under the route."""
    seat = seat_in(request, campaign_id).require_gm()
    retry = retry_of(request)
    # This takes two writes, and each needs an idempotency key of its own.
    image_retry = None
    if retry:
        image_retry = Retry(f"{retry.key} image", retry.request)
    image = writing.add_image(seat, uploaded(request), image_retry)
    receipt = commands.send(seat, [SetSheet(image=image.id)], retry)
    return acknowledge(request, seat, receipt)
