"""What the board's templates need of its shapes."""

from typing import Any

from django import template

from combat.board import shapes
from core.templatetags.formatting import spans
from rules.core.figures import Gauge

register = template.Library()
register.filter("joined", shapes.joined)

SHARES = {"well": 100, "hurt": 60, "grave": 25}


@register.filter
def grid_lines(width: int, height: int) -> str:
    across = (f"M0 {y}H{width}" for y in range(height + 1))
    return "".join([*across, *(f"M{x} 0V{height}" for x in range(width + 1))])


@register.filter
def token_spans(gauge: Gauge | str, level: str) -> list[dict[str, Any]]:
    """A sheet that is closed has no gauge, so its bar stands for the word that its health goes by."""
    return spans(gauge) if isinstance(gauge, Gauge) else [{"kind": "word", "x": 0, "width": SHARES[level]}]
