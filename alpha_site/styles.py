"""Serves a page's stylesheets as one file, which compresses to two thirds of the separate ones."""

import re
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

BOARD_STYLESHEETS = ("board", "board-layout", "pins")
MORE_BY_PAGE = {"table": ("turn", *BOARD_STYLESHEETS), "screen": BOARD_STYLESHEETS}
"""A board may come at any moment, and is measured as it does, so these pages have its styles from the start."""

COMMENT = re.compile(rb"/\*.*?\*/\n?", re.DOTALL)
NEEDLESS_LINE_BREAK = re.compile(rb"(?<=[;{}])\n")


@cache
def _joined_stylesheets(names: tuple[str, ...]) -> bytes:
    """Returns the stylesheets one after another, without their layout and comments."""
    lines = []
    for name in names:
        location = finders.find(f"css/{name}.css")
        for line in Path(str(location)).read_bytes().splitlines():
            lines.append(line.lstrip())
    without_comments = COMMENT.sub(b"", b"\n".join(lines))
    return NEEDLESS_LINE_BREAK.sub(b"", without_comments)


@login_not_required
@require_safe
@conditional_page
@cache_control(public=True, max_age=60)
def stylesheet(request: HttpRequest) -> HttpResponse:
    more = MORE_BY_PAGE.get(request.GET.get("page", ""), ())
    return HttpResponse(_joined_stylesheets(STYLESHEETS + more), content_type="text/css; charset=utf-8")
