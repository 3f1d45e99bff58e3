from django.utils.translation import get_language

from rules.core.text import Language

LANGUAGES: dict[str | None, Language] = {"zh-hant": "hant", "zh-hans": "hans"}


def current_language() -> Language:
    """Django's active language, by the name that the rules know it."""
    return LANGUAGES.get(get_language(), "en")
