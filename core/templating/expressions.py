"""Writes a template's expressions, such as `row.name|say` and `gm and not row.out`, as Python source.

Each function takes `scope`, which is the name of the dictionary that holds the variables at that place in the source.
"""

import operator
from collections.abc import Mapping
from typing import Any

from django.template import Context
from django.template.base import FilterExpression, Variable
from django.template.defaulttags import TemplateLiteral
from django.utils.functional import Promise

from core.templating import runtime
from core.templating.source import Source

KEYWORDS = ("True", "False", "None")
SAME_IN_PYTHON = ("and", "or", "==", "!=", "is", "is not")
"""These operators never fail, so they are written as they are."""
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, container: item in container,
    "not in": lambda item, container: item not in container,
}


def _step(source: Source, owner: str, name: str, if_missing: object) -> str:
    """Returns the source for one step of a path. Most steps are plain attributes, and those take no further call."""
    # A missing attribute gives `look_up` itself. That is callable, as every attribute of a dictionary is.
    look_up = source.name_for(runtime.look_up)
    attribute = f"found := getattr(owner := {owner}, {name!r}, {look_up})"
    return f"({look_up}(owner, {name!r}, {if_missing!r}) if callable({attribute}) else found)"


def _path(source: Source, scope: str, names: tuple[str, ...], if_missing: object) -> str:
    """Returns the source for a dotted path such as `row.name`."""
    *earlier_names, last_name = names
    if earlier_names:
        # Nothing can be looked up in None, so it will do for a step that is missing.
        owner = _path(source, scope, tuple(earlier_names), if_missing=None)
        return _step(source, owner, last_name, if_missing)
    if last_name in KEYWORDS:
        return last_name
    return f"{scope}.get({last_name!r}, {if_missing!r})"


def _literal(source: Source, literal: object) -> str:
    """Returns the source for a number or a quoted text. One such as `_("Main")` is translated now, and only once."""
    if isinstance(literal, Promise):
        literal = str(literal)
    return source.name_for(literal)


def _operand(source: Source, scope: str, operand: object, if_missing: object) -> str:
    """Returns the source for a path, a number or a quoted text."""
    if not isinstance(operand, Variable):
        return _literal(source, operand)
    if operand.lookups is None:
        return _literal(source, operand.resolve(Context()))
    return _path(source, scope, operand.lookups, if_missing)


def value(source: Source, scope: str, expression: FilterExpression, if_missing: object = "") -> str:
    """Returns the source for a value with its filters. A missing one is empty when printed, and None when tested."""
    code = _operand(source, scope, expression.var, if_missing)
    for function, arguments in expression.filters:
        argument_codes = [_operand(source, scope, argument, if_missing) for _is_variable, argument in arguments]
        code = source.call(runtime.heeding_flags(function), code, *argument_codes)
    return code


def dictionary(source: Source, scope: str, keywords: Mapping[str, Any]) -> str:
    """Returns the source for a dictionary of a tag's `name=value` pairs."""
    pairs = [f"{name!r}: {value(source, scope, expression)}" for name, expression in keywords.items()]
    return "{" + ", ".join(pairs) + "}"


def condition(source: Source, scope: str, tree: Any) -> str:
    """Returns the source for the condition of an `if` tag, which Django has parsed into a tree of operators."""
    if isinstance(tree, TemplateLiteral):
        return value(source, scope, tree.value, if_missing=None)  # type: ignore[arg-type]

    left = condition(source, scope, tree.first)
    if tree.id == "not":
        return f"(not {left})"
    right = condition(source, scope, tree.second)
    if tree.id in SAME_IN_PYTHON:
        return f"({left} {tree.id} {right})"
    return source.call(runtime.compare, source.name_for(COMPARISONS[tree.id]), left, right)
