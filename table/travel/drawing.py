"""The geometry of the chart and of a plan's bar, in per cent: the CSP allows attributes, but no inline style."""

from typing import Any

from rules.travel.plans import Plan
from rules.views.travel import RouteView


def lines(view: RouteView) -> list[dict[str, Any]]:
    places, found = {each.id: each for each in view.places}, []
    for leg in view.legs:
        start, end = (places[key] for key in leg.between)
        middle = {"x": (start.x + end.x) // 2, "y": (start.y + end.y) // 2}
        found.append({"leg": leg, "start": start, "end": end, "middle": middle})
    return found


def timeline(plan: Plan) -> list[dict[str, Any]]:
    passed, found = 0, []
    for band in plan.bands:
        x, width = (f"{100 * minutes / plan.minutes:.1f}%" for minutes in (passed, band.minutes))
        found.append({"band": band, "x": x, "width": width})
        passed += band.minutes
    return found
