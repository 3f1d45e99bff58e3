"""Translates between Django's names for languages and the rules' names."""

from django.utils.translation import get_language

from rules.core.text import Language

LANGUAGES: dict[str | None, Language] = {"zh-hant": "hant", "zh-hans": "hans"}


def current_language() -> Language:
    """Returns Django's active language, by the name that the rules use for it."""
    return LANGUAGES.get(get_language(), "en")
