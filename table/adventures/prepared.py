"""Works out what the GM prepared: each state as it was first made, with the GM's edits and with none of the play.

Once play has touched a thing, some edits count as play too, such as revealing a pin or moving a foe that was met.
Where a history does not go back far enough, a fight's `Opening` stands in, wounds are healed, and secrets are assumed.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from core.storage import records
from core.storage.snapshot import Snapshot
from rules.board.placement import Token
from rules.board.state import Board
from rules.characters import Character
from rules.core.base import merged
from rules.core.parts.catalogue import CatalogueEntry
from rules.core.stage.state import Scene
from rules.tracker.opening import Opening
from rules.tracker.state import Combatant, Encounter
from rules.travel.state import Caravan, Chart
from table.adventures.arrivals import Arrival, arrivals_in, with_revealed
from table.adventures.carried_histories import NEVER
from table.adventures.histories import STAGES, History, is_in_fight, outline, read_histories, with_edits
from table.adventures.patches import Json, listed, rows_changed_to, without_fields, without_rows
from table.adventures.prepared_characters import CharacterRebuilder
from table.adventures.ready_made import ReadyMade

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
    films: list[Json] = field(default_factory=list)
    catalogue: dict[str, CatalogueEntry] = field(default_factory=dict)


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
    outlined = outline(history.kind, history.first)
    yield history.created_at, listed(outlined)
    for edit in history.edits:
        outlined = merged(outlined, edit.patch)
        yield edit.revision, listed(outlined)


def _all_secret(rows: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(row.but(secret=True) for row in rows)


def _present_rows(present: Iterable[Any], prepared: Iterable[Any]) -> tuple[Any, ...]:
    """Returns the places or legs that the route has now, each as it was prepared.

    An adventure is brought in and taken out outside the log. What it brings is secret until `_add_what_waits`.
    """
    prepared_by_id = {row.id: row for row in prepared}
    rows = []
    for row in present:
        rows.append(prepared_by_id.get(row.id) or row.but(secret=True))
    return tuple(rows)


def _assume_secrets(history: History) -> None:
    """Makes secret whatever play may have revealed before the first version of a state whose past is lost."""
    first = history.first
    if history.kind == "board":
        history.first = first.but(pins=_all_secret(first.pins), revealed=0)
    elif history.kind == "chart":
        history.first = first.but(places=_all_secret(first.places), legs=_all_secret(first.legs))
    elif history.kind == "film":
        history.first = first.but(missions=_all_secret(first.missions))
    elif history.kind == "ware":
        history.first = first.but(secret=True)


class _Rebuilder:
    """Rebuilds what was prepared in one campaign."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.game = snapshot.game
        self.histories = read_histories(snapshot)
        for history in self.histories.values():
            if history.past_is_lost:
                _assume_secrets(history)
        self.characters = self._histories_of("character")

        self.openings: dict[str, Opening] = {}
        """These stand in for the encounters that the log cannot rebuild, by the ids of those."""
        for opening in snapshot.collection("openings"):
            fight = self.histories.get(opening.encounter.id)
            if fight and (fight.has_gap or is_in_fight(fight.first)):
                self.openings[opening.encounter.id] = opening
        encounters = self._histories_of("encounter").values()
        self.character_rebuilder = CharacterRebuilder(self.game, self.openings.values(), encounters)

        heroes = {}
        for key, history in self.characters.items():
            if not history.first.npc and self.character_rebuilder.is_prepared(history):
                heroes[key] = history
        self.ready_made = ReadyMade(snapshot, heroes)

        self.quick_map_ids = {}
        for history in self._histories_of("placement").values():
            if history.present.encounter:
                self.quick_map_ids[history.present.encounter] = history.present.board
        self.shown_from: dict[str, int] = {}
        """This has the revision at which each map, and the route, came into play."""
        self._note_showings()

    def _histories_of(self, *kinds: str) -> dict[str, History]:
        return {key: history for key, history in self.histories.items() if history.kind in kinds}

    def _note_shown(self, key: str | None, revision: int) -> None:
        if key:
            self.shown_from[key] = min(revision, self.shown_from.get(key, NEVER))

    def _note_showings(self) -> None:
        for history in self._histories_of(*STAGES).values():
            for revision, stage in _versions(history):
                self._note_shown(stage.get("map"), revision)
                if stage["route"]:
                    self._note_shown("route", revision)
                for note in stage["gone_on"]:
                    self._note_shown(note["map"], revision)
        for key, history in self._histories_of("encounter").items():
            self._note_shown(history.present.map or self.quick_map_ids.get(key), history.played_from)
        for history in self._histories_of("route").values():
            self._note_shown("route", history.played_from)

    def encounter(self, history: History, npc_ids: Container[str]) -> Encounter:
        fields = with_edits(history, _patches_until_play(history, history.played_from))
        if history.first.id in self.openings:
            fields = listed(outline("encounter", self.openings[history.first.id].encounter))

        rows = []
        for row in self.ready_made.combatants_in(history, history.played_from):
            if row.get("zone") not in fields["zones"]:
                row = row | {"zone": None}
            rows.append(row)
        rows += [row for row in fields.pop("combatants") if row["character"] in npc_ids]

        combatants = []
        for combatant in rows:
            if not combatant["left"]:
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
        fields = with_edits(history, _patches_until_play(history, self.shown_from.get(present.id, NEVER)))
        earlier = Board(**fields, id=present.id, width=present.width, height=present.height)
        board = present.but(**{name: getattr(earlier, name) for name in fields})
        return board.but(covered=board.covered | present.covered)

    def _token_patches(self, history: History) -> Iterator[Json]:
        """Yields the edits of a placement. On a map that is in play, only someone who is not can still be prepared."""
        shown_from = self.shown_from.get(history.present.board, NEVER)
        for edit in history.edits:
            left_alone = set()
            if edit.revision >= shown_from and "edition" not in edit.patch:
                for key, character in self.characters.items():
                    if character.played_from <= edit.revision:
                        left_alone.add(key)
            yield without_rows(edit.patch, "tokens", left_alone)

    def tokens(self, history: History, board: Board) -> dict[str, Token]:
        if not history.created:
            starts = {}
            for key, token in history.first.tokens.items():
                starts[key] = token.but(cell=token.start or token.cell)
            history.first = history.first.but(tokens=starts)
        fields = with_edits(history, self._token_patches(history))
        tokens = {}
        if fields["edition"] == board.edition:
            for row in fields["tokens"]:
                character_id = row.pop("character")
                tokens[character_id] = Token.model_validate(row)

        for opening in self.openings.values():
            placement = opening.placement
            if placement and (placement.board, placement.edition) == (board.id, board.edition):
                for key, token in placement.tokens.items():
                    if opening.encounter.find(key):
                        tokens[key] = token
        return {key: token for key, token in tokens.items() if _is_on(board, token)}

    def _ready_made_tokens(self, history: History, board: Board) -> dict[str, Token]:
        tokens = {}
        if history.present.edition == board.edition:
            for key, row in self.ready_made.tokens_in(history, self.shown_from.get(board.id, NEVER)).items():
                tokens[key] = Token.model_validate(row)
        return {key: token for key, token in tokens.items() if _is_on(board, token)}

    def _add_maps(self, prepared: Prepared, npc_ids: Container[str]) -> None:
        quick_map_ids = {encounter.map for encounter in prepared.encounters.values()}
        for key, history in self._histories_of("board").items():
            if history.present.name or (history.present.in_use and key in quick_map_ids):
                prepared.boards[key] = self.board(history)
                prepared.tokens[key] = {}
        for history in self._histories_of("placement").values():
            board = prepared.boards.get(history.present.board)
            if board:
                for key, token in self.tokens(history, board).items():
                    if key in npc_ids:
                        prepared.tokens[board.id][key] = token
                prepared.tokens[board.id] |= self._ready_made_tokens(history, board)

    def _add_route_and_film(self, prepared: Prepared) -> None:
        route_from = self.shown_from.get("route", NEVER)
        for history in self._histories_of("chart").values():
            edited = Chart.model_validate(with_edits(history, _patches_until_play(history, route_from)))
            present = history.present
            places = _present_rows(present.places, edited.places)
            legs = _present_rows(present.legs, edited.legs)
            prepared.chart = edited.but(places=places, legs=legs, image=present.image)
        for history in self._histories_of("route").values():
            prepared.caravan = Caravan.model_validate(with_edits(history, _patches_until_play(history, route_from)))
        for history in self._histories_of("film").values():
            assert self.game.films
            versions = []
            for _revision, fields in _versions(history):
                versions.append(self.game.films.state_type.model_validate(fields))
            prepared.films = self.game.films.as_prepared(versions)

    def made_secret_ids(self) -> set[str]:
        """Returns the ids of the places, legs and catalogue entries that an edit has made secret."""
        secret_ids = set()
        for key, history in self._histories_of("chart", "ware").items():
            for edit in history.edits:
                if edit.patch.get("secret"):
                    secret_ids.add(key)
                secret_ids.update(rows_changed_to(edit.patch, "secret", True))
        return secret_ids

    def prepared(self) -> Prepared:
        prepared = Prepared()
        for key, history in self.characters.items():
            if self.character_rebuilder.is_prepared(history):
                prepared.characters[key] = self.character_rebuilder.rebuild(history)
        npc_ids = {key for key, character in prepared.characters.items() if character.npc}
        for key, history in self._histories_of("encounter").items():
            prepared.encounters[key] = self.encounter(history, npc_ids)
        self._add_maps(prepared, npc_ids)
        self._add_route_and_film(prepared)
        for key, history in self._histories_of("ware").items():
            if not history.present.proposed_by:
                was_secret = any(fields["secret"] for _revision, fields in _versions(history))
                prepared.catalogue[key] = history.present.but(secret=was_secret)

        for record in self.snapshot.campaign.records.filter(kind="scene").exclude(state=""):
            scene = records.decode(self.game, record.kind, record.state, record.format)
            npcs = [key for key in scene.cast if key in npc_ids]
            prepared.scenes[scene.id] = scene.but(cast=(*npcs, *self.ready_made.cast_of(scene)))
        return prepared


def _is_on(board: Board, token: Token) -> bool:
    return token.cell[0] < board.width and token.cell[1] < board.height


def _add_what_waits(prepared: Prepared, arrival: Arrival) -> None:
    """Puts an adventure that was brought in as its writer meant it. All of it arrives secret, and some of it waits."""
    if prepared.chart:
        prepared.chart = with_revealed(prepared.chart, set(arrival.open_on_route))
    if arrival.setting_out and prepared.caravan.at is None:
        prepared.caravan = arrival.setting_out
    for key in prepared.catalogue.keys() & set(arrival.open_in_catalogue):
        prepared.catalogue[key] = prepared.catalogue[key].but(secret=False)
    prepared.films += arrival.waiting_films


def read_prepared(snapshot: Snapshot) -> Prepared:
    """Returns the characters, scenes, encounters, maps, route and films of a campaign, as they were before play."""
    rebuilder = _Rebuilder(snapshot)
    prepared = rebuilder.prepared()
    made_secret_ids = rebuilder.made_secret_ids()
    for arrival in arrivals_in(snapshot):
        on_route = tuple(key for key in arrival.open_on_route if key not in made_secret_ids)
        in_catalogue = tuple(key for key in arrival.open_in_catalogue if key not in made_secret_ids)
        _add_what_waits(prepared, arrival.but(open_on_route=on_route, open_in_catalogue=in_catalogue))
    return prepared
