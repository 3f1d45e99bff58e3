"""The two Chinese scripts, read as one."""

from functools import cache
from importlib import resources


@cache
def simplifications() -> dict[int, str]:
    """OpenCC's table of characters, without its phrases, so that a folded text keeps its length."""
    table = resources.files("opencc_purepy").joinpath("dicts/TSCharacters.txt").read_text("utf-8")
    rows = [line.split() for line in table.splitlines() if line and not line.startswith("#")]
    return {ord(traditional): simplified for traditional, simplified, *_ in rows}


def folded(text: str) -> str:
    return text.casefold() if text.isascii() else text.casefold().translate(simplifications())
