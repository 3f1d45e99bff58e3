"""Tags and filters that every template has. They format; none of them decides anything about a game."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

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
register.filter("split", lambda words: words.split())

CHART_HEIGHT = 50


@register.filter
def say(value: Any) -> str:
    return text.say(value, current_language())


@register.filter
def term(key: str, system: str) -> str:
    return say(GAMES[system].words[key])


@register.filter
def terms(system: str, keys: str) -> list[tuple[str, str]]:
    return [(key, term(key, system)) for key in keys.split()]


@register.filter
def get(mapping: object, key: str) -> Any:
    return mapping.get(key) if isinstance(mapping, Mapping) else getattr(mapping, key, None)


@register.filter
def percent(chance: float) -> str:
    """Rounded, but never to a certainty that it is not."""
    return f"{chance:.0%}" if chance in (0, 1) else f"{min(max(chance, 0.001), 0.999):.1%}".replace(".0%", "%")


@register.filter
def initial(name: str) -> str:
    """The first letter, and the number that tells one of a pack from the others."""
    first, _, last = name.rpartition(" ")
    return name[:1].upper() + (last if first and last.isdecimal() and len(last) < 3 else "")


def _marked_up(sentence: text.Text, values: Mapping[str, Any]) -> SafeString:
    """People's names are in bold."""
    language, parts = current_language(), {}
    wording = text.say(sentence, language)
    for key, value in values.items():
        if f"{{{key}}}" in wording:
            words = escape(text.say(value, language))
            parts[key] = f"<b>{words}</b>" if isinstance(value, dict) and "id" in value else words
    return mark_safe(escape(wording).format_map(parts))


@register.filter
def sentence(event: EventView, system: str) -> SafeString:
    return _marked_up(GAMES[system].words.events[event.code], event.values)


@register.filter
def detail(event: EventView, system: str) -> str:
    known = GAMES[system].words.details.get(event.code)
    return _marked_up(known, event.details) if known and event.details else ""


@register.filter
def columns(bars: tuple[Bar, ...]) -> list[dict[str, Any]]:
    """The geometry of an odds chart. It is drawn as SVG attributes, since the CSP allows no inline style."""
    tallest = max(bar.chance for bar in bars)
    heights = [max(1, round(CHART_HEIGHT * bar.chance / tallest)) for bar in bars]
    return [
        {"x": 10 * n, "y": CHART_HEIGHT - h, "height": h, "bar": bar}
        for n, (bar, h) in enumerate(zip(bars, heights, strict=True))
    ]


@register.filter
def spans(gauge: Gauge) -> list[dict[str, Any]]:
    """Where each part of a gauge's bar starts and how wide it is, in per cent. A signed one grows from the middle."""
    found, x = [], 0.0
    for kind, points in (gauge.parts or {"": gauge.value}).items():
        width = (50 if gauge.signed else 100) * min(1, abs(points) / max(1, gauge.most))
        x = 50 - width * (points < 0) if gauge.signed else x
        found.append({"kind": kind or "low" * (width <= 33), "x": f"{x:.1f}", "width": f"{width:.1f}"})
        x += width
    return found


@register.filter
def side_name(side: str) -> str:
    """A side is any label, but the usual three have names."""
    return say(text.COMMON_WORDS[side]) if side in ("party", "foes", "others") else side


@register.filter
def of_game(name: str, system: str) -> str:
    return f"games/{system}/{name}"


@register.filter
def outside_line(address: str) -> str:
    """Without this, LINE opens a link in a browser of its own, and the session stays there."""
    return f"{address}?openExternalBrowser=1"


@register.filter
def qr_code(address: str) -> SafeString:
    import segno  # large, and seldom needed

    return mark_safe(segno.make(address, micro=False).svg_inline(omitsize=True, light="#fff", svgclass="qr", border=3))
