"""The base model, and the bounded numbers and texts that all state and commands are made of."""

import re
import unicodedata
from hashlib import blake2b
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints
from pydantic_core import PydanticCustomError

MILLION = 1_000_000
LONGEST_PROSE = 50_000
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    # In a slot, so that it is neither compared nor carried over to a changed copy.
    __slots__ = ("_fingerprint", "_remembered")

    @property
    def fingerprint(self) -> bytes:
        """Stands for all of its content, in the key of whatever is drawn from it."""
        found: bytes | None = getattr(self, "_fingerprint", None)
        if found is None:
            found = blake2b(self.__pydantic_serializer__.to_json(self), digest_size=16).digest()
            object.__setattr__(self, "_fingerprint", found)
        return found

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The rules are trusted, so nothing is validated again."""
        for name in changes.keys() - self.__pydantic_fields__.keys():
            raise TypeError(f"{type(self).__name__} has no field {name!r}")
        return self.model_copy(update=changes)


class View(BaseModel):
    """What one viewer is shown. Always built field by field, never by blanking parts of a state."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    if not TYPE_CHECKING:
        # A template tries `view[name]` before `view.name`, and failing at that was an eighth of its time.
        __getitem__ = object.__getattribute__


def half_width(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip()


def _typed_number(value: object) -> object:
    if isinstance(value, bool):
        raise PydanticCustomError("int_type", "not a whole number")
    return half_width(value) if isinstance(value, str) else value


def printable(text: str) -> str:
    if CONTROL_CHARACTERS.search(text):
        raise PydanticCustomError("control_character", "control character")
    return text.replace("\r\n", "\n")


def _one_line(text: str) -> str:
    return re.sub(r"[\t\r\n\x85\u2028\u2029]+", " ", printable(text))


Typed = BeforeValidator(_typed_number)
"""Takes numbers as an input method types them: full-width, or with a true minus sign."""

Score = Annotated[int, Field(ge=-99, le=999), Typed]
Level = Annotated[int, Field(ge=0, le=999), Typed]
Count = Annotated[int, Field(ge=1, le=999), Typed]
Amount = Annotated[int, Field(ge=0, le=MILLION), Typed]
Change = Annotated[int, Field(ge=-MILLION, le=MILLION), Typed]

Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80), AfterValidator(_one_line)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500), AfterValidator(_one_line)]
Message = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), AfterValidator(printable)
]
Prose = Annotated[str, StringConstraints(max_length=LONGEST_PROSE), AfterValidator(printable)]


def divide(dividend: int, divisor: int) -> int:
    """Division that drops the fraction toward zero, as the games do; `//` would round -2 / 3 down to -1."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def merged(document: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    """A JSON merge patch (RFC 7396): objects merge key by key, null removes, anything else replaces."""
    result = dict(document)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            old = result.get(key)
            result[key] = merged(old if isinstance(old, dict) else {}, value)
        else:
            result[key] = value
    return result


def difference(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """The merge patch that makes one document of another."""
    patch: dict[str, Any] = dict.fromkeys(before.keys() - after.keys())
    for key, value in after.items():
        if key not in before or before[key] != value:
            nested = isinstance(value, dict) and isinstance(before.get(key), dict)
            patch[key] = difference(before[key], value) if nested else value
    return patch
