"""These tags write the attributes and small elements that forms and buttons are made of."""

import json
from collections.abc import Iterable
from functools import cache, lru_cache
from html import escape
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from core.templatetags.formatting import say

register = template.Library()

CACHED_ADDRESSES = 4096
CACHED_TERMS = 256
MOST_DOTS = 10
FILLED_DOT = '<i class="on"></i>'
EMPTY_DOT = "<i></i>"


@register.simple_tag
@lru_cache(maxsize=CACHED_ADDRESSES, typed=True)
def address(route: str, /, *args: object) -> SafeString:
    """Returns a route's address, as Django's `url` tag does. It is cached, for parts that are rendered often."""
    return SafeString(escape(reverse(route, args=args)))


@register.simple_tag
def posts(route: str, /, *args: object, **values: object) -> SafeString:
    """Makes a form or a button post to a route, with these values besides its own fields.

    A keyword cannot hold a dot, so `a__b` is sent as `a.b`. A value of None is left out.
    """
    fields = {}
    for name, value in values.items():
        if value is not None:
            fields[name.replace("__", ".")] = str(value)
    attributes = f'hx-post="{address(route, *args)}"'
    if fields:
        attributes += f' hx-vals="{escape(json.dumps(fields))}"'
    return SafeString(attributes)


@register.simple_tag
@lru_cache(maxsize=CACHED_ADDRESSES, typed=True)
def opens(route: str, /, *args: object, **query: Any) -> SafeString:
    """Makes a button open the dialog at a route. Empty values are left out of the query."""
    filled_query = {name: value for name, value in query.items() if value}
    dialog_address = reverse(route, args=args, query=filled_query)
    attributes = 'type="button" hx-get="{}" hx-target="#dialog-body" hx-swap="innerHTML" aria-haspopup="dialog"'
    return format_html(attributes, dialog_address)


@register.simple_tag
@lru_cache(maxsize=CACHED_ADDRESSES, typed=True)
def previews(route: str, key: str) -> SafeString:
    """Makes an element inside a form show that form's odds, and fetch them again whenever the form changes."""
    trigger = "refresh, change from:closest form, input delay:300ms from:closest form"
    attributes = (
        'data-preview hx-post="{}" hx-trigger="{}" hx-target="this" hx-swap="innerHTML" hx-sync="this:queue last"'
    )
    return format_html(attributes, address(route, key), trigger)


@register.simple_tag
def hidden(**fields: object) -> SafeString:
    """Returns a hidden input for each keyword."""
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """Returns one of the symbols in `icons.svg`."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag
def explained(term_id: str, name: object) -> SafeString:
    """Returns a game term as a button that opens its explanation.

    Inside an element with `data-character`, the explanation also has the working for that character.
    """
    return _term_button(term_id, say(name))


@lru_cache(maxsize=CACHED_TERMS)
def _term_button(term_id: str, name: str) -> SafeString:
    return format_html('<button type="button" class="term" data-term="{}">{}</button>', term_id, name)


@register.simple_tag
def dots(filled: int, most: int) -> SafeString:
    """Returns a small score as a row of dots, some of them filled. One that has outgrown the dots is a number."""
    if not 0 <= filled <= most <= MOST_DOTS:
        return format_html('<b class="dots">{}</b>', filled)
    filled_dots = SafeString(FILLED_DOT * filled)
    empty_dots = SafeString(EMPTY_DOT * (most - filled))
    return format_html('<span class="dots" role="img" aria-label="{}">{}{}</span>', filled, filled_dots, empty_dots)


@register.simple_tag
def field(name: str, label: str, value: object = "", placeholder: str = "") -> SafeString:
    """Returns a text input with its label."""
    if value is None:
        value = ""
    markup = '<label>{} <input name="{}" value="{}" placeholder="{}" autocomplete="off"></label>'
    return format_html(markup, label, name, value, placeholder)


@register.simple_tag
def choice(
    name: str, label: str, options: Iterable[Any], chosen: object = None, blank: str | None = None
) -> SafeString:
    """Returns a drop-down list with its label. `blank` is the text of a first option whose value is empty.

    An option is a pair of a value and a text, or anything with an `id` and a `name`.
    """
    pairs: list[tuple[object, object]] = []
    if blank:
        pairs.append(("", blank))
    for option in options:
        if isinstance(option, tuple):
            pairs.append(option)
        else:
            pairs.append((option.id, option.name))

    rows = []
    for value, text in pairs:
        selected = " selected" if str(value) == str(chosen) else ""
        # The pairs may be a mapping's items, whose second halves are things with names.
        text = getattr(text, "name", text)
        rows.append((value, selected, say(text)))
    option_tags = format_html_join("", '<option value="{}"{}>{}</option>', rows)
    return format_html('<label>{} <select name="{}">{}</select></label>', label, name, option_tags)


@register.simple_tag
def toggle(name: str, label: str, on: object = False) -> SafeString:
    """Returns a checkbox with its label. An unticked box sends nothing, so a hidden field before it says false."""
    markup = (
        '<input type="hidden" name="{name}" value="false">'
        '<label class="check"><input type="checkbox" name="{name}" value="true"{checked}>{label}</label>'
    )
    checked = " checked" if on else ""
    return format_html(markup, name=name, label=label, checked=checked)
