"""Works out which characters the GM prepared, and how each of them was before play."""

from collections.abc import Iterable, Iterator

from rules.characters import Character
from rules.core.game import Game
from rules.tracker.opening import Opening
from table.adventures.histories import History, is_in_fight, outline, with_edits
from table.adventures.patches import Json, listed, without_fields


class CharacterRebuilder:
    """Rebuilds characters from their histories. `openings` are those of the fights that the log cannot rebuild."""

    def __init__(self, game: Game, openings: Iterable[Opening], encounters: Iterable[History]) -> None:
        self.game = game
        self.opening_foes: dict[str, Character] = {}
        for opening in openings:
            for foe in opening.foes:
                self.opening_foes[foe.id] = foe
        self.unlooted: dict[str, Json] = {}
        for encounter in encounters:
            for combatant in encounter.first.combatants:
                self.unlooted[combatant.character] = combatant.unlooted

    def _is_ready_made(self, history: History) -> bool:
        """Returns whether a player character was made for anyone to claim, whether or not someone has done so since."""
        if not history.created:
            return history.first.unclaimed and not history.past_is_lost
        if not history.made_by_gm:
            return False
        return history.first.unclaimed or history.released_at < history.handed_over_at

    def is_prepared(self, history: History) -> bool:
        """Returns whether a character belongs in an adventure, as an NPC or as one that is ready-made."""
        present = history.present
        if present.extra:
            return present.id in self.opening_foes or not present.erased
        if present.binned or present.erased:
            return False
        return present.npc or self._is_ready_made(history)

    def _patches(self, history: History) -> Iterator[Json]:
        """Yields the edits of a character, without the parts of them that were play."""
        for edit in history.edits:
            is_in_play = edit.revision >= history.played_from
            if edit.revision >= history.handed_over_at or (is_in_play and history.first.extra):
                return
            patch = dict(edit.patch)
            # A foe's letter becomes a number as it is seen, and a new name for someone who was met is a revelation.
            if is_in_play or not edit.renames:
                patch.pop("name", None)
            if is_in_play:
                patch.pop("effects", None)
                # The campaign's own gauges are moved by edits, in play too.
                patch = without_fields(patch, {"own_numbers"})
            yield patch

    def _may_be_hurt(self, history: History) -> bool:
        """Returns whether play may have touched even the oldest version of a character that the log has."""
        if history.has_gap:
            return True
        first = history.first
        # A ready-made character that an adventure has brought waits in the archive, out of sight.
        was_put_away = first.archived and first.exposure != "hidden"
        return not history.created and (history.past_is_lost or was_put_away or is_in_fight(first))

    def rebuild(self, history: History) -> Character:
        """Returns a character as it was before play."""
        first = history.first
        if first.id in self.opening_foes:
            fields = listed(outline("character", self.opening_foes[first.id]))
        else:
            fields = with_edits(history, self._patches(history))
        is_guessed = first.id not in self.opening_foes and self._may_be_hurt(history)
        if is_guessed:
            fields["sheet"] |= self.unlooted.get(first.id, {})
        character: Character = self.game.character_type(**fields, npc=first.npc, extra=first.extra)
        if is_guessed:
            return character.but(sheet=character.sheet.unhurt(), effects=())
        return character
