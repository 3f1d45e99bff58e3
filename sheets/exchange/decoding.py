"""From bytes to text, in whichever encoding the file was saved."""

import unicodedata

from rules.errors import InvalidError
from rules.exchange.labels import Labels

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp950", "gb18030"]


def decoded(content: bytes, labels: Labels | None = None) -> str:
    """`labels` is not used, and stays for callers that pass it."""
    from charset_normalizer import from_bytes  # large, and seldom needed

    match = from_bytes(content, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InvalidError("unknown_encoding", field="file")
    return tidied(str(match))


def tidied(text: str) -> str:
    return (
        unicodedata.normalize("NFC", text).lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    )
