"""Reads BCDice's `choice[north, south]`."""

import re
from dataclasses import dataclass

from rules.dice.openings import bracket_end, plain
from rules.errors import InvalidError

MOST_OPTIONS = 100
CHOICE = re.compile(r"choice(?P<takes>[0-9]*) *(?:(?=[\[(【{])|(?<= ))", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    options: tuple[str, ...]
    takes: int
    length: int
    """How much of the line it fills. The rest is a comment."""


def _spelled_out(span: str) -> list[str]:
    """The options that `3-10` or `A-F` stands for."""
    if re.fullmatch(r"[0-9]+-[0-9]+", span):
        first, last = map(int, span.split("-"))
        # One option past the limit is enough to be refused.
        return [str(number) for number in range(first, min(last, first + MOST_OPTIONS) + 1)]
    if re.fullmatch(r"[a-z]-[a-z]|[A-Z]-[A-Z]", span):
        return [chr(code) for code in range(ord(span[0]), ord(span[2]) + 1)]
    return []


def read_choice(typed: str) -> Choice | None:
    """The options stay as they were typed, full-width characters and all."""
    command = CHOICE.match(plain(typed))
    if not command:
        return None
    listed = typed[command.end() :]
    if plain(listed).startswith(("[", "(", "【", "{")):
        end = bracket_end(plain(listed))
        if not end or plain(listed[0]) == "{":
            raise InvalidError("bad_roll", near=listed[-20:])
        inside = listed[1 : end - 1]
        parts = re.split("[,，]" if "," in plain(inside) else "、", inside)
    else:
        end, parts = len(listed), listed.split()
    options = [part.strip() for part in parts if part.strip()]
    if len(options) == 1:
        options = _spelled_out(plain(options[0]))
    takes = int(command["takes"] or 1)
    if not 1 <= takes <= len(options) <= MOST_OPTIONS:
        raise InvalidError("bad_choice", most=MOST_OPTIONS)
    return Choice(tuple(options), takes, command.end() + end)
