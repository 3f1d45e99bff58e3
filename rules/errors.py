"""Refusals are a code and values, so that each reader gets them in their own language."""

from typing import Any


class RuleError(Exception):
    """Against the rules, or no longer possible."""

    def __init__(self, code: str, /, *, field: str | None = None, **values: Any) -> None:
        super().__init__(code)
        self.code = code
        self.field = field
        self.values = values


class InvalidError(RuleError):
    """Malformed or out of range."""


class ForbiddenError(RuleError):
    """Not the sender's to do."""


class MissingError(RuleError):
    """Not there, or not the sender's to see: the two must look alike."""

    def __init__(self) -> None:
        super().__init__("not_found")


class TooLargeError(RuleError):
    """An upload past a stated limit."""


class TimedOutError(RuleError):
    """The sender fell silent in the middle of a request."""


class BusyError(RuleError):
    """Too much at once, or too often. The same request may work in a moment."""


class UnavailableError(RuleError):
    """The database or the disk cannot be reached or written."""
