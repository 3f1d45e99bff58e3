"""Translates between Django's names for languages and the rules' names."""

from contextlib import AbstractContextManager, nullcontext

from django.utils.translation import get_language, override

from rules.core.text import Language

LANGUAGES: dict[str | None, Language] = {"zh-hant": "hant", "zh-hans": "hans"}


def current_language() -> Language:
    """Returns Django's active language, by the name that the rules use for it."""
    return LANGUAGES.get(get_language(), "en")


def in_language(code: str) -> AbstractContextManager[None]:
    """Returns a context in which one of Django's languages is active. It costs nothing if that one already is."""
    if get_language() == code:
        return nullcontext()
    return override(code)
