"""The errors with which a request is refused.

An error holds a code and some values instead of a message, so that each reader gets it in their own language.
The sentence for a code is under `errors` in a `words.toml` file.
"""

from typing import Any


class RuleError(Exception):
    """The request is against the rules, or is no longer possible. Every other refusal is a subclass of this one.

    `code` chooses the sentence, and `values` are filled into it. `field` names the input that is at fault, if any.
    """

    def __init__(self, code: str, /, *, field: str | None = None, **values: Any) -> None:
        super().__init__(code)
        self.code = code
        self.field = field
        self.values = values


class InvalidError(RuleError):
    """The input is malformed or out of range."""


class ForbiddenError(RuleError):
    """The sender is not allowed to do this."""


class MissingError(RuleError):
    """The thing does not exist, or the sender may not see it.

    The error has no details, because the two cases must look alike. Otherwise a player could probe for secrets.
    """

    def __init__(self) -> None:
        super().__init__("not_found")


class TooLargeError(RuleError):
    """An upload is larger than a stated limit."""


class TimedOutError(RuleError):
    """The sender stopped sending in the middle of a request."""


class BusyError(RuleError):
    """There are too many requests at once, or they come too often. The same request may work in a moment."""


class UnavailableError(RuleError):
    """The database or the disk cannot be reached or written."""
