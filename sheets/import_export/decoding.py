"""From bytes to text, in whichever encoding the file was saved."""

import codecs
import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.core.import_export.labels import Labels
from rules.core.text import COMMON_WORDS, Text, phrase
from rules.errors import InvalidError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16LE",
    "utf_16_be": "UTF-16BE",
    "utf_32": "UTF-32",
    "cp950": "Big5",
    "gb18030": "GBK",
}
"""Python's codecs, each with the name that people know it by."""
WIDER_CODECS = {"big5": "cp950", "gbk": "gb18030", "gb2312": "gb18030", "utf_8_sig": "utf_8"}
SAMPLE_LENGTH = 12
SEARCHED_FOR_LABELS = 100_000


@dataclass(frozen=True)
class Decoded:
    text: str
    warning: Text | None = None
    """It names the other encodings that the file might be in."""


def _decoded_as(content: bytes, encoding: str) -> Decoded:
    try:
        codec = codecs.lookup(encoding).name.replace("-", "_")
        codec = WIDER_CODECS.get(codec, codec)
        name = ENCODINGS[codec]
    except (LookupError, ValueError):
        choices = ", ".join(ENCODINGS.values())
        raise InvalidError("unknown_choice", field="encoding", given=encoding[:80], choices=choices) from None
    try:
        return Decoded(tidied(content.decode(codec)))
    except UnicodeDecodeError:
        raise InvalidError("wrong_encoding", field="encoding", encoding=name) from None


def _count_labels(reading: "CharsetMatch", labels: Labels) -> int:
    words = set(re.findall(r"[^\W\d]{2,}", str(reading)[:SEARCHED_FOR_LABELS]))
    return sum(1 for word in words if labels.find(word))


def _samples(readings: list["CharsetMatch"]) -> list[Text]:
    """Returns the name of each encoding, with what it makes of the first word on which they differ."""
    start = 0
    for letters in zip(*map(str, readings), strict=False):
        if len(set(letters)) > 1:
            break
        start += 1
    samples = []
    for reading in readings:
        sample = re.split(r"[\s,;<\"]", str(reading)[start : start + SAMPLE_LENGTH])[0]
        samples.append(phrase(COMMON_WORDS["reading"], encoding=ENCODINGS[reading.encoding], sample=sample))
    return samples


def decoded(content: bytes, labels: Labels, encoding: str | None = None) -> Decoded:
    """Reads a file in the given encoding, or else in the likeliest. It is refused if two are as likely."""
    if encoding:
        return _decoded_as(content, encoding)

    from charset_normalizer import from_bytes  # large, and seldom needed

    readings = list(from_bytes(content, cp_isolation=list(ENCODINGS)))
    if not readings:
        raise InvalidError("unknown_encoding", field="encoding")
    if len(readings) > 1:
        # A reading that garbles the sheet's labels is not the right one.
        counts = {reading.encoding: _count_labels(reading, labels) for reading in readings}
        readings = [reading for reading in readings if counts[reading.encoding] == max(counts.values())]
    best, *others = readings
    if not others or best.encoding == "utf_8":
        return Decoded(tidied(str(best)))
    # The library sorts a better reading before a worse one, and a tie in the order of its own list.
    if not best < others[0]:
        raise InvalidError("ambiguous_encoding", field="encoding", readings=_samples(readings))
    used, *unused = _samples(readings)
    return Decoded(tidied(str(best)), phrase(COMMON_WORDS["warn_encoding"], used=used, others=unused))


def tidied(text: str) -> str:
    return (
        unicodedata.normalize("NFC", text).lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    )
