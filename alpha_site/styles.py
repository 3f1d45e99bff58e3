"""Serves the stylesheets that every page needs as one file, which compresses to two thirds of the separate ones."""

from functools import cache
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

STYLESHEETS = (
    "themes",
    "base",
    "controls",
    "components",
    "marks",
    "meters",
    "table",
    "states",
    "cards",
    "journal",
    "conversation",
    "stage",
    "catalogue",
)
"""These are files in `static/css`. A later one overrides an earlier one."""


@cache
def _joined_stylesheets() -> bytes:
    """Returns the stylesheets one after another, without their indentation."""
    lines = []
    for name in STYLESHEETS:
        location = finders.find(f"css/{name}.css")
        for line in Path(str(location)).read_bytes().splitlines():
            lines.append(line.lstrip())
    return b"\n".join(lines)


@login_not_required
@require_safe
@conditional_page
@cache_control(public=True, max_age=60)
def stylesheet(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_joined_stylesheets(), content_type="text/css; charset=utf-8")
