"""Works out which names an undo makes secret again, so that the log can stop showing them to the players.

For example, the GM reveals a foe by mistake and undoes that. The lines that name the foe must then be hidden too.
A name in three languages is compared by its English form.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import BaseModel

from rules.characters import Character
from rules.core.events import Event
from rules.core.text import Text

REVEALS = frozenset(
    {
        "revealed",
        "scene_shown",
        "map_shown",
        "place_revealed",
        "leg_revealed",
        "mission_given",
        "wares_added",
        "trap_sprung",
        "went_on",
    }
)
"""The codes of the events that always tell the players something new, even if no state has gained a name."""


class KnownName(NamedTuple):
    """A name that the players know, with the id of the thing that has it."""

    owner_id: str
    name: str


def _is_secret(model: BaseModel) -> bool:
    """Returns whether a state, or a part of one, is hidden from the players."""
    if isinstance(model, Character):
        return model.exposure == "hidden"
    return bool(getattr(model, "secret", False))


def _known_names_in(state: object, owner_id: str = "") -> Iterator[KnownName]:
    """Yields every name and title in a state, except those in its secret parts.

    A part that has no id of its own is given the id of the nearest part around it, which is passed as `owner_id`.
    """
    if isinstance(state, tuple):
        for item in state:
            yield from _known_names_in(item, owner_id)
        return
    if not isinstance(state, BaseModel) or _is_secret(state):
        return

    owner_id = getattr(state, "id", None) or owner_id
    for field_name, value in state:
        if field_name not in ("name", "title"):
            yield from _known_names_in(value, owner_id)
        elif isinstance(value, Text):
            yield KnownName(owner_id, value.en)
        elif value:
            yield KnownName(owner_id, value)


def _texts_in(value: object) -> Iterator[str]:
    """Yields every text in the values of an event, however deep it lies."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Text):
        yield value.en
    elif isinstance(value, dict):
        for item in value.values():
            yield from _texts_in(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item)


@dataclass
class Secrets:
    """The names that the players knew before an undo, and must not know after it.

    The caller first collects them with the `add_` methods. It then asks which events give them away.
    """

    names: set[str] = field(default_factory=set)
    npcs: set[KnownName] = field(default_factory=set)
    """The NPCs among the names. They may have spoken or rolled since they appeared, in lines that are not undone."""
    earlier_names: dict[str, str] = field(default_factory=dict)
    """By their ids, the names of the NPCs whom the players still know, and who only lose a later name."""

    def add_lost(self, before_undo: object, after_undo: object) -> None:
        """Adds the names that the undo removes from one state, or makes secret in it."""
        lost = set(_known_names_in(before_undo)) - set(_known_names_in(after_undo))
        self.names.update(known.name for known in lost)
        if isinstance(before_undo, Character) and before_undo.npc:
            npc = KnownName(before_undo.id, before_undo.name)
            if npc in lost:
                self.npcs.add(npc)
                if isinstance(after_undo, Character) and not _is_secret(after_undo):
                    self.earlier_names[npc.owner_id] = after_undo.name

    def add_ambushers(self, undone: Iterable[Event]) -> None:
        """Adds the characters whose appearance in a fight is among the undone events.

        Comparing states would miss a known villain. The players still know its name, but must not know that it is here.
        """
        for event in undone:
            if event.code == "revealed":
                character = event.values["character"]
                self.names.add(character["name"])
                self.npcs.add(KnownName(character["id"], character["name"]))
                self.earlier_names.pop(character["id"], None)

    def are_told_by_target(self, event: Event) -> bool:
        """Returns whether an event gives a secret away. Use this for the log entry that the undo is aimed at."""
        return event.code in REVEALS or self.are_told_by_undone(event)

    def are_told_by_undone(self, event: Event) -> bool:
        """Returns whether an event has one of the secret names in it. Use this for any other entry that is undone."""
        return not self.names.isdisjoint(_texts_in(event.values))

    def are_told_by_standing(self, event: Event) -> bool:
        """Returns whether an event names one of the secret NPCs. Use this for an entry that is not undone."""
        return bool(self._npc_ids_in(event))

    def with_earlier_names(self, event: Event, undo: int) -> Event:
        """Returns an event in which each NPC whose rename is undone has its earlier name, so that the line can stay."""
        for key, npc_id in self._npc_ids_in(event).items():
            if npc_id in self.earlier_names:
                event = event.renamed_by(undo, key, self.earlier_names[npc_id])
        return event

    def _npc_ids_in(self, event: Event) -> dict[str, str]:
        """Returns the ids of the NPCs that an event calls by a secret name, by their keys among its values.

        The id must match too, so another character with the same name does not count.
        """
        npc_ids = {}
        for key, value in event.values.items():
            if not isinstance(value, dict):
                continue
            # An NPC's chat line may show its name alone. The line then keeps the id among its details.
            character_id = value.get("id") or event.details.get("speaker_id", "")
            if (character_id, value.get("name")) in self.npcs:
                npc_ids[key] = character_id
        return npc_ids
