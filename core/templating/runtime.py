"""The functions that compiled templates call. Each does what Django's template language does."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from html import escape
from types import MappingProxyType
from typing import Any

from django.template import Context, Node, Template
from django.template.base import render_value_in_context
from django.utils.safestring import SafeData, SafeString, mark_safe
from django.utils.timezone import template_localtime  # type: ignore[attr-defined]

Variables = dict[str, Any]
"""These are the variables that one tag of a template can see, by name."""

MISSING = object()
DICTIONARIES = (dict, MappingProxyType)

EMPTY_CONTEXT = Context()


def look_up(value: Any, name: str, if_missing: object) -> Any:
    """Returns what `value.name` means in a template: a dictionary's item, an attribute, or a method's result."""
    if issubclass(type(value), DICTIONARIES) and name in value:
        return value[name]
    found = getattr(value, name, MISSING)
    if found is MISSING:
        return _look_up_item(value, name, if_missing)
    if callable(found):
        return found()
    return found


def _look_up_item(value: Any, name: str, if_missing: object) -> Any:
    """Returns an item by its key or its number, for a value that has no attribute of that name."""
    if hasattr(type(value), name):
        # A property has failed. That is a fault and not a missing value, so its error is raised again.
        return getattr(value, name)
    keys: list[str | int] = [name]
    if name.isdecimal():
        keys.append(int(name))
    for key in keys:
        try:
            return value[key]
        except (LookupError, TypeError, AttributeError):
            continue
    return if_missing


def as_html(value: object) -> str:
    """Returns a value as it is printed. It is escaped unless it is marked as safe."""
    if type(value) is str:
        return escape(value)
    # Our languages write whole numbers alike, and looking that up for each number is slow.
    if type(value) is SafeString or type(value) is int:
        return str(value)
    return render_value_in_context(value, EMPTY_CONTEXT)


def compare(comparison: Callable[[Any, Any], object], left: object, right: object) -> object:
    """Returns the result of a comparison, or False for values that cannot be compared, such as None and a number."""
    try:
        return comparison(left, right)
    except TypeError:
        return False


def heeding_flags(function: Any) -> Callable[..., Any]:
    """Returns a filter as a plain function, which does what the flags that it was registered with ask for."""
    keeps_safety = getattr(function, "is_safe", False)
    expects_local_time = getattr(function, "expects_localtime", False)
    options = {"autoescape": True} if getattr(function, "needs_autoescape", False) else {}

    def apply(value: object, *arguments: object) -> Any:
        if expects_local_time:
            value = template_localtime(value)
        result = function(value, *arguments, **options)
        if keeps_safety and isinstance(value, SafeData):
            return mark_safe(result)
        return result

    has_flags = keeps_safety or expects_local_time or options
    return apply if has_flags else function


def rounds_of_loop(variables: Variables, names: list[str], items: list[Any]) -> Iterator[Variables]:
    """Yields the variables for each round of a `for` tag. The names get the item, or its parts if there are several."""
    inner_variables = dict(variables)
    # All rounds share one dictionary, because the `ifchanged` tag keeps its memory there.
    loop = {"parentloop": variables.get("forloop", {})}
    inner_variables["forloop"] = loop
    count = len(items)
    for index, item in enumerate(items):
        loop["counter0"] = index
        loop["counter"] = index + 1
        loop["revcounter"] = count - index
        loop["revcounter0"] = count - index - 1
        loop["first"] = index == 0
        loop["last"] = index == count - 1
        if len(names) == 1:
            inner_variables[names[0]] = item
        else:
            inner_variables.update(zip(names, item, strict=True))
        yield inner_variables


def items_of(sequence: Iterable[Any] | None, is_reversed: bool) -> list[Any]:
    """Returns what a `for` tag goes through. A missing sequence is an empty one."""
    items = list(sequence or ())
    if is_reversed:
        items.reverse()
    return items


@cache
def _empty_template() -> Template:
    return Template("")


def render_by_django(node: Node, variables: Variables) -> str:
    """Has Django render one tag. If the tag sets a variable, the tags after it get that variable too."""
    context = Context(variables)
    # Tags find the engine through their context's template.
    context.template = _empty_template()
    return node.render(context)
