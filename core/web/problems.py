"""Turns a refusal into a status and a sentence in the reader's language, for pages and the API alike."""

import logging

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from pydantic import Field, ValidationError

from core.web.language import current_language
from rules.core.base import View
from rules.core.text import fill
from rules.errors import (
    BusyError,
    ForbiddenError,
    InvalidError,
    MissingError,
    RuleError,
    TimedOutError,
    TooLargeError,
    UnavailableError,
)
from rules.registry import ERRORS

STATUSES = {
    InvalidError: 400,
    ForbiddenError: 403,
    MissingError: 404,
    TimedOutError: 408,
    TooLargeError: 413,
    BusyError: 429,
    UnavailableError: 503,
    RuleError: 409,
}
PYDANTIC_FAMILIES = {
    "int": "not_a_number",
    "finite": "not_a_number",
    "bool": "not_true_or_false",
    "string": "not_text",
    "tuple": "not_a_list",
    "dict": "not_an_object",
    "model": "not_an_object",
}

logger = logging.getLogger(__name__)


class Problem(View):
    code: str
    detail: str
    field: str | None = Field(None, description="The dotted path of the field at fault.")
    forceable: bool = Field(False, description="The GM can pass this limit by sending `force`.")


def field_at_fault(error: ValidationError) -> str:
    path = map(str, error.errors(include_url=False, include_input=False)[0]["loc"])
    # A union adds the name of the alternative that it tried, such as `literal['luck']`, which is no field.
    return ".".join(part for part in path if "[" not in part and part != "constrained-str")[:200]


def _from_pydantic(error: ValidationError) -> RuleError:
    first = error.errors(include_url=False, include_input=False)[0]
    kind = first["type"]
    if kind == "too_long" and first["ctx"]["field_type"] == "Value":
        # A text whose type has a further limit is reported as if it were a list.
        kind = "string_too_long"
    code = kind if kind in ERRORS else PYDANTIC_FAMILIES.get(kind.partition("_")[0], "invalid")
    return InvalidError(code, field=field_at_fault(error) or None, **first.get("ctx", {}))


def as_refusal(error: Exception) -> RuleError | None:
    if isinstance(error, ValidationError):
        return _from_pydantic(error)
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database failed: %s", error)
        return UnavailableError("storage_failed")
    if isinstance(error, OSError):
        logger.error("A temporary file failed: %s", error)
        return UnavailableError("disk_failed")
    if isinstance(error, RequestDataTooBig):
        return TooLargeError("too_large", most="1 MB")
    return error if isinstance(error, RuleError) else None


def status_of(error: RuleError) -> int:
    return STATUSES[type(error)]


def problem(error: RuleError, name_field: bool = False) -> Problem:
    """A page shows the sentence beside the field; an API caller has only the sentence, so it names the field."""
    detail = fill(ERRORS[error.code], error.values, current_language())
    return Problem(
        code=error.code,
        detail=f"{error.field}: {detail}" if name_field and error.field else detail,
        field=error.field,
        forceable=error.values.get("forceable", False),
    )
