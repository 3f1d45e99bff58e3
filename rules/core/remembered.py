"""Remembers what is derived from a frozen state, since every viewer of a page asks for the same values."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from rules.core.base import Frozen

State = TypeVar("State", bound=Frozen)
Rules = TypeVar("Rules", bound=Frozen)
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def remembered(
    derive: Callable[Concatenate[State, Arguments], Value],
) -> Callable[Concatenate[State, Arguments], Value]:
    """Makes a function run once for each state and each set of further arguments.

    The result is kept on the state, which never changes, and goes when the state does. The function must read nothing
    but its arguments, and its callers must not change what it returns.
    """

    @wraps(derive)
    def recall(state: Any, /, *arguments: Hashable) -> Any:
        results = getattr(state, "_remembered", None)
        if results is None:
            results = {}
            object.__setattr__(state, "_remembered", results)
        key = (derive, arguments)
        if key not in results:
            results[key] = derive(state, *arguments)  # type: ignore[call-arg, arg-type]
        return results[key]

    return recall  # type: ignore[return-value]


def remembered_by_ruleset(
    derive: Callable[Concatenate[State, Rules, Arguments], Value],
) -> Callable[Concatenate[State, Rules, Arguments], Value]:
    """Does what `remembered` does, for a function whose second argument is a ruleset.

    The ruleset's fingerprint stands for it, so that a state does not keep old rules in memory.
    """

    @wraps(derive)
    def recall(state: Any, ruleset: Any, /, *arguments: Hashable) -> Any:
        results = getattr(state, "_remembered", None)
        if results is None:
            results = {}
            object.__setattr__(state, "_remembered", results)
        key = (derive, ruleset.fingerprint, arguments)
        if key not in results:
            results[key] = derive(state, ruleset, *arguments)  # type: ignore[call-arg, arg-type]
        return results[key]

    return recall  # type: ignore[return-value]
