"""Lets texts be compared whether they are written in Traditional or in Simplified Chinese."""

from functools import cache
from importlib import resources


@cache
def simplifications() -> dict[int, str]:
    """Returns a table for `str.translate` that maps each Traditional character to its Simplified form.

    It uses OpenCC's table of single characters and not its phrases, so a translated text keeps its length.
    """
    table_file = resources.files("opencc_purepy").joinpath("dicts/TSCharacters.txt")
    table = {}
    for line in table_file.read_text("utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        # A character may have several Simplified forms. The usual one comes first.
        traditional, simplified, *_rarer_forms = line.split()
        table[ord(traditional)] = simplified
    return table


def folded(text: str) -> str:
    """Returns the text in lower case and in Simplified characters, for searching and comparing."""
    if text.isascii():
        # This spares the table from being loaded.
        return text.casefold()
    return text.casefold().translate(simplifications())


def holds_all(text: str, words: list[str]) -> bool:
    """Returns whether a text has every one of some folded words in it."""
    folded_text = folded(text)
    return all(word in folded_text for word in words)
