"""Reads from the log how each state began, how the GM has edited it, and when play first touched it.

Every entry keeps the states that it replaced, for undo. So the log already holds every version of a state, and no
command has to do anything for the sake of adventures. An entry's events say whether it was an edit or play.
An imported campaign's log begins at its import, so the histories that its file carried are put in front.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from core.models import Campaign, Entry, Record
from core.storage import formats, records, write_priority
from core.storage.snapshot import Snapshot
from rules.characters import Character
from rules.core.base import difference, merged
from rules.core.game import Game
from rules.tracker.state import Encounter
from table.adventures.carried_histories import NEVER, CarriedHistory, Edit, carried_in
from table.adventures.patches import Json, keyed, listed, without_fields

LOOK_FIELDS = ("crop", "colour", "drawing")
GROUP_STAGE = "group_stage"
STAGES = ("stage", GROUP_STAGE)
FOLLOWED_FIELDS: dict[str, set[str] | None] = {
    "character": {"id", "name", "sheet", "effects", "portrait", "token_size", "dark_sight", *LOOK_FIELDS},
    "encounter": {"id", "name", "scene", "map", "zones", "combatants"},
    "board": {"edition", "fog", "dark", "darkness_hides", "covered", "revealed", "pins", "doors"},
    "placement": {"edition", "tokens"},
    "chart": None,
    "route": {"at", "supplies", "vehicle"},
    "film": None,
    "ware": {"secret"},
    **{kind: {"map", "gone_on", "route"} for kind in STAGES},
}
"""These fields of each kind of state are followed through the log. None stands for all of them."""
ALWAYS_FOLLOWED = ("board", "chart", "film", "ware", *STAGES)
"""Every change to a state of these kinds counts as an edit, whatever its events are."""
ROUTE_REVEALS = frozenset({"place_revealed", "leg_revealed"})
SIDE_EFFECTS = frozenset({"encounter_opened", "revealed", "foes_met", "place_revealed"})
"""These events come with some edits, such as placing foes, and do not make play of them."""


@dataclass
class History:
    """This is what the log tells of one state."""

    kind: str
    present: Any
    first: Any = None
    """This is the oldest version that the log has."""
    edits: list[Edit] = field(default_factory=list)
    """The oldest comes first."""
    created_at: int = 0
    made_by_gm: bool = False
    past_is_lost: bool = False
    """It came in a campaign's file that carried no history of it, so play may have touched even `first`."""
    has_gap: bool = False
    """Some entries in between have been forgotten, as happens when a character is erased."""
    played_from: int = NEVER
    handed_over_at: int = NEVER
    released_at: int = NEVER

    @property
    def was_changed(self) -> bool:
        return bool(self.edits) or self.played_from != NEVER

    @property
    def created(self) -> bool:
        """Whether the log has the state's creation. It does not if the state's past is lost, for one."""
        return self.created_at > 0


def outline(kind: str, state: Any) -> Json:
    """Returns the fields of a state that are followed, in the form to which an edit applies."""
    fields = state.model_dump(mode="json", include=FOLLOWED_FIELDS[kind])
    if kind == "placement":
        rows = []
        for key, token in fields["tokens"].items():
            rows.append(token | {"character": key})
        fields["tokens"] = rows
    outlined: Json = keyed(fields)
    return outlined


def with_edits(history: History, patches: Iterable[Json]) -> Json:
    """Returns the followed fields of a state's first version, with some of its edits applied."""
    outlined = outline(history.kind, history.first)
    for patch in patches:
        outlined = merged(outlined, patch)
    fields: Json = listed(outlined)
    return fields


def is_in_fight(state: object) -> bool:
    """Returns whether a state is a character who is fighting, or an encounter whose fight has begun."""
    if isinstance(state, Character):
        return state.encounter is not None
    return isinstance(state, Encounter) and state.phase != "preparation"


def _tells_of_an_edit(game: Game, codes: frozenset[str]) -> bool:
    """Returns whether some events are all edits. Play causes some of those too, but then has an event of its own."""
    own_codes = codes - SIDE_EFFECTS
    return bool(own_codes) and own_codes <= game.log.edits


def _comes_to_light(before: Any, after: Any) -> bool:
    """Returns whether the party meets a character or an encounter. Even erasing a wall can bring that about."""
    if isinstance(before, Character):
        return before.npc and before.exposure == "hidden" and after.exposure != "hidden"
    return isinstance(before, Encounter) and before.secret and not after.secret


class _Tracer:
    """Follows one record back through the log, from its newest entry to its oldest."""

    def __init__(self, snapshot: Snapshot, record: Record) -> None:
        self.game = snapshot.game
        self.gm_ids = snapshot.gm_ids
        self.kind = record.kind
        self.version = (record.state, record.format)
        """This is the state as the entry that comes next left it. It is parsed only if that entry is an edit."""
        self.stamp = record.stamp
        self.history = History(record.kind, self._state())

    def _state(self) -> Any:
        return records.decode(self.game, self.kind, *self.version)

    def step_back(self, entry: Entry, stamps: list[int], replaced: str | None, codes: frozenset[str]) -> None:
        """Takes in one entry. `replaced` is None if the entry only relied on the state."""
        stamp_before, stamp_after = stamps
        if stamp_after > self.stamp:
            # The entry was written after the record had been read.
            return
        self.history.has_gap |= stamp_after != self.stamp
        self.stamp = stamp_before
        if replaced == "":
            self.history.created_at = entry.revision
            self.history.made_by_gm = entry.author_id in self.gm_ids
        elif replaced is not None:
            self._note_change(entry, replaced, codes)

    def _note_change(self, entry: Entry, replaced: str, codes: frozenset[str]) -> None:
        history = self.history
        if "handed_over" in codes:
            history.handed_over_at = entry.revision
        if "released" in codes:
            history.released_at = entry.revision

        is_deletion = not self.version[0]
        if is_deletion:
            self.version = (replaced, entry.format)
            return

        is_edit = self.kind in ALWAYS_FOLLOWED or _tells_of_an_edit(self.game, codes)
        after: Any = self._state() if is_edit else None
        self.version = (replaced, entry.format)
        before = self._state() if is_edit else None
        if not is_edit or is_in_fight(before) or is_in_fight(after) or _comes_to_light(before, after):
            history.played_from = entry.revision
            return
        if isinstance(before, Character) and before.npc and before.exposure != "hidden":
            # Someone whom the party has met may be wounded or healed by an edit, and that is play.
            before = before.but(sheet=before.sheet.unhurt())
            after = after.but(sheet=after.sheet.unhurt())
        patch = difference(outline(self.kind, before), outline(self.kind, after))
        # The players are told of a revealed place even if the route was never shown. Only the start is preparation.
        if codes & ROUTE_REVEALS and "party_is_at" not in codes:
            patch = without_fields(patch, {"secret"})
        history.edits.append(Edit(revision=entry.revision, patch=patch, renames="renamed" in codes))

    def finish(self) -> History:
        history = self.history
        history.edits.reverse()
        history.first = history.present
        if history.was_changed or history.present is None:
            history.first = self._state()
        return history


def _was_imported(campaign: Campaign) -> bool:
    """Returns whether the campaign came from a file."""
    entries = campaign.entries.filter(in_force=False).alias(text=Cast("events", TextField()))
    return entries.filter(text__contains='"campaign_imported"').exists()


def _put_in_front(game: Game, carried: CarriedHistory, history: History) -> None:
    """Makes a history that begins at an import go back as far as the earlier campaign's did."""
    if carried.first is not None:
        history.first = records.decode(game, history.kind, json.dumps(carried.first), carried.first_format)
    history.edits = [*carried.edits, *history.edits]
    history.created_at = carried.created_at
    history.made_by_gm = carried.made_by_gm
    history.past_is_lost = carried.past_is_lost
    history.has_gap |= carried.has_gap
    history.played_from = min(history.played_from, carried.played_from)
    history.handed_over_at = min(history.handed_over_at, carried.handed_over_at)
    history.released_at = min(history.released_at, carried.released_at)


def _trace_log(snapshot: Snapshot) -> dict[str, History]:
    """Returns what the campaign's own log tells of each state."""
    campaign = snapshot.campaign
    # A group's stage is deleted when the group ends, and still tells which maps that group was shown.
    followed = campaign.records.filter(~Q(state="") | Q(kind=GROUP_STAGE), kind__in=FOLLOWED_FIELDS)
    tracers = {record.key: _Tracer(snapshot, record) for record in followed}

    actions = campaign.entries.filter(in_force=True, kind=Entry.Kind.ACTION).order_by("-revision")
    needed_fields = ("campaign", "revision", "author", "format", "events", "stamps", "before")
    for entry in actions.only(*needed_fields).iterator(chunk_size=100):
        # A long log keeps the processor busy, which commands need too.
        write_priority.give_way()
        replaced_states = formats.unpack(entry.before)
        codes = frozenset(event["code"] for event in entry.events)
        for key in entry.stamps.keys() & tracers.keys():
            tracers[key].step_back(entry, entry.stamps[key], replaced_states.get(key), codes)
    return {key: tracer.finish() for key, tracer in tracers.items()}


def read_histories(snapshot: Snapshot) -> dict[str, History]:
    """Returns the history of each state that play can change, by its record's key, with the oldest record first."""
    traced = _trace_log(snapshot)
    carried_histories = carried_in(snapshot.campaign)
    for key, carried in carried_histories.items():
        if carried.kind == GROUP_STAGE and key not in traced:
            traced[key] = History(GROUP_STAGE, present=None)
    was_imported = _was_imported(snapshot.campaign)

    histories = {}
    for key, history in traced.items():
        if key in carried_histories:
            _put_in_front(snapshot.game, carried_histories[key], history)
        else:
            history.past_is_lost = was_imported and not history.created
        if is_in_fight(history.first):
            history.played_from = 0
        # A group's stage has no version at all if its making was undone.
        if history.first is not None:
            histories[key] = history
    return histories
