"""The base models, and the bounded numbers and texts that all states and commands are made of."""

import re
import unicodedata
from hashlib import blake2b
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints
from pydantic_core import PydanticCustomError, to_json

MILLION = 1_000_000
LOWEST_SCORE = -99
HIGHEST_SCORE = 999
LONGEST_LABEL = 80
LONGEST_PROSE = 50_000

# Tabs and line breaks are allowed, so they are not among these.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")


class Frozen(BaseModel):
    """The base of every state and command. It cannot be changed, and it refuses fields that it does not know."""

    # `defer_build` builds a model's validator when it is first used, so that the program starts sooner.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    # The fingerprint is cached in a slot, so that it is neither compared nor carried over to a changed copy.
    __slots__ = ("_fingerprint", "_remembered")

    @property
    def fingerprint(self) -> bytes:
        """A hash of all of the model's content. It stands for the model in cache keys, and is computed only once."""
        fingerprint: bytes | None = getattr(self, "_fingerprint", None)
        if fingerprint is None:
            content = self.__pydantic_serializer__.to_json(self)
            fingerprint = blake2b(content, digest_size=16).digest()
            # A frozen model refuses an ordinary assignment.
            object.__setattr__(self, "_fingerprint", fingerprint)
        return fingerprint

    def but(self, **changes: Any) -> Self:
        """Returns a copy with some fields changed, as in `item.but(count=2)`.

        The new values come from the rules and are trusted, so they are not validated.
        Raises `TypeError` if the model has no field of that name.
        """
        unknown_fields = changes.keys() - self.__pydantic_fields__.keys()
        if unknown_fields:
            raise TypeError(f"{type(self).__name__} has no field {unknown_fields.pop()!r}")
        return self.model_copy(update=changes)


class View(BaseModel):
    """The base of everything that is shown to one viewer, on a page or through the API.

    A view is always built field by field, and never by blanking parts of a state. So a new secret cannot leak into it.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    __slots__ = ("_fingerprint",)

    @property
    def fingerprint(self) -> bytes:
        """A hash of all of the view's content. It stands for the view in cache keys, and is computed only once."""
        fingerprint: bytes | None = getattr(self, "_fingerprint", None)
        if fingerprint is None:
            # An inner view that many share is read only once, since its own fingerprint stands for it.
            fields = [getattr(value, "fingerprint", value) for value in self.__dict__.values()]
            # Without `serialize_as_any`, the fields that a subclass adds to a listed view would be left out.
            content = to_json(fields, serialize_as_any=True, bytes_mode="hex")
            # Two kinds of view can have equal fields and different properties.
            kind = type(self).__qualname__.encode()
            fingerprint = blake2b(kind + content, digest_size=16).digest()
            object.__setattr__(self, "_fingerprint", fingerprint)
        return fingerprint


class Lenient(BaseModel):
    """The base of a query string, or of another program's file. It ignores the fields that it does not know."""

    model_config = ConfigDict(defer_build=True)


def half_width(text: str) -> str:
    """Returns the text stripped, with the full-width letters, digits and signs of a Chinese input method as ASCII."""
    normalized = unicodedata.normalize("NFKC", text)
    # NFKC leaves the true minus sign as it is.
    return normalized.replace("−", "-").strip()


def _clean_typed_number(value: object) -> object:
    """Prepares a value for pydantic to read as a number."""
    if isinstance(value, bool):
        # Pydantic would take true for 1.
        raise PydanticCustomError("int_type", "not a whole number")
    if isinstance(value, str):
        return half_width(value)
    return value


def printable(text: str) -> str:
    """Returns the text with Unix line endings. Raises a validation error if it has a control character."""
    if CONTROL_CHARACTERS.search(text):
        raise PydanticCustomError("control_character", "control character")
    return text.replace("\r\n", "\n")


def _one_line(text: str) -> str:
    """Returns printable text in which each run of tabs and line breaks has become one space."""
    if text.isprintable():
        return text
    return re.sub(r"[\t\r\n\x85\u2028\u2029]+", " ", printable(text))


Typed = BeforeValidator(_clean_typed_number)
"""Lets a field take a number as an input method types it: in full-width digits, or with a true minus sign."""

Score = Annotated[int, Field(ge=LOWEST_SCORE, le=HIGHEST_SCORE), Typed]
"""A small number that may be negative, such as a modifier."""
Level = Annotated[int, Field(ge=0, le=999), Typed]
"""A small number from 0 up."""
Count = Annotated[int, Field(ge=1, le=999), Typed]
"""A small number from 1 up."""
Amount = Annotated[int, Field(ge=0, le=MILLION), Typed]
"""A large number from 0 up, such as a sum of money."""
Change = Annotated[int, Field(ge=-MILLION, le=MILLION), Typed]
"""A large number that may be negative."""

Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
"""An id, or the key of an entry in a ruleset."""
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_LABEL), AfterValidator(_one_line)
]
"""A short name that is not empty."""
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500), AfterValidator(_one_line)]
"""One line of text, which may be empty."""
Message = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), AfterValidator(printable)
]
"""A chat message. It may have several lines, and is not empty."""
Prose = Annotated[str, StringConstraints(max_length=LONGEST_PROSE), AfterValidator(printable)]
"""A long text, such as a page of notes."""


def divide(dividend: int, divisor: int) -> int:
    """Divides and rounds toward zero, as the games do. Python's `//` would round -2 / 3 down to -1."""
    quotient = abs(dividend) // abs(divisor)
    same_sign = (dividend < 0) == (divisor < 0)
    return quotient if same_sign else -quotient


def merged(document: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    """Returns the document with a JSON merge patch (RFC 7396) applied.

    Objects are merged key by key, None removes a key, and any other value replaces the old one.
    """
    result = dict(document)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            old_value = result.get(key)
            if not isinstance(old_value, dict):
                old_value = {}
            result[key] = merged(old_value, value)
        else:
            result[key] = value
    return result


def difference(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """Returns the JSON merge patch that turns `before` into `after`."""
    removed_keys = before.keys() - after.keys()
    patch: dict[str, Any] = dict.fromkeys(removed_keys, None)
    for key, value in after.items():
        if key in before and before[key] == value:
            continue
        if isinstance(value, dict) and isinstance(before.get(key), dict):
            patch[key] = difference(before[key], value)
        else:
            patch[key] = value
    return patch
