"""Works out what the GM prepared: each state as it was first made, with the GM's edits and with none of the play.

Once play has touched a thing, some edits count as play too, such as revealing a pin or moving a foe that was met.
Where the log does not go back far enough, a fight's `Opening` stands in for it, and wounds are healed.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast

from core.storage.snapshot import Snapshot
from rules.board.state import Board, Token
from rules.characters import Character
from rules.core.base import merged
from rules.core.parts.catalogue import CatalogueEntry
from rules.core.stage.state import Scene
from rules.tracker.opening import Opening
from rules.tracker.state import Combatant, Encounter
from rules.travel.state import Caravan, Chart
from table.adventures.histories import NEVER, STAGES, History, is_in_fight, outline, read_histories
from table.adventures.patches import Json, listed, without_fields, without_rows

CHANGED_BY_PLAY = frozenset(
    {"secret", "hidden", "locked", "open", "fog", "dark", "darkness_hides", "covered", "revealed", "at", "health"}
)
"""Once a map, an encounter or the route is in play, a change to a field of one of these names is part of the play."""


@dataclass
class Prepared:
    """These are a campaign's states as they were prepared, by their ids, in the order in which they were made."""

    characters: dict[str, Character] = field(default_factory=dict)
    scenes: dict[str, Scene] = field(default_factory=dict)
    encounters: dict[str, Encounter] = field(default_factory=dict)
    """An encounter's `map` names its quick map too."""
    boards: dict[str, Board] = field(default_factory=dict)
    tokens: dict[str, dict[str, Token]] = field(default_factory=dict)
    """Each map has its tokens, by the ids of their characters."""
    chart: Chart | None = None
    caravan: Caravan = field(default_factory=Caravan)
    film: Json | None = None
    catalogue: dict[str, CatalogueEntry] = field(default_factory=dict)


def _with_edits(history: History, patches: Iterable[Json]) -> Json:
    """Returns the followed fields of a state's first version, with some of its edits applied."""
    fields: Json = listed(reduce(merged, patches, outline(history.kind, history.first)))
    return fields


def _patches_until_play(history: History, played_from: int) -> Iterator[Json]:
    """Yields a state's edits, of which those from a revision on leave alone whatever play changes."""
    for edit in history.edits:
        is_laid_anew = "edition" in edit.patch
        if edit.revision < played_from or is_laid_anew:
            yield edit.patch
        else:
            yield without_fields(edit.patch, CHANGED_BY_PLAY)


def _versions(history: History) -> Iterator[tuple[int, Json]]:
    """Yields each version of a state's followed fields, with the revision that made it."""
    revisions = [history.created_at, *(edit.revision for edit in history.edits)]
    patches = (edit.patch for edit in history.edits)
    outlines = accumulate(patches, merged, initial=outline(history.kind, history.first))
    for revision, fields in zip(revisions, outlines, strict=True):
        yield revision, listed(fields)


def _was_imported(snapshot: Snapshot) -> bool:
    """Returns whether the campaign came from a file, whose log has no earlier states."""
    entries = snapshot.campaign.entries.filter(in_force=False).alias(text=Cast("events", TextField()))
    return entries.filter(text__contains='"campaign_imported"').exists()


class _Rebuilder:
    """Rebuilds what was prepared in one campaign."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.game = snapshot.game
        self.histories = read_histories(snapshot.campaign)
        self.characters = self._of("character")
        self.was_imported = _was_imported(snapshot)
        self.gm_ids = snapshot.gm_ids

        self.openings: dict[str, Opening] = {}
        """These stand in for the encounters that the log cannot rebuild, by the ids of those."""
        self.unlooted: dict[str, Json] = {}
        for opening in snapshot.collection("openings"):
            history = self.histories.get(opening.encounter.id)
            if history and (history.has_gap or is_in_fight(history.first)):
                self.openings[opening.encounter.id] = opening
        self.opening_foes = {foe.id: foe for opening in self.openings.values() for foe in opening.foes}
        for history in self._of("encounter").values():
            self.unlooted |= {combatant.character: combatant.unlooted for combatant in history.first.combatants}

        self.quick_map_ids = {}
        for history in self._of("placement").values():
            if history.present.encounter:
                self.quick_map_ids[history.present.encounter] = history.present.board
        self.shown_from: dict[str, int] = {}
        """This has the revision at which each map, and the route, came into play."""
        self._note_showings()

    def _of(self, *kinds: str) -> dict[str, History]:
        return {key: history for key, history in self.histories.items() if history.kind in kinds}

    def _note_shown(self, key: str | None, revision: int) -> None:
        if key:
            self.shown_from[key] = min(revision, self.shown_from.get(key, NEVER))

    def _note_showings(self) -> None:
        for history in self._of(*STAGES).values():
            for revision, stage in _versions(history):
                self._note_shown(stage.get("map"), revision)
                self._note_shown("route" if stage["route"] else None, revision)
                for note in stage["gone_on"]:
                    self._note_shown(note["map"], revision)
        for key, history in self._of("encounter").items():
            self._note_shown(history.present.map or self.quick_map_ids.get(key), history.played_from)
        for history in self._of("route").values():
            self._note_shown("route", history.played_from)

    def _claimed_by(self, revision: int) -> set[str]:
        """Returns the ids of the characters that had been given to a player by a revision."""
        return {key for key, history in self.characters.items() if history.handed_over_at <= revision}

    def _is_ready_made(self, history: History) -> bool:
        """Returns whether a player character was made for anyone to claim, whether or not someone has done so since."""
        if not history.created:
            return history.first.unclaimed and not self.was_imported
        if history.creator not in self.gm_ids:
            return False
        return history.first.unclaimed or history.released_at < history.handed_over_at

    def _is_prepared(self, history: History) -> bool:
        present = history.present
        if present.extra:
            return present.id in self.opening_foes or not present.erased
        if present.binned or present.erased:
            return False
        return present.npc or self._is_ready_made(history)

    def _character_patches(self, history: History) -> Iterator[Json]:
        for edit in history.edits:
            is_in_play = edit.revision >= history.played_from
            if edit.revision >= history.handed_over_at or (is_in_play and history.first.extra):
                return
            patch = dict(edit.patch)
            # A foe's letter becomes a number as it is seen, and a new name for someone who was met is a revelation.
            if is_in_play or "renamed" not in edit.codes:
                patch.pop("name", None)
            if is_in_play:
                patch.pop("effects", None)
            yield patch

    def _may_be_hurt(self, history: History) -> bool:
        """Returns whether play may have touched even the oldest version of a character that the log has."""
        if history.has_gap:
            return True
        first = history.first
        return not history.created and (self.was_imported or first.archived or is_in_fight(first))

    def character(self, history: History) -> Character:
        first = history.first
        if first.id in self.opening_foes:
            fields = listed(outline("character", self.opening_foes[first.id]))
        else:
            fields = _with_edits(history, self._character_patches(history))
        is_guessed = first.id not in self.opening_foes and self._may_be_hurt(history)
        if is_guessed:
            fields["sheet"] |= self.unlooted.get(first.id, {})
        character: Character = self.game.character_type(**fields, npc=first.npc, extra=first.extra)
        return character.but(sheet=character.sheet.unhurt(), effects=()) if is_guessed else character

    def encounter(self, history: History, cast: Container[str]) -> Encounter:
        patches = []
        for edit, patch in zip(history.edits, _patches_until_play(history, history.played_from), strict=True):
            patches.append(without_rows(patch, "combatants", self._claimed_by(edit.revision)))
        fields = _with_edits(history, patches)
        if history.first.id in self.openings:
            fields = listed(outline("encounter", self.openings[history.first.id].encounter))

        # The party that a new encounter starts with is the players', and only a ready-made one is prepared.
        claimed_ids = self._claimed_by(history.created_at)
        combatants = []
        for combatant in fields.pop("combatants"):
            character_id = combatant["character"]
            if character_id in cast and character_id not in claimed_ids and not combatant["left"]:
                shared_fields = {name: value for name, value in combatant.items() if name in Combatant.model_fields}
                combatants.append(Combatant.model_validate(shared_fields))
        # An edit does not say how it changed the order.
        combatants.sort(key=lambda combatant: -combatant.initiative.total if combatant.initiative else NEVER)
        # Its quick map may have become a lasting one since.
        fields["map"] = fields.get("map") or history.present.map or self.quick_map_ids.get(fields["id"])
        return Encounter(**fields, combatants=tuple(combatants))

    def board(self, history: History) -> Board:
        """Returns a map as it is drawn now, with its fog, its locks and its secrets as they were before play."""
        present: Board = history.present
        fields = _with_edits(history, _patches_until_play(history, self.shown_from.get(present.id, NEVER)))
        earlier = Board(**fields, id=present.id, width=present.width, height=present.height)
        board = present.but(**{name: getattr(earlier, name) for name in fields})
        if self.was_imported and not history.created:
            board = board.but(revealed=0)
        return board.but(covered=board.covered | present.covered)

    def _token_patches(self, history: History) -> Iterator[Json]:
        """Yields the edits of a placement. On a map that is in play, only someone who is not can still be prepared."""
        shown_from = self.shown_from.get(history.present.board, NEVER)
        for edit in history.edits:
            left_alone = self._claimed_by(edit.revision)
            if edit.revision >= shown_from and "edition" not in edit.patch:
                left_alone |= {key for key, each in self.characters.items() if each.played_from <= edit.revision}
            yield without_rows(edit.patch, "tokens", left_alone)

    def tokens(self, history: History, board: Board) -> dict[str, Token]:
        if not history.created:
            starts = {key: token.but(cell=token.start or token.cell) for key, token in history.first.tokens.items()}
            history.first = history.first.but(tokens=starts)
        fields = _with_edits(history, self._token_patches(history))
        tokens = {}
        if fields["edition"] == board.edition:
            tokens = {token.pop("character"): Token.model_validate(token) for token in fields["tokens"]}

        for opening in self.openings.values():
            placement = opening.placement
            if placement and (placement.board, placement.edition) == (board.id, board.edition):
                tokens |= {key: token for key, token in placement.tokens.items() if opening.encounter.find(key)}
        return {key: token for key, token in tokens.items() if _is_on(board, token)}

    def _add_maps(self, prepared: Prepared) -> None:
        quick_map_ids = {encounter.map for encounter in prepared.encounters.values()}
        for key, history in self._of("board").items():
            if history.present.name or (history.present.in_use and key in quick_map_ids):
                prepared.boards[key] = self.board(history)
                prepared.tokens[key] = {}
        for history in self._of("placement").values():
            board = prepared.boards.get(history.present.board)
            if board:
                tokens = self.tokens(history, board)
                prepared.tokens[board.id] |= {key: tokens[key] for key in prepared.characters if key in tokens}

    def _add_route_and_film(self, prepared: Prepared) -> None:
        route_from = self.shown_from.get("route", NEVER)
        for history in self._of("chart").values():
            prepared.chart = Chart.model_validate(_with_edits(history, _patches_until_play(history, route_from)))
        for history in self._of("route").values():
            prepared.caravan = Caravan.model_validate(_with_edits(history, _patches_until_play(history, route_from)))
        for history in self._of("film").values():
            assert self.game.films
            films = [self.game.films.state_type.model_validate(fields) for _revision, fields in _versions(history)]
            prepared.film = self.game.films.as_prepared(films)

    def prepared(self) -> Prepared:
        prepared = Prepared()
        for key, history in self.characters.items():
            if self._is_prepared(history):
                prepared.characters[key] = self.character(history)
        for key, history in self._of("encounter").items():
            prepared.encounters[key] = self.encounter(history, prepared.characters)
        self._add_maps(prepared)
        self._add_route_and_film(prepared)
        for key, history in self._of("ware").items():
            if not history.present.proposed_by:
                was_secret = any(fields["secret"] for _revision, fields in _versions(history))
                prepared.catalogue[key] = history.present.but(secret=was_secret)

        scene_keys = list(self.snapshot.campaign.records.filter(kind="scene").values_list("key", flat=True))
        scenes: dict[str, Any] = self.snapshot.load(scene_keys, Scene)
        prepared.scenes = {key: scenes[key] for key in scene_keys if key in scenes}
        return prepared


def _is_on(board: Board, token: Token) -> bool:
    return token.cell[0] < board.width and token.cell[1] < board.height


def read_prepared(snapshot: Snapshot) -> Prepared:
    """Returns the characters, scenes, encounters, maps, route and film of a campaign, as they were before play."""
    return _Rebuilder(snapshot).prepared()
