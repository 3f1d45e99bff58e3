"""Works out where to draw the legs of the chart, and the bands of a journey's timeline.

The templates write these as attributes of SVG elements, because the content security policy allows no inline style.
"""

from typing import TypedDict

from rules.travel.plans import Band, Plan
from rules.views.travel import LegView, PlaceView, RouteView


class Point(TypedDict):
    """This is a position on the chart, in thousandths of its width and of its height."""

    x: int
    y: int


class LegLine(TypedDict):
    """This is the line that is drawn for a leg. Its travel time is written at its middle."""

    leg: LegView
    start: PlaceView
    end: PlaceView
    middle: Point


class TimelineSegment(TypedDict):
    """This is one band of a journey, such as a night in camp. Its place on the timeline is given in per cent."""

    band: Band
    x: str
    width: str


def leg_lines(route: RouteView) -> list[LegLine]:
    places_by_id = {place.id: place for place in route.places}
    lines = []
    for leg in route.legs:
        start_id, end_id = leg.between
        start = places_by_id[start_id]
        end = places_by_id[end_id]
        middle = Point(x=(start.x + end.x) // 2, y=(start.y + end.y) // 2)
        lines.append(LegLine(leg=leg, start=start, end=end, middle=middle))
    return lines


def _percentage(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}%"


def timeline(plan: Plan) -> list[TimelineSegment]:
    """Returns the bands of a journey laid end to end, each as wide as its share of the whole time."""
    segments = []
    minutes_passed = 0
    for band in plan.bands:
        x = _percentage(minutes_passed, plan.minutes)
        width = _percentage(band.minutes, plan.minutes)
        segments.append(TimelineSegment(band=band, x=x, width=width))
        minutes_passed += band.minutes
    return segments
