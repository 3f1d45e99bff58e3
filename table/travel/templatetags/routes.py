"""Filters for the route's templates."""

from itertools import pairwise

from django import template

from core.templatetags.formatting import say
from rules.core.time import clock

register = template.Library()
register.filter("pairs", lambda items: list(pairwise(items)))


@register.filter
def share(thousandths: int) -> str:
    return f"{thousandths / 10:g}%"


@register.filter
def span(minutes: int) -> str:
    return say(clock.span(minutes))
