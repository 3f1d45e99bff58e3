"""Chooses the names of an adventure's files and its ids. They are readable, safe on every system, and never alike."""

import re
import unicodedata
from collections.abc import Iterable

from core.web.downloads import UNSAFE_CHARACTER

LINK_MARKS = re.compile(r"[#^\[\]%]")
"""A link in Obsidian cannot name a file that has one of these."""
WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$|__macosx) *(?=\.|$)", re.I)
"""Windows keeps these names for itself, with any suffix. The last is a folder that an import skips."""
LONGEST_NAME_BYTES = 150
LONGEST_ID = 40


def safe_name(name: str) -> str:
    """Returns a name for a file or a folder, without a suffix, that every file system and Obsidian take."""
    safe = UNSAFE_CHARACTER.sub("_", unicodedata.normalize("NFC", name))
    safe = " ".join(LINK_MARKS.sub("_", safe).split())
    # The cut may fall in the middle of a character, which is then dropped.
    safe = safe.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
    # A dot at the start hides a file, and Windows drops one at the end.
    safe = safe.strip(". ")
    return f"_{safe}" if not safe or WINDOWS_DEVICE.match(safe) else safe


def short_id(name: str) -> str:
    """Returns an id such as `old-well` for a name, in the name's own script."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return "-".join(words)[:LONGEST_ID].rstrip("-") or "x"


def _folded(name: str) -> str:
    """Returns the form in which the strictest file system compares names."""
    return unicodedata.normalize("NFD", name).upper().casefold()


class UniqueNames:
    """Hands out names, and numbers one that has been handed out before. No numbered name is one of the `reserved`."""

    def __init__(self, separator: str, reserved: Iterable[str] = ()) -> None:
        self.separator = separator
        self.reserved = {_folded(name) for name in reserved}
        self.last_numbers: dict[str, int] = {}

    def take(self, name: str) -> str:
        key = _folded(name)
        if key not in self.last_numbers:
            self.last_numbers[key] = 1
            return name
        while True:
            self.last_numbers[key] += 1
            numbered = f"{name}{self.separator}{self.last_numbers[key]}"
            if _folded(numbered) not in self.last_numbers and _folded(numbered) not in self.reserved:
                return self.take(numbered)
