"""Turns an error into a status and a sentence in the reader's language, for pages and the API alike."""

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
CODES_BY_PYDANTIC_FAMILY = {
    "int": "not_a_number",
    "finite": "not_a_number",
    "bool": "not_true_or_false",
    "string": "not_text",
    "tuple": "not_a_list",
    "dict": "not_an_object",
    "model": "not_an_object",
}
"""A family is the first word of pydantic's name for an error, such as `int` in `int_parsing`."""
LONGEST_FIELD_PATH = 200

logger = logging.getLogger(__name__)


class Problem(View):
    """Says why a request was refused."""

    code: str
    detail: str
    field: str | None = Field(None, description="This is the dotted path of the field at fault.")
    forceable: bool = Field(False, description="The GM can pass this limit by sending `force`.")


def field_at_fault(error: ValidationError) -> str:
    """Returns the dotted path of the first invalid field. It is empty if the fault is in the object as a whole."""
    first_error = error.errors(include_url=False, include_input=False)[0]
    names = []
    for step in first_error["loc"]:
        name = str(step)
        # A union adds the name of the alternative that it tried, such as `literal['luck']`, which is no field.
        is_alternative = "[" in name or name == "constrained-str"
        if not is_alternative:
            names.append(name)
    return ".".join(names)[:LONGEST_FIELD_PATH]


def _from_pydantic(error: ValidationError) -> InvalidError:
    """Returns the first of pydantic's errors as one of ours, which has a sentence in each language."""
    first_error = error.errors(include_url=False, include_input=False)[0]
    values = first_error.get("ctx", {})
    code = first_error["type"]
    if code == "too_long" and values["field_type"] == "Value":
        # A text whose type has a further limit is reported as if it were a list.
        code = "string_too_long"
    if code not in ERRORS:
        family = code.partition("_")[0]
        code = CODES_BY_PYDANTIC_FAMILY.get(family, "invalid")
    return InvalidError(code, field=field_at_fault(error) or None, **values)


def as_refusal(error: Exception) -> RuleError | None:
    """Returns the error as a RuleError that the sender can be shown. Returns None if it is a fault in our code."""
    if isinstance(error, RuleError):
        return error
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
    return None


def status_of(error: RuleError) -> int:
    return STATUSES[type(error)]


def problem(error: RuleError, name_field: bool = False) -> Problem:
    """Returns the error with its sentence in the reader's language.

    With `name_field`, the sentence starts with the field's path. A page shows the sentence beside the field, but a
    caller of the API may show the sentence alone.
    """
    sentence = fill(ERRORS[error.code], error.values, current_language())
    if name_field and error.field:
        sentence = f"{error.field}: {sentence}"
    return Problem(code=error.code, detail=sentence, field=error.field, forceable=error.values.get("forceable", False))
