"""These are the filters that the board's templates use."""

from typing import Any

from django import template

from combat.board import shapes
from core.templatetags.formatting import spans
from rules.core.figures import Gauge

register = template.Library()
register.filter("joined", shapes.joined)

BAR_PERCENT_BY_LEVEL = {"well": 100, "hurt": 60, "grave": 25}


@register.filter
def grid_lines(width: int, height: int) -> str:
    """Returns an SVG path that draws the grid of a board with this many cells."""
    horizontal = [f"M0 {y}H{width}" for y in range(height + 1)]
    vertical = [f"M{x} 0V{height}" for x in range(width + 1)]
    return "".join(horizontal + vertical)


@register.filter
def token_spans(gauge: Gauge | str, level: str) -> list[dict[str, Any]]:
    """Returns the parts of the health bar on a token.

    A viewer who may not read a sheet gets no gauge. The bar then stands for the word that describes its health.
    """
    if isinstance(gauge, Gauge):
        return spans(gauge)
    return [{"kind": "word", "x": 0, "width": BAR_PERCENT_BY_LEVEL[level]}]
