"""Filters for the route's templates."""

from itertools import pairwise

from django import template

from campaigns.templatetags.table import say
from rules import clock

register = template.Library()
register.filter("pairs", lambda items: list(pairwise(items)))


@register.filter
def share(thousandths: int) -> str:
    return f"{thousandths / 10:g}%"


@register.filter
def span(minutes: int) -> str:
    return say(clock.span(minutes))
