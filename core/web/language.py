"""Says which language is active, by Django's name for it or by the rules' name."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from django.conf import settings
from django.utils.translation import get_language, override

from rules.core.text import Language

LANGUAGES: dict[str | None, Language] = {"zh-hant": "hant", "zh-hans": "hans"}

_CHOSEN_CODE: ContextVar[str | None] = ContextVar("chosen_code", default=None)
"""`in_language` notes its language here. Asking Django is slow, and one command's pages ask about sixty times."""


def language_code() -> str:
    """Returns the active language, by Django's name for it."""
    return _CHOSEN_CODE.get() or get_language() or settings.LANGUAGE_CODE


def current_language() -> Language:
    """Returns the active language, by the name that the rules use for it."""
    return LANGUAGES.get(language_code(), "en")


def in_language(code: str) -> AbstractContextManager[None]:
    """Returns a context in which a language is active. Use this, and never Django's `override`."""
    if _CHOSEN_CODE.get() == code:
        return nullcontext()
    return _switched_to(code)


@contextmanager
def _switched_to(code: str) -> Iterator[None]:
    token = _CHOSEN_CODE.set(code)
    try:
        with override(code):
            yield
    finally:
        _CHOSEN_CODE.reset(token)
