"""Names the foes that come from the library.

They are lettered while hidden ("Rat A") and numbered once seen ("Rat 1"), so that no gap in the numbers gives one away.
"""

from collections.abc import Iterator
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple, get_args

from rules.board import maps
from rules.characters import Character
from rules.core.play import Play
from rules.core.text import Language, say

LONGEST_KIND = 75
"""A foe's name in the library may be this long, which leaves room for a number in a character's name."""
MOST_LETTERS = 2
"""Two letters are enough for the largest encounter, so a longer suffix is a word that the GM wrote."""


class FoeName(NamedTuple):
    """The two parts of a name such as "Rat 2"."""

    kind: str
    suffix: str


def _suffixes(lettered: bool) -> Iterator[str]:
    """Yields "A" to "Z", "AA", "AB" and so on, or else "1", "2" and so on. It never ends."""
    for number in count(1):
        if lettered:
            for letters in product(ascii_uppercase, repeat=number):
                yield "".join(letters)
        else:
            yield str(number)


def _neighbours(play: Play, lettered: bool, map_id: str | None) -> list[Character]:
    """Returns all who are in the encounter in play, if there is one, or who stand on the same map."""
    neighbours = []
    if play.encounter_id:
        neighbours = [play[combatant.character] for combatant in play.fight.combatants]
        map_id = map_id or play.fight.map

    stored = maps.find_map(play, map_id)
    for character_id in stored.placement.tokens if stored else ():
        character = play.characters.get(character_id)
        # Skipping the number of a foe that the players do not know of would give it away.
        if character and (lettered or character.exposure != "hidden"):
            neighbours.append(character)
    return neighbours


def free_name(play: Play, kind: str, lettered: bool, map_id: str | None = None) -> str:
    """Returns the first name such as "Rat B" or "Rat 2" that nobody in the encounter, or on its map, has."""
    taken = {character.name for character in _neighbours(play, lettered, map_id)}
    suffixes = _suffixes(lettered)
    while True:
        name = f"{kind} {next(suffixes)}"
        if name not in taken:
            return name


def _split_name(play: Play, character: Character) -> FoeName | None:
    """Splits a name that `free_name` gave. Returns None for any other, so that the GM's own names are kept."""
    # Only an extra, which is a foe made from the library for one fight, is named automatically.
    if not character.extra:
        return None
    kind, _, suffix = character.name.rpartition(" ")
    if play.encounter_id and kind == play.fight.place_of(character.id).library_name:
        return FoeName(kind, suffix)
    # A foe that was added by an earlier version, or that has joined another encounter, has no `library_name`.
    for foe in play.ruleset.foes.values():
        for language in get_args(Language):
            if say(foe.name, language) == kind:
                return FoeName(kind, suffix)
    return None


def give_number(play: Play, character_id: str, map_id: str | None = None) -> None:
    """Gives a foe that is being met the next free number. Outside an encounter, `map_id` says where it stands."""
    character = play[character_id]
    name = _split_name(play, character)
    if name is None:
        return
    is_lettered = len(name.suffix) <= MOST_LETTERS and all(letter in ascii_uppercase for letter in name.suffix)
    # Another group of a split party may have met it first, and given it a number that these players use for another.
    others = [other for other in _neighbours(play, False, map_id) if other.id != character_id]
    has_namesake = any(other.name == character.name and other.exposure != "hidden" for other in others)
    if is_lettered or (name.suffix.isdecimal() and has_namesake):
        play.put(character.but(name=free_name(play, name.kind, lettered=False, map_id=map_id)))


def give_letter(play: Play, character_id: str) -> None:
    """Turns the number of a foe that the players do not know of back into a letter."""
    character = play[character_id]
    name = _split_name(play, character)
    if name and name.suffix.isdecimal() and character.exposure == "hidden":
        play.put(character.but(name=free_name(play, name.kind, lettered=True)))


def close_gaps(play: Play, staying_hidden: list[str], appearing: list[str]) -> None:
    """Turns numbers back into letters, for each kind of foe of which a numbered one stays hidden.

    An encounter that is prepared in secret numbers its foes before anyone knows which of them will be seen first.
    Those that appear are then numbered again from 1, by `give_number`.
    """
    kinds_with_gaps = set()
    for character_id in (*staying_hidden, *appearing):
        character = play[character_id]
        name = _split_name(play, character)
        if name is None or character.exposure != "hidden" or not name.suffix.isdecimal():
            continue
        if character_id in staying_hidden:
            kinds_with_gaps.add(name.kind)
        if name.kind in kinds_with_gaps:
            play.put(character.but(name=free_name(play, name.kind, lettered=True)))
