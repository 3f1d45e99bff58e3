"""Paints the drawn portraits, which stand for everyone who has no picture of their own.

A drawing is a template in `templates/portraits/drawings`, and is painted in shades of its wearer's colour. Pages
show it as an ordinary image, so a row's markup stays small and a browser fetches each face once.
"""

import colorsys
from functools import cache, lru_cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from rules.core.looks import HUES, usual_drawing

A_DAY = 24 * 60 * 60
SHADES = {
    "ink": (0.35, 0.08),
    "dark": (0.32, 0.18),
    "mid": (0.34, 0.31),
    "bright": (0.72, 0.64),
    "glow": (0.52, 0.56),
    "dusk": (0.5, 0.2),
}
"""These are the saturation and the lightness of each shade of the wearer's colour."""
FIXED_COLOURS = {
    "skin": "#ecd3b8",
    "shade": "#bf9f8a",
    "tan": "#d3a57e",
    "tan_shade": "#a67857",
    "ashen": "#c3c8b8",
    "ashen_shade": "#8f9688",
    "lip": "#7c463e",
    "pale": "#f7f0e1",
    "brass": "#e0b25a",
    "blood": "#a3262b",
    "ember": "#ff7a3c",
}
KEPT_SATURATION = {"slate": 0.35, "green": 0.5, "olive": 0.7, "violet": 0.7, "teal": 0.8, "indigo": 0.8}
"""These colours would glare at full strength, so their shades keep only this much of their saturation."""
MIRRORED = "matrix(-1 0 0 1 100 0)"
"""This transform turns a shape on the left of a drawing into its twin on the right."""


@cache
def shipped() -> frozenset[str]:
    """Returns the keys of all the drawings that there are."""
    folder = settings.ASSETS / "templates" / "portraits" / "drawings"
    return frozenset(file.stem for file in folder.glob("*.svg"))


def _nearest_shipped(drawing: str) -> str:
    """Returns the key if it has a drawing. An archetype that a GM has added has none, and gets a stranger's."""
    if drawing in shipped():
        return drawing
    return usual_drawing(drawing)


def _shades_of(colour: str) -> dict[str, str]:
    shades = {}
    for name, (saturation, lightness) in SHADES.items():
        saturation *= KEPT_SATURATION.get(colour, 1)
        channels = colorsys.hls_to_rgb(HUES[colour] / 360, lightness, saturation)
        shades[name] = "#" + bytes(round(channel * 255) for channel in channels).hex()
    return shades


def paint(drawing: str, colour: str, cut_out: bool = False) -> str:
    """Returns a drawing as an SVG file. One that is cut out has no background, so it can stand in a scene."""
    context = {**FIXED_COLOURS, **_shades_of(colour), "mirrored": MIRRORED, "cut_out": cut_out}
    return render_to_string(f"portraits/drawings/{_nearest_shipped(drawing)}.svg", context)


@lru_cache(maxsize=1024)
def address(drawing: str, colour: str) -> str:
    """Returns the address of a drawing in a colour."""
    return reverse("drawing", args=[colour, _nearest_shipped(drawing)])


@login_not_required
@require_safe
@conditional_page
@cache_control(public=True, max_age=A_DAY)
def serve(request: HttpRequest, colour: str, drawing: str) -> HttpResponse:
    """Returns a drawing to anyone, since it holds nothing of any campaign. With `?cut-out` it has no background."""
    if colour not in HUES or drawing not in shipped():
        raise Http404
    svg = paint(drawing, colour, cut_out="cut-out" in request.GET)
    return HttpResponse(svg, content_type="image/svg+xml")
