"""Works out in which scenes, fights and cells the ready-made characters were prepared to be."""

from collections.abc import Iterator

from core.storage.snapshot import Snapshot
from rules.core.stage.state import Scene
from table.adventures.arrivals import Places, arrivals_in, unoffered
from table.adventures.carried_histories import NEVER
from table.adventures.histories import History, with_edits
from table.adventures.patches import Json


class ReadyMade:
    """Finds the places of some characters, who are given as their histories by their ids.

    A place counts if it was given before the character was claimed, and before the fight or the map came into play.
    Until the characters are offered, their places are only in their adventure's `Arrival`.
    """

    def __init__(self, snapshot: Snapshot, characters: dict[str, History]) -> None:
        self.characters = characters
        self.brought_places: dict[str, Places] = {}
        self.offered_at: dict[str, int] = {}
        for arrival in arrivals_in(snapshot):
            waiting_ids = {character.id for character in unoffered(snapshot, arrival)}
            for key in arrival.ready_made:
                self.brought_places[key] = arrival.their_places
                self.offered_at[key] = NEVER if key in waiting_ids else arrival.offered_at

    def _waiting_places(self, character_id: str, revision: int) -> Places:
        """Returns the places that a character had yet to take, just before a revision."""
        if self.offered_at.get(character_id, 0) < revision:
            return Places()
        return self.brought_places.get(character_id, Places())

    def _versions(self, history: History, played_from: int) -> Iterator[tuple[str, Json, Places]]:
        """Yields each character's id, a state's fields as they were prepared for them, and their waiting places."""
        for key, character in self.characters.items():
            until = min(played_from, character.handed_over_at)
            if history.created_at < until:
                patches = [edit.patch for edit in history.edits if edit.revision < until]
                yield key, with_edits(history, patches), self._waiting_places(key, until)

    def cast_of(self, scene: Scene) -> list[str]:
        """Returns the ids of those who are in a scene."""
        cast = []
        for key in self.characters:
            waiting_cast = self._waiting_places(key, NEVER).casts.get(scene.id, ())
            if key in scene.cast or key in waiting_cast:
                cast.append(key)
        return cast

    def combatants_in(self, encounter: History, played_from: int) -> list[Json]:
        """Returns the JSON of their combatants in an encounter."""
        combatants = {}
        for key, fields, waiting in self._versions(encounter, played_from):
            for row in [*waiting.combatants.get(encounter.present.id, ()), *fields["combatants"]]:
                if row["character"] == key:
                    combatants[key] = row
        return list(combatants.values())

    def tokens_in(self, placement: History, played_from: int) -> dict[str, Json]:
        """Returns the JSON of their tokens in a placement, by their ids."""
        tokens = {}
        for key, fields, waiting in self._versions(placement, played_from):
            waiting_token = waiting.tokens.get(placement.present.id, {}).get(key)
            if waiting_token:
                tokens[key] = waiting_token.model_dump(mode="json")
            # The cells of a map that has been laid anew since are other cells.
            if fields["edition"] == placement.present.edition:
                for row in fields["tokens"]:
                    if row.pop("character") == key:
                        tokens[key] = row
        return tokens
