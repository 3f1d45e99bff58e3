"""From bytes to text, in whichever encoding the file was saved."""

import codecs
import unicodedata
from contextlib import suppress

from rules.errors import InvalidError
from rules.exchange.labels import Labels

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _unicode_encoding(content: bytes) -> str:
    for mark, encoding in MARKS.items():
        if content.startswith(mark):
            return encoding
    start = content[:2000].rstrip(b"\0")
    odd, even = start[1::2].count(0), start[::2].count(0)
    return "utf-8" if max(odd, even) < 3 else "utf-16-le" if odd > even else "utf-16-be"


def _legacy(content: bytes, labels: Labels) -> str:
    """Big5 and GBK read each other's bytes without complaint, so only labels that make sense tell them apart."""
    readings = []
    for encoding in ("cp950", "gb18030"):
        with suppress(UnicodeDecodeError):
            text = content.decode(encoding)
            readings.append((sum(label in text for label in labels.chinese), text))
    best, *others = [*sorted(readings, reverse=True), (0, "")]
    if not best[0] or best[0] == others[0][0]:
        raise InvalidError("unknown_encoding", field="file")
    return best[1]


def decoded(content: bytes, labels: Labels) -> str:
    encoding = _unicode_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8" or content.startswith(codecs.BOM_UTF8):
            raise InvalidError("unknown_encoding", field="file") from None
        text = _legacy(content, labels)
    return tidied(text)


def tidied(text: str) -> str:
    return (
        unicodedata.normalize("NFC", text).lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    )
