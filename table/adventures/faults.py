"""Says which part of an adventure's file is at fault, for someone who has edited it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from campaigns.transfer.importing import DAMAGED_FILE_ERRORS
from core.web.problems import as_refusal, problem
from rules.errors import InvalidError, RuleError, TooLargeError


@contextmanager
def checking(where: str) -> Iterator[None]:
    """Turns whatever a damaged part of the file raises into a refusal that names the part."""
    try:
        yield
    except (RuleError, ValidationError) as error:
        refusal = as_refusal(error)
        assert refusal
        why = problem(refusal, name_field=refusal.field != "file").detail
        error_type = TooLargeError if isinstance(refusal, TooLargeError) else InvalidError
        raise error_type("adventure_part", field="file", where=where, why=why) from None
    except (*DAMAGED_FILE_ERRORS, ArithmeticError) as error:
        raise InvalidError("damaged_adventure", field="file", why=f"{where}: {type(error).__name__}") from None
