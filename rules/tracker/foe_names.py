"""Library foes are lettered while hidden and numbered once seen, so that no gap in the numbers gives one away."""

from collections.abc import Iterator
from itertools import count, product
from string import ascii_uppercase
from typing import get_args

from rules.characters import Character
from rules.core.play import Play
from rules.core.text import Language, say

LONGEST_KIND = 75
"""A foe's name in the library may be this long, which leaves room for a number in a character's name."""


def _letters() -> Iterator[str]:
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            yield "".join(letters)


def free_name(play: Play, kind: str, lettered: bool) -> str:
    """Returns the first name such as "Rat B" or "Rat 2" that nobody in the encounter has."""
    taken = {play[combatant.character].name for combatant in play.fight.combatants}
    suffixes = _letters() if lettered else map(str, count(1))
    names = (f"{kind} {suffix}" for suffix in suffixes)
    return next(name for name in names if name not in taken)


def _kind_and_suffix(play: Play, character: Character) -> tuple[str, str] | None:
    """Splits a name that `free_name` gave. Returns None for any other, so that the GM's own names are kept."""
    if not character.extra:
        return None
    kind, _, suffix = character.name.rpartition(" ")
    if kind == play.fight.place_of(character.id).library_name:
        return kind, suffix
    # A foe that was added by an earlier version, or that has joined another encounter, has no `library_name`.
    for foe in play.ruleset.foes.values():
        for language in get_args(Language):
            if say(foe.name, language) == kind:
                return kind, suffix
    return None


def give_number(play: Play, character: str) -> None:
    """Gives a lettered foe the next free number."""
    parts = _kind_and_suffix(play, play[character])
    if parts is None:
        return
    kind, suffix = parts
    if len(suffix) <= 2 and all(letter in ascii_uppercase for letter in suffix):
        play.put(play[character].but(name=free_name(play, kind, lettered=False)))


def close_gaps(play: Play, staying_hidden: list[str], appearing: list[str]) -> None:
    """Takes the numbers back from each kind of foe of which a numbered one stays hidden.

    An encounter that is prepared in secret numbers its foes before anyone knows which of them will be seen first.
    """
    kinds = set()
    for key in (*staying_hidden, *appearing):
        character = play[key]
        parts = _kind_and_suffix(play, character)
        if parts is None or character.exposure != "hidden":
            continue
        kind, suffix = parts
        if not suffix.isdecimal():
            continue
        if key in staying_hidden:
            kinds.add(kind)
        if kind in kinds:
            play.put(character.but(name=free_name(play, kind, lettered=True)))
