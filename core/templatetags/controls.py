"""The attributes and small elements that controls are made of."""

import json
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from core.templatetags.formatting import say

register = template.Library()


@register.simple_tag
@lru_cache(maxsize=4096)
def address(route: str, /, *args: Any) -> SafeString:
    """As `url`, for parts that are drawn often."""
    return escape(reverse(route, args=args))


@register.simple_tag
def posts(route: str, /, *args: Any, **values: Any) -> SafeString:
    """Makes a form or a button post to a route, with these values besides its own fields. `a__b` is `a.b`."""
    fields = {name.replace("__", "."): str(value) for name, value in values.items() if value is not None}
    extra = f' hx-vals="{escape(json.dumps(fields))}"' if fields else ""
    return SafeString(f'hx-post="{address(route, *args)}"{extra}')


@register.simple_tag
@lru_cache(maxsize=4096)
def opens(route: str, /, *args: Any, **query: Any) -> SafeString:
    """Makes a button fetch a dialog."""
    source = reverse(route, args=args, query={name: value for name, value in query.items() if value})
    return format_html(
        'type="button" hx-get="{}" hx-target="#dialog-body" hx-swap="innerHTML" aria-haspopup="dialog"', source
    )


@register.simple_tag
def previews(route: str, key: str) -> SafeString:
    """Makes an element inside a form show that form's odds, and keep them current."""
    trigger = "refresh, change from:closest form, input delay:300ms from:closest form"
    attributes = (
        'data-preview hx-post="{}" hx-trigger="{}" hx-target="this" hx-swap="innerHTML" hx-sync="this:queue last"'
    )
    return format_html(attributes, address(route, key), trigger)


@register.simple_tag
def hidden(**fields: Any) -> SafeString:
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag
def field(name: str, label: str, value: Any = "", placeholder: str = "") -> SafeString:
    markup = '<label>{} <input name="{}" value="{}" placeholder="{}" autocomplete="off"></label>'
    return format_html(markup, label, name, "" if value is None else value, placeholder)


@register.simple_tag
def choice(name: str, label: str, options: Iterable[Any], chosen: Any = None, blank: str | None = None) -> SafeString:
    """An option is a pair of value and label, or anything with an `id` and a `name`."""
    pairs = [each if isinstance(each, tuple) else (each.id, each.name) for each in options]
    rows = (
        (key, " selected" * (str(key) == str(chosen)), say(getattr(text, "name", text)))
        for key, text in [("", blank)] * bool(blank) + pairs
    )
    listed = format_html_join("", '<option value="{}"{}>{}</option>', rows)
    return format_html('<label>{} <select name="{}">{}</select></label>', label, name, listed)


@register.simple_tag
def toggle(name: str, label: str, on: Any = False) -> SafeString:
    """An unticked box sends nothing, so a hidden field before it says false."""
    box = '<input type="checkbox" name="{0}" value="true"{2}>'
    markup = '<input type="hidden" name="{0}" value="false"><label class="check">' + box + "{1}</label>"
    return format_html(markup, name, label, " checked" * bool(on))
