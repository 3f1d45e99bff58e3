"""Works out what the translation files should hold. English and zh-Hant are written; zh-Hans is converted."""

import io
import re
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import opencc
from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract
from django.conf import settings
from django.utils.translation import templatize

ROOT: Path = settings.PACKAGE.parent
UNDATED = datetime(2000, 1, 1, tzinfo=UTC)

EXCEPTIONS = tomllib.loads((settings.PACKAGE / "locale/simplified.toml").read_text("utf-8"))

_converter = opencc.OpenCC("tw2sp")


def _any_of(words: dict[str, str]) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(map(re.escape, words))})")


def simplified(traditional: str) -> str:
    """Returns a Traditional Chinese text as a mainland reader would write it."""
    before, after = EXCEPTIONS["before"], EXCEPTIONS["after"]
    converted = ""
    for part in _any_of(before).split(traditional):
        converted += before.get(part) or _converter.convert(part)
    return _any_of(after).sub(lambda found: after[found[0]], converted)


def _sources() -> Iterator[str]:
    for package in sorted(ROOT.glob("*/__init__.py")):
        if package.parent.name != "tests":
            yield from (path.read_text("utf-8") for path in sorted(package.parent.rglob("*.py")))
    for path in sorted((ROOT / "templates").rglob("*.html")):
        yield re.sub(r"(?m)^\s+", "", templatize(path.read_text("utf-8")))


def _messages() -> list[str]:
    keywords = {"_": None, "gettext": None}
    found = (extract("python", io.BytesIO(source.encode()), keywords) for source in _sources())
    return sorted({str(message) for each in found for _, message, _, _ in each})


def _catalogue_files(locale: str, strings: dict[str, str]) -> dict[Path, bytes]:
    catalogue = Catalog(
        locale, header_comment="", project="alpha-table", version="", creation_date=UNDATED, revision_date=UNDATED,
        msgid_bugs_address="-", last_translator="-", language_team="-", fuzzy=False,
    )  # fmt: skip
    for english, translated in strings.items():
        catalogue.add(english, translated)
    po, mo = io.BytesIO(), io.BytesIO()
    pofile.write_po(po, catalogue, width=0)
    mofile.write_mo(mo, catalogue)
    folder = settings.LOCALE_PATHS[0] / locale / "LC_MESSAGES"
    return {Path(folder, "django.po"): po.getvalue(), Path(folder, "django.mo"): mo.getvalue()}


def _content_file(path: Path) -> bytes:
    pair = re.compile(r'hant = "([^"]*)"(?:, hans = "[^"]*")?')
    return pair.sub(
        lambda found: f'hant = "{found[1]}", hans = "{simplified(found[1])}"', path.read_text("utf-8")
    ).encode()


def _placeholders(text: str) -> set[str]:
    return set(re.findall(r"%\(\w+\)s", text))


def generate() -> tuple[dict[Path, bytes], list[str]]:
    """Each file with the content it should have, and the messages that lack a sound zh-Hant translation."""
    source = Path(settings.LOCALE_PATHS[0], "zh_Hant/LC_MESSAGES/django.po")
    written = {each.id: str(each.string) for each in pofile.read_po(io.BytesIO(source.read_bytes()))}
    hant = {message: written.get(message, "") for message in _messages()}
    files = {
        **_catalogue_files("zh_Hant", hant),
        **_catalogue_files("zh_Hans", {english: simplified(text) for english, text in hant.items()}),
        **{path: _content_file(path) for path in (ROOT / "rules").rglob("*.toml")},
    }
    return files, [
        english for english, text in hant.items() if not text or _placeholders(text) != _placeholders(english)
    ]
