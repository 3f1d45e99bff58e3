"""Reads BCDice's `choice[north, south]`, which picks options at random."""

import re
from dataclasses import dataclass

from rules.dice.openings import bracket_end, plain
from rules.errors import InvalidError

MOST_OPTIONS = 100
CHOICE = re.compile(r"choice(?P<takes>[0-9]*) *(?:(?=[\[(【{])|(?<= ))", re.IGNORECASE)
LONGEST_QUOTE = 20


@dataclass(frozen=True)
class Choice:
    """A choice is a list of options, and the number of them to pick."""

    options: tuple[str, ...]
    picks: int
    length: int
    """The choice fills this many characters of its line. The rest of the line is a comment."""


def read_choice(typed: str) -> Choice | None:
    """Returns the choice that the text starts with, or None if it starts with none.

    The options stay as they were typed, with any full-width characters.
    Raises InvalidError if the list is malformed, or has too few or too many options.
    """
    command = CHOICE.match(plain(typed))
    if not command:
        return None

    rest = typed[command.end() :]
    if plain(rest).startswith(("[", "(", "【", "{")):
        list_length = _bracketed_length(rest)
        parts = _split_at_commas(rest[1 : list_length - 1])
    else:
        list_length = len(rest)
        parts = rest.split()

    options = [part.strip() for part in parts if part.strip()]
    if len(options) == 1:
        options = _expand_range(plain(options[0]))
    picks = int(command["takes"] or 1)
    if not 1 <= picks <= len(options) <= MOST_OPTIONS:
        raise InvalidError("bad_choice", most=MOST_OPTIONS)
    return Choice(tuple(options), picks, command.end() + list_length)


def _bracketed_length(text: str) -> int:
    """Returns the length of the bracketed list that the text starts with. Braces and unclosed brackets are refused."""
    length = bracket_end(plain(text))
    if not length or plain(text[0]) == "{":
        raise InvalidError("bad_roll", near=text[-LONGEST_QUOTE:])
    return length


def _split_at_commas(text: str) -> list[str]:
    """Splits a list of options. The Chinese mark `、` separates them only if the list has no comma."""
    if "," in plain(text):
        return re.split("[,，]", text)
    return text.split("、")


def _expand_range(text: str) -> list[str]:
    """Returns the options that `3-10` or `A-F` stands for. Any other text stands for none."""
    if re.fullmatch(r"[0-9]+-[0-9]+", text):
        first, last = map(int, text.split("-"))
        # One option past the limit is enough for the choice to be refused.
        last = min(last, first + MOST_OPTIONS)
        return [str(number) for number in range(first, last + 1)]
    if re.fullmatch(r"[a-z]-[a-z]|[A-Z]-[A-Z]", text):
        first, last = map(ord, text.split("-"))
        return [chr(code) for code in range(first, last + 1)]
    return []
