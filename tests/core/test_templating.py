"""A compiled template gives the same text as Django does."""

from collections import Counter
from datetime import UTC, datetime
from types import MappingProxyType
from typing import NamedTuple

import pytest
from django.template import Context, Template
from django.utils import translation
from django.utils.safestring import SafeString

from core.templating import compiler
from rules.core.base import View


class Row(View):
    name: str
    hp: int | None = None
    tags: tuple[str, ...] = ()

    @property
    def broken(self):
        raise AttributeError("a fault in a property")


class Cell(NamedTuple):
    x: int
    y: int


VARIABLES = {
    "row": Row(name="<阿明> & 'co'", hp=0, tags=("a", "<b>")),
    "rows": [Row(name="one", hp=1), Row(name="two", hp=20_000), Row(name="three")],
    "prices": {"rope": 3, "items": "a key, and not the method", "7": "text", 8: "number"},
    "sizes": {"small": 1.5, "large": 2e-7},
    "frozen": MappingProxyType({"a": 1, "keys": "an item"}),
    "counts": Counter(),
    "cells": [Cell(1, 2), Cell(3, 4)],
    "safe": SafeString("<i>safe</i>"),
    "nothing": None,
    "at": datetime(2030, 1, 2, 3, 4, tzinfo=UTC),
    "system": "alpha",
}
SOURCES = [
    "{{ row.name }} {{ row.hp }} {{ row.tags.1 }} {{ row.tags.9 }} {{ rows.2.hp }} {{ safe }} {{ nothing }} {{ True }}",
    "[{{ missing }}] [{{ missing.deeper }}] [{{ nothing.deeper }}] [{{ row.missing }}] [{{ missing|default:'<' }}]",
    "{{ prices.rope }} {{ prices.items }} {{ prices.7 }} {{ prices.8 }} {{ frozen.a }} {{ counts.none }}",
    "{{ cells.0.x }} {{ cells.1.1 }} {{ sizes.small }} {{ sizes.large }} {{ at }} {{ at|date:'H:i' }} {{ 3 }}",
    "{{ row.name|upper }} {{ safe|lower }} {{ row.tags|join:'<br>' }} {{ row.name|linebreaksbr }} {{ row.hp|add:-2 }}",
    "{% if row.hp %}a{% elif row.hp == 0 %}b{% else %}c{% endif %}{% if missing is None %}d{% endif %}",
    "{% if not nothing and row or missing %}a{% endif %}{% if nothing > 1 %}b{% else %}c{% endif %}",
    "{% if 'a' in row.tags %}a{% endif %}{% if 'a' in nothing %}b{% endif %}{% if 'a' not in missing %}c{% endif %}",
    "{% for row in rows %}{{ forloop.counter }}{{ forloop.last }}{{ row.hp }},{% endfor %}{{ row.name }}",
    "{% for x, y in cells reversed %}{{ x }}{% endfor %}",
    "{% for cell in cells %}{% for tag in row.tags %}{{ forloop.parentloop.first }}{% endfor %}{% endfor %}",
    "{% for key, size in sizes.items %}{{ key }}{% endfor %}{% for one in missing %}a{% empty %}b{% endfor %}",
    "{% for row in rows %}{% cycle 'odd' 'even' %}{% ifchanged row.tags %}!{% endifchanged %}{% endfor %}",
    "{% partialdef new %}{% ifchanged row.tags %}!{% endifchanged %}{% endpartialdef %}"
    "{% for row in rows %}{% partial new %}{% endfor %} {{ frozen.keys }}",
    "{% with row=rows.0 other=row %}{{ row.name }} {{ other.name }}{% endwith %} {{ row.name }} [{{ other }}]",
    "a {% spaceless %} <p> <b>{{ row.hp }}</b> </p> {% endspaceless %} b",
    "{% translate 'Undo' %} {% translate 'Redo' as redo %}{{ redo }} {% widthratio 1 4 100 %} {# a comment #}",
    "{% blocktranslate with name=row.name %}{{ name }}'s turn{% endblocktranslate %}",
    "{% blocktranslate %}100% of {{ safe }}{{ missing }}{% endblocktranslate %}",
    "{% partialdef name inline %}{{ row.name }}{% endpartialdef %}{% for row in rows %}{% partial name %}{% endfor %}",
    "{% include 'combat/roster.html#heading' with gm=False %}{% include 'panel.html#awaited'|of_game:system %}",
    "{% hidden name=row.name %}{% icon 'die' %}{% autoescape off %}{{ row.name }}{% endautoescape %}",
    "'''\\ \"\"\" {0} %s {% verbatim %}{{ row }}{% endverbatim %}",
]


@pytest.mark.parametrize("language", ["en", "zh-hant"])
@pytest.mark.parametrize("source", SOURCES)
def test_each_piece_of_the_template_language_means_what_it_does_in_django(source, language):
    template = Template(source)
    with translation.override(language):
        expected = template.render(Context(dict(VARIABLES)))
        assert compiler.compiled(template, language)(dict(VARIABLES)) == expected


def test_a_fault_in_a_property_is_not_taken_for_a_missing_value():
    render = compiler.compiled(Template("{{ row.broken }}"), "en")
    with pytest.raises(AttributeError):
        render(dict(VARIABLES))
