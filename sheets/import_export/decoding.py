"""Turns a file's bytes into text, in whichever encoding the file was saved."""

import codecs
import re
import unicodedata
from contextlib import suppress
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
"""These are Python's codecs, each with the name that people know it by."""
# A file that is said to be in the first of a pair is read with the second, which has more characters.
WIDER_CODECS = {"big5": "cp950", "gbk": "gb18030", "gb2312": "gb18030", "utf_8_sig": "utf_8"}
WRITING = re.compile(
    r"""
    [\u0800-\U0010ffff]                                 # Chinese, Japanese, an emoji or a byte order mark
    | \w[\xa0-\u024f] | [\xa0-\u024f]\w | \w[ ]·        # an accent or a sign among Latin letters or digits
    | [À-Þ]                                             # a capital with an accent, or ×
    | [\u0386-\u03ce\u0400-\u045f\u05d0-\u064a]{3}      # a word in Greek, Cyrillic, Hebrew or Arabic
    """,
    re.VERBOSE | re.ASCII,
)
"""This tells real UTF-8 from Big5 or GBK that is valid UTF-8 by chance, which gives only stray signs: 石 is `ʯ`.

The library cannot tell them apart in a short file. It takes `ʯ` for certain, and prefers a GBK reading to `Саша`.
"""
SAMPLE_LENGTH = 12
SEARCHED_FOR_LABELS = 100_000
LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Decoded:
    """This is the text of a file."""

    text: str
    warning: Text | None = None
    """The warning names the other encodings that the file might be in."""


def decode(content: bytes, labels: Labels, encoding: str | None = None) -> Decoded:
    """Reads a file in the given encoding, or else in the likeliest one.

    Raises InvalidError if the file is not in the given encoding, if none fits, or if two are as likely.
    """
    if encoding:
        return Decoded(_decode_as(content, encoding))

    texts = _valid_texts(content)
    if "utf_8" in texts and not content.isascii():
        # JSON and XML are written by programs, so one that reads as UTF-8 is no accident.
        is_from_a_program = content.startswith((b"{", b"<?xml"))
        if len(texts) == 1 or is_from_a_program or WRITING.search(texts["utf_8"]):
            return Decoded(tidy(texts["utf_8"]))
        raise InvalidError("ambiguous_encoding", field="encoding", readings=_samples(texts))

    from charset_normalizer import from_bytes  # It is large, and seldom needed.

    readings = list(from_bytes(content, cp_isolation=list(ENCODINGS)))
    if not readings:
        raise InvalidError("unknown_encoding", field="encoding")
    if len(readings) > 1:
        readings = _with_most_labels(readings, labels)
    best, *others = readings
    if not others or best.encoding == "utf_8":
        return Decoded(tidy(str(best)))

    # The library sorts a better reading before a worse one, and a tie in the order of its own list.
    is_likelier = best < others[0]
    samples = _samples({reading.encoding: str(reading) for reading in readings})
    if not is_likelier:
        raise InvalidError("ambiguous_encoding", field="encoding", readings=samples)
    warning = phrase(COMMON_WORDS["warn_encoding"], used=samples[0], others=samples[1:])
    return Decoded(tidy(str(best)), warning)


def tidy(text: str) -> str:
    """Returns the text in composed form, with plain line breaks, and without the marks that start and end a file."""
    text = unicodedata.normalize("NFC", text)
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode_as(content: bytes, encoding: str) -> str:
    """Reads a file in the encoding that the user chose."""
    try:
        codec = codecs.lookup(encoding).name.replace("-", "_")
        codec = WIDER_CODECS.get(codec, codec)
        name = ENCODINGS[codec]
    except (LookupError, ValueError):
        choices = ", ".join(ENCODINGS.values())
        quote = encoding[:LONGEST_QUOTE]
        raise InvalidError("unknown_choice", field="encoding", given=quote, choices=choices) from None
    try:
        return tidy(content.decode(codec))
    except UnicodeDecodeError:
        raise InvalidError("wrong_encoding", field="encoding", encoding=name) from None


def _valid_texts(content: bytes) -> dict[str, str]:
    """Returns what UTF-8, Big5 and GBK make of a file, by codec. One in which it is not valid is left out."""
    texts = {}
    for codec in ("utf_8", "cp950", "gb18030"):
        with suppress(UnicodeDecodeError):
            texts[codec] = content.decode(codec)
    return texts


def _with_most_labels(readings: list["CharsetMatch"], labels: Labels) -> list["CharsetMatch"]:
    """Returns the readings in which the most labels are found. One that garbles the labels is not the right one."""
    counts = {reading.encoding: _count_labels(str(reading), labels) for reading in readings}
    most = max(counts.values())
    return [reading for reading in readings if counts[reading.encoding] == most]


def _count_labels(text: str, labels: Labels) -> int:
    """Returns how many different words near the start of the text are labels of a sheet, such as a stat's name."""
    words = set(re.findall(r"[^\W\d]{2,}", text[:SEARCHED_FOR_LABELS]))
    return sum(1 for word in words if labels.find(word))


def _samples(texts: dict[str, str]) -> list[Text]:
    """Returns the name of each encoding, with what it makes of the first word on which they differ."""
    # This finds the first position at which the texts differ.
    start = 0
    for letters in zip(*texts.values(), strict=False):
        if len(set(letters)) > 1:
            break
        start += 1
    samples = []
    for codec, text in texts.items():
        excerpt = text[start : start + SAMPLE_LENGTH]
        word = re.split(r"[\s,;<\"]", excerpt)[0]
        samples.append(phrase(COMMON_WORDS["reading"], encoding=ENCODINGS[codec], sample=word))
    return samples
