"""Works out which names an undo makes secret again, so that the log can stop telling them to the players."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel

from rules.characters import Character
from rules.core.events import Event
from rules.core.text import Text

REVEALS = frozenset({"revealed", "scene_shown", "place_revealed", "leg_revealed", "mission_given", "wares_added"})
"""An event with one of these codes tells the players of something new, whatever the states say."""


def _is_secret(part: BaseModel) -> bool:
    if isinstance(part, Character):
        return part.exposure == "hidden"
    return bool(getattr(part, "secret", False))


def _names_in(state: object, owner: str = "") -> Iterator[tuple[str, str]]:
    """Yields each name or title in a state that is not marked secret, with the id of the thing that has it."""
    if isinstance(state, tuple):
        for item in state:
            yield from _names_in(item, owner)
    if not isinstance(state, BaseModel) or _is_secret(state):
        return
    owner = getattr(state, "id", None) or owner
    for field_name, value in state:
        if field_name not in ("name", "title"):
            yield from _names_in(value, owner)
        elif isinstance(value, Text):
            yield owner, value.en
        elif value:
            yield owner, value


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Text):
        yield value.en
    elif isinstance(value, dict):
        yield from _texts_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item)


@dataclass
class Secrets:
    """What the players knew before an undo, and are not to know after it."""

    names: set[str] = field(default_factory=set)
    npcs: set[tuple[str, str]] = field(default_factory=set)
    """These are the ids and names of the NPCs among them. They may have spoken or rolled since they appeared."""

    def add_lost(self, before_undo: object, after_undo: object) -> None:
        """Adds the names that one state has lost or made secret."""
        lost = set(_names_in(before_undo)) - set(_names_in(after_undo))
        self.names.update(name for _owner, name in lost)
        if isinstance(before_undo, Character) and before_undo.npc and (before_undo.id, before_undo.name) in lost:
            self.npcs.add((before_undo.id, before_undo.name))

    def add_ambushers(self, undone: Iterable[Event]) -> None:
        """Adds those whose appearance is undone. A known villain keeps its name, but is not known to be here."""
        for event in undone:
            if event.code == "revealed":
                character = event.values["character"]
                self.names.add(character["name"])
                self.npcs.add((character["id"], character["name"]))

    def are_told_by_target(self, event: Event) -> bool:
        """Returns whether an event of the action that is being undone gives a secret away."""
        return event.code in REVEALS or self.are_told_by_undone(event)

    def are_told_by_undone(self, event: Event) -> bool:
        """Returns whether an event that has been undone names one of the secrets."""
        return not self.names.isdisjoint(_texts_in(event.values))

    def are_told_by_standing(self, event: Event) -> bool:
        """Returns whether an event that still stands names one of the NPCs. A namesake of theirs does not count."""
        for value in event.values.values():
            if isinstance(value, dict):
                # An NPC's talk shows its name alone, and keeps its id among the details.
                character_id = value.get("id") or event.details.get("speaker_id")
                if (character_id, value.get("name")) in self.npcs:
                    return True
        return False
