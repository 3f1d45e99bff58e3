"""Works out what the translation files should hold.

People write the English and the Traditional Chinese (zh-Hant). The Simplified Chinese (zh-Hans) is converted.
"""

import io
import re
import tomllib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import opencc
from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract
from django.conf import settings
from django.utils.translation import templatize

ROOT: Path = settings.PACKAGE.parent
LOCALE_FOLDER = Path(settings.LOCALE_PATHS[0])
FIXED_DATE = datetime(2000, 1, 1, tzinfo=UTC)
"""Every catalogue has this date, so that its bytes change only when its messages do."""

EXCEPTIONS = tomllib.loads((LOCALE_FOLDER / "simplified.toml").read_text("utf-8"))
"""The words under `before` bypass the converter. Those under `after` correct what it has written."""
CHINESE_IN_TOML = re.compile(r'hant = "([^"]*)"(?:, hans = "[^"]*")?')
CHINESE_PASSAGE_IN_TOML = re.compile(r"(?s)hant = '''(.*?)'''(?:\nhans = '''.*?''')?")
INDENTATION = re.compile(r"(?m)^\s+")
PLACEHOLDER = re.compile(r"%\(\w+\)s")

# This profile converts Taiwan's wording to the mainland's, as well as the characters.
_converter = opencc.OpenCC("tw2sp")


class Translations(NamedTuple):
    """Holds the content that each file should have, and the messages that lack a sound zh-Hant translation."""

    files: dict[Path, bytes]
    untranslated: list[str]


def _pattern_for(words: Iterable[str]) -> re.Pattern[str]:
    """Returns a pattern that matches any of the words. It captures the word, so `split` keeps it."""
    alternatives = "|".join(re.escape(word) for word in words)
    return re.compile(f"({alternatives})")


def simplified(traditional: str) -> str:
    """Returns a Traditional Chinese text as a mainland reader would write it."""
    fixed_words = EXCEPTIONS["before"]
    corrections = EXCEPTIONS["after"]
    converted = ""
    for part in _pattern_for(fixed_words).split(traditional):
        converted += fixed_words.get(part) or _converter.convert(part)
    return _pattern_for(corrections).sub(lambda match: corrections[match[0]], converted)


def _sources() -> Iterator[str]:
    """Yields the text of each Python file outside the tests, and of each template rewritten as Python."""
    for init_file in sorted(ROOT.glob("*/__init__.py")):
        package = init_file.parent
        if package.name == "tests":
            continue
        for path in sorted(package.rglob("*.py")):
            yield path.read_text("utf-8")
    for path in sorted((ROOT / "templates").rglob("*.html")):
        as_python = templatize(path.read_text("utf-8"))
        # Python's tokenizer would refuse a template's indentation.
        yield INDENTATION.sub("", as_python)


def _english_messages() -> list[str]:
    """Returns every message that the source marks for translation, in order."""
    messages = set()
    for source in _sources():
        calls = extract("python", io.BytesIO(source.encode()), keywords={"_": None, "gettext": None})
        for _line, message, _comments, _context in calls:
            messages.add(str(message))
    return sorted(messages)


def _traditional_by_english() -> dict[str, str]:
    """Returns each message with its zh-Hant translation, which is empty if nobody has written one yet."""
    with (LOCALE_FOLDER / "zh_Hant/LC_MESSAGES/django.po").open("rb") as file:
        catalogue = pofile.read_po(file)
    written = {message.id: str(message.string) for message in catalogue}
    return {english: written.get(english, "") for english in _english_messages()}


def _catalogue_files(locale: str, translations: dict[str, str]) -> dict[Path, bytes]:
    """Returns the contents of a language's `.po` and `.mo` files."""
    catalogue = Catalog(
        locale,
        header_comment="",
        project="alpha-table",
        version="",
        creation_date=FIXED_DATE,
        revision_date=FIXED_DATE,
        msgid_bugs_address="-",
        last_translator="-",
        language_team="-",
        fuzzy=False,
    )
    for english, translated in translations.items():
        catalogue.add(english, translated)

    po_file = io.BytesIO()
    pofile.write_po(po_file, catalogue, width=0)
    mo_file = io.BytesIO()
    mofile.write_mo(mo_file, catalogue)
    folder = LOCALE_FOLDER / locale / "LC_MESSAGES"
    return {folder / "django.po": po_file.getvalue(), folder / "django.mo": mo_file.getvalue()}


def _toml_with_simplified(path: Path) -> bytes:
    """Returns one of the games' TOML files, with a newly converted `hans` text after each `hant` text."""

    def both_texts(match: re.Match[str]) -> str:
        traditional = match[1]
        return f'hant = "{traditional}", hans = "{simplified(traditional)}"'

    def both_passages(match: re.Match[str]) -> str:
        traditional = match[1]
        return f"hant = '''{traditional}'''\nhans = '''{simplified(traditional)}'''"

    source = CHINESE_IN_TOML.sub(both_texts, path.read_text("utf-8"))
    return CHINESE_PASSAGE_IN_TOML.sub(both_passages, source).encode()


def _is_sound(english: str, translated: str) -> bool:
    """Returns whether a translation is there, and has the same placeholders as the English."""
    if not translated:
        return False
    return set(PLACEHOLDER.findall(translated)) == set(PLACEHOLDER.findall(english))


def generate() -> Translations:
    """Works out every translation file from the source and the written zh-Hant. It writes nothing."""
    traditional_texts = _traditional_by_english()
    simplified_texts = {}
    untranslated = []
    for english, traditional in traditional_texts.items():
        simplified_texts[english] = simplified(traditional)
        if not _is_sound(english, traditional):
            untranslated.append(english)

    files = _catalogue_files("zh_Hant", traditional_texts)
    files.update(_catalogue_files("zh_Hans", simplified_texts))
    for path in (ROOT / "rules").rglob("*.toml"):
        files[path] = _toml_with_simplified(path)
    for path in ROOT.glob("rules/games/*/evening/hant/*.md"):
        files[path.parent.with_name("hans") / path.name] = simplified(path.read_text("utf-8")).encode()
    return Translations(files, untranslated)
