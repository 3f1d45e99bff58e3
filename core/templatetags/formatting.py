"""These filters format words, numbers and charts. None of them decides anything about a game.

A filter that takes a `system` takes the id of a game, such as "alpha".
"""

import re
from collections.abc import Mapping
from html import escape
from typing import Any, TypedDict

from django import template
from django.utils.safestring import SafeString, mark_safe

from accounts.addresses import outside_line
from core.live.parts import inner_part
from core.log import EventView
from core.web.language import current_language
from rules.core import text
from rules.core.figures import Gauge
from rules.dice.odds import Bar
from rules.registry import GAMES

register = template.Library()
register.simple_tag(inner_part, name="part")
register.filter(text.signed)

SMALLEST_CHANCE_SHOWN = 0.001
LARGEST_CHANCE_SHOWN = 0.999
PACK_MARK = re.compile(r" (\d{1,3}|[A-Z]{1,2})$")
CHECK_OF_A_STAT = re.compile(r"/check (?P<stat>[A-Z]+) (?P<difficulty>\d+)")
USUAL_SIDES = ("party", "foes", "others")

# These are in the units of the chart's SVG.
CHART_HEIGHT = 50
COLUMN_SPACING = 10

# These are percentages of a gauge's width.
WHOLE_GAUGE = 100
HALF_GAUGE = 50
LOW_GAUGE = 33


@register.filter
def split(words: str) -> list[str]:
    return words.split()


@register.filter
def say(value: Any) -> str:
    """Returns a value, such as a text that has translations, as words in the reader's language."""
    return text.say(value, current_language())


@register.filter
def term(key: str, system: str) -> str:
    """Returns one of a game's terms in the reader's language."""
    return say(GAMES[system].words[key])


@register.filter
def chat_line(line: str, system: str) -> str:
    """Returns a line such as `/check SOC 4` as the reader would type it. Any other line stays as it is."""
    check = CHECK_OF_A_STAT.fullmatch(line)
    if check is None or check["stat"] not in GAMES[system].words.terms:
        return line
    return f"{term('check_command', system)} {term(check['stat'], system)} {check['difficulty']}"


@register.filter
def terms(system: str, keys: str) -> list[tuple[str, str]]:
    """Returns each of the keys, which are separated by spaces, paired with the game's term for it."""
    return [(key, term(key, system)) for key in keys.split()]


@register.filter
def get(container: object, key: str) -> Any:
    """Returns a mapping's item or an object's attribute, or None if there is none."""
    if isinstance(container, Mapping):
        return container.get(key)
    return getattr(container, key, None)


@register.filter
def percent(chance: float) -> str:
    """Returns a chance as a percentage with at most one decimal. Only a certainty is shown as 0% or 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    chance = max(chance, SMALLEST_CHANCE_SHOWN)
    chance = min(chance, LARGEST_CHANCE_SHOWN)
    return f"{chance:.1%}".replace(".0%", "%")


@register.filter
def pack_mark(name: str) -> str:
    """Returns the number or the letters that tell one of a pack from the others: "12" for "Rat 12". Most have none."""
    match = PACK_MARK.search(name)
    return match[1] if match else ""


def _fill_as_html(sentence: text.Text, values: Mapping[str, Any]) -> SafeString:
    """Returns a sentence in the reader's language, with its `{placeholders}` filled and people's names in bold."""
    language = current_language()
    wording = text.say(sentence, language)
    html_values: dict[str, str] = {}
    for key, value in values.items():
        if "{" + key + "}" not in wording:
            continue
        words = escape(text.say(value, language))
        is_person = isinstance(value, dict) and "id" in value
        html_values[key] = f"<b>{words}</b>" if is_person else words
    return mark_safe(escape(wording).format_map(html_values))


@register.filter
def sentence(event: EventView, system: str) -> SafeString:
    """Returns the sentence that tells of an event in the log."""
    return _fill_as_html(GAMES[system].words.events[event.code], event.values)


@register.filter
def detail(event: EventView, system: str) -> str:
    """Returns the sentence with an event's numbers. It is empty if there are none that the reader may see."""
    wording = GAMES[system].words.details.get(event.code)
    if not wording or not event.details:
        return ""
    return _fill_as_html(wording, event.details)


class Column(TypedDict):
    """Places one bar of an odds chart. `y` is its top edge, measured from the top of the chart."""

    x: int
    y: int
    height: int
    bar: Bar


@register.filter
def columns(bars: tuple[Bar, ...]) -> list[Column]:
    """Lays out an odds chart. It is drawn with SVG attributes, since the security policy allows no inline style."""
    highest_chance = max(bar.chance for bar in bars)
    chart = []
    for index, bar in enumerate(bars):
        # Even the least likely result stays visible.
        height = max(1, round(CHART_HEIGHT * bar.chance / highest_chance))
        chart.append(Column(x=COLUMN_SPACING * index, y=CHART_HEIGHT - height, height=height, bar=bar))
    return chart


@register.filter
def spans(gauge: Gauge) -> list[dict[str, str]]:
    """Lays out a gauge's parts from left to right. A signed gauge grows from the middle, to the left if negative.

    Each part has a `kind`, which is its CSS class, and an `x` and a `width`, which are percentages of the gauge.
    """
    points_by_kind = gauge.parts or {"": gauge.value}
    full_width = HALF_GAUGE if gauge.signed else WHOLE_GAUGE
    layout = []
    x = 0.0
    for kind, points in points_by_kind.items():
        share = abs(points) / max(1, gauge.most)
        width = full_width * min(1, share)
        if gauge.signed:
            x = HALF_GAUGE - width if points < 0 else HALF_GAUGE
        if not kind and width <= LOW_GAUGE:
            kind = "low"
        layout.append({"kind": kind, "x": f"{x:.1f}", "width": f"{width:.1f}"})
        x += width
    return layout


@register.filter
def side_name(side: str) -> str:
    """Returns the name of a side in a fight. A side can be any label, and only the usual three are translated."""
    if side in USUAL_SIDES:
        return say(text.COMMON_WORDS[side])
    return side


@register.filter
def of_game(name: str, system: str) -> str:
    """Returns the full name of one of a game's templates."""
    return f"games/{system}/{name}"


register.filter(outside_line)


@register.filter
def qr_code(address: str) -> SafeString:
    """Returns the address as a QR code in SVG."""
    import segno  # It is large, and seldom needed.

    code = segno.make(address, micro=False)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", border=3))
