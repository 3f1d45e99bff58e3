"""Reads a campaign as it is at one revision. Each record is read at most once, however many viewers are shown it."""

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any, TypeVar

from django.utils.functional import cached_property

from core.models import Campaign, Membership, Record, Role
from core.storage import sql
from core.storage.kinds import KINDS, SINGLE
from core.storage.memo import ANY_STATE, Memo, once_a_revision
from core.storage.state_cache import STATES
from rules.characters import Character, Viewer
from rules.core.base import Frozen
from rules.core.game import Game
from rules.core.goods.stash import Stash
from rules.core.groups.state import TOGETHER, Groups, groups_in
from rules.core.groups.viewpoint import as_known_to
from rules.core.mentions import mentions
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.core.stage.state import Stage
from rules.core.time.clock import Clock
from rules.dice.source import Dice
from rules.errors import MissingError
from rules.tracker.state import Encounter
from rules.world import World

State = TypeVar("State")

FIRST_CLOCK = Clock()
EMPTY_STAGE = Stage()
NO_DICE = Dice(Random(0))
"""A play that is only looked at never rolls these."""
ROOM_FOR_A_NUMBERED_NAME = 34
CHARACTER_LISTS = ("party", "npcs", "archive", "bin")


@lru_cache(maxsize=256)
def _ruleset(game: Game, house_rules: str) -> Ruleset:
    ruleset: Ruleset = game.ruleset(json.loads(house_rules))
    return ruleset


def _preloaded_collections() -> list[str]:
    """Returns the names of the collections that nearly every request needs. They are read in one query."""
    names = [SINGLE]
    for kind in KINDS.values():
        names += kind.preloaded
    return names


class Snapshot:
    """A campaign's states and members. It notes in `memo` which states are read."""

    viewpoint: Hashable = None
    """This is set only in a `GroupSnapshot`."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.game = campaign.game
        self.ruleset: Any = _ruleset(self.game, campaign.house_rules_now)
        self.memo = Memo()
        self._records: dict[str, Record] = {}
        self._states: dict[str, Any] = {}
        self._preloaded: list[Record] | None = None
        self._read_ahead: dict[str, list[Record]] = {}

    @property
    def stored(self) -> "Snapshot":
        """The snapshot that has the states as they are stored, with what all the groups know pooled."""
        return self

    def seen_by(self, viewer: Viewer) -> "Snapshot":
        """Returns the campaign as a viewer's group knows it. A GM who has chosen none gets what any group knows."""
        if not self.groups.groups or (viewer.gm and viewer.group is None):
            return self.stored
        # A player may have a character in another group, or have come from one. Those beside them must not see more.
        user_id = viewer.id if viewer.id in _better_informed(self.stored, viewer.group) else None
        return _group_snapshot(self.stored, viewer.group, viewer.gm, user_id)

    def as_saved(self) -> "Snapshot":
        """Returns the campaign as it is after a write has changed some of these records, without reading it again."""
        saved = Snapshot(self.campaign)
        saved._records = self._records
        saved.members = self.members
        if self._preloaded is not None:
            names = _preloaded_collections()
            saved._preloaded = [record for record in self._records.values() if record.collection in names]
            saved._preloaded.sort(key=lambda record: record.pk)
        return saved

    @property
    def records(self) -> dict[str, Record]:
        """The rows that have been read so far, by their keys."""
        self.memo.reads.add(ANY_STATE)
        return self._records

    def _keep(self, rows: list[Record]) -> list[Record]:
        """Stores rows that have just been read. A row that was read before stays, since a write may have changed it."""
        return [self._records.setdefault(row.key, row) for row in rows]

    def preload(self) -> list[Record]:
        """Returns the records that nearly every request needs, and reads them if it has not yet."""
        if self._preloaded is None:
            self._preloaded = self._keep(sql.records_on(self.campaign.id, _preloaded_collections()))
        return self._preloaded

    def _state(self, key: str) -> Any:
        """Returns the state of a record that has been read, or None if there is no such record."""
        if key in self._states:
            return self._states[key]
        state = None
        if key in self._records:
            state = STATES.state_of(self.game, self._records[key])
        if isinstance(state, Character) and state.owner and state.owner not in self.players:
            # An undo can bring back an owner who has since left, or become a spectator.
            state = state.but(owner=None)
        self._states[key] = state
        return state

    def load(self, keys: Iterable[str], kind: type[State]) -> dict[str, State]:
        """Returns the states with these keys. A key that names no state of this kind is left out."""
        keys = list(keys)
        if not keys:
            return {}
        self.memo.reads.update(keys)
        self.preload()
        unread = [key for key in keys if key not in self._records and key not in self._states]
        if unread:
            self._keep(sql.records_with(self.campaign.id, set(unread)))

        states = {}
        for key in keys:
            state = self._state(key)
            if isinstance(state, kind):
                states[key] = state
        return states

    @once_a_revision
    def collection(self, name: str) -> list[Any]:
        """Returns the states in a collection, such as `party` or `archive`, oldest first."""
        self.memo.reads.add(name)
        if name in _preloaded_collections():
            rows = self.preload()
        elif name in self._read_ahead:
            rows = self._read_ahead[name]
        else:
            rows = self._keep(sql.records_on(self.campaign.id, [name]))
        return [self._state(row.key) for row in rows if row.collection == name]

    @property
    def singles(self) -> dict[str, Any]:
        """The states of which a campaign has just one, such as its clock, by the names of their kinds."""
        self.memo.reads.add(SINGLE)
        return self._singles

    @cached_property
    def _singles(self) -> dict[str, Any]:
        singles = {}
        for row in self.preload():
            if row.collection == SINGLE and row.state:
                singles[row.kind] = self._state(row.key)
        return singles

    @property
    def clock(self) -> Clock:
        return self.singles.get("clock") or FIRST_CLOCK

    @property
    def stash(self) -> Stash:
        return self.singles.get("stash") or Stash()

    @property
    def groups(self) -> Groups:
        """Who is with whom. This reads nothing in a campaign whose party has never split."""
        self.memo.reads.add(SINGLE)
        return groups_in(self.singles) if self.campaign.has_split else TOGETHER

    def groups_of(self, user_id: str | None) -> tuple[str, ...]:
        """Returns the ids of the groups that a player or a spectator is in."""
        if not self.groups.groups:
            return ()
        return self.groups.of_member(user_id, self.collection("party"))

    def placed(self, viewer: Viewer, choice: str | None = None) -> Viewer:
        """Returns a member with their group. A choice of one that is gone, or is not theirs, is ignored."""
        if not self.groups.groups:
            return viewer
        chosen = self.groups.find(choice)
        group_id = chosen.id if chosen else None
        if not viewer.gm:
            own_ids = self.groups_of(viewer.id)
            if group_id not in own_ids:
                group_id = own_ids[0]
        return replace(viewer, group=group_id)

    def stage_in(self, group_id: str | None) -> Stage:
        """Returns a group's stage or, with None, the campaign's own. That is empty until something is shown."""
        if group_id:
            return self.load([group_id], Stage).get(group_id, EMPTY_STAGE)
        return self.singles.get("stage") or EMPTY_STAGE

    @property
    def stages(self) -> list[Stage]:
        """The campaign's own stage, and that of each group."""
        return [self.stage_in(group_id) for group_id in (None, *self.groups.ids)]

    @cached_property
    def members(self) -> list[Membership]:
        """The members with their users, in the order that they joined."""
        return sql.members(self.campaign)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each member's name, by their user id. Namesakes are numbered in the order that they joined."""
        names: dict[str, str] = {}
        for member in self.members:
            name = member.user.name
            number = 1
            while name in names.values():
                number += 1
                name = f"{member.user.name[:ROOM_FOR_A_NUMBERED_NAME]} ({number})"
            names[member.user_id] = name
        return names

    @cached_property
    def players(self) -> dict[str, str]:
        """The names of the members who may own a character, by their user ids."""
        players = {}
        for member in self.members:
            if member.role != Role.SPECTATOR:
                players[member.user_id] = self.names[member.user_id]
        return players

    @cached_property
    def gm_ids(self) -> tuple[str, ...]:
        return tuple(member.user_id for member in self.members if member.role == Role.GM)

    @cached_property
    def spectator_ids(self) -> tuple[str, ...]:
        return tuple(member.user_id for member in self.members if member.role == Role.SPECTATOR)

    def everyone(self) -> list[Character]:
        """Returns the party and then the NPCs, hidden or not."""
        return [*self.collection("party"), *self.collection("npcs")]

    def character(self, key: str, viewer: Viewer) -> Character:
        """Returns a character as the viewer last saw it. Raises `MissingError` if they do not know of it."""
        known = viewer.known_among(self.load([key], Character).values())
        if not known or known[0].binned:
            raise MissingError
        return known[0].as_seen_by(viewer)

    def encounter(self, key: str, viewer: Viewer) -> Encounter:
        """Returns an encounter. Raises `MissingError` if it is a secret from the viewer."""
        encounter = self.load([key], Encounter).get(key)
        if encounter is None or not encounter.is_known_to(viewer):
            raise MissingError
        return encounter

    def world(
        self, characters: Iterable[str] = (), encounters: Iterable[str] = (), others: Iterable[str] = ()
    ) -> World:
        """Returns a world with these states and the singles.

        It also holds the characters that those states name, the fights that they are in, and everyone in those fights.
        """
        other_states = {}
        for key, state in (self.singles | self.load(others, Frozen)).items():
            if not isinstance(state, Character | Encounter):
                other_states[key] = state

        cast = self.load([*characters, *mentions(tuple(other_states.values()))], Character)
        their_fights = [character.encounter for character in cast.values() if character.encounter]
        fights = self.load([*encounters, *their_fights], Encounter)
        for fight in fights.values():
            cast |= self.load([combatant.character for combatant in fight.combatants], Character)

        states: dict[str, Frozen] = {**cast, **fights, **other_states}
        for kind in KINDS.values():
            if kind.companions:
                states.update(kind.companions(self, states))
        return World.of(states, self.players, self.gm_ids, self.spectator_ids)

    @once_a_revision
    def _world_of_encounter(self, encounter_id: str) -> World:
        return self.world(encounters=[encounter_id])

    @once_a_revision
    def _world_of_party(self, with_npcs: bool) -> World:
        characters = self.collection("party")
        if with_npcs:
            characters = characters + self.collection("npcs")
        return self.world(character.id for character in characters)

    @once_a_revision
    def _world_of_map(self, map_id: str) -> World:
        return self.world(others=[map_id])

    def on_map(self, map_id: str, viewer: Viewer) -> Play:
        """Returns a play of a map that is only looked at. The caller checks that the viewer may see the map."""
        play = Play(self.game, self._world_of_map(map_id), self.ruleset, NO_DICE, viewer)
        play.map_id = map_id
        return play

    def at_the_cards(self, viewer: Viewer) -> Play:
        """Returns a play of the card table that is only looked at. The GM's also has the NPCs."""
        return Play(self.game, self._world_of_party(viewer.gm), self.ruleset, NO_DICE, viewer)

    def read_only_play(self, encounter_id: str, viewer: Viewer) -> Play:
        """Returns a play of an encounter that is only looked at. Raises `MissingError` if the viewer may not see it."""
        encounter = self.encounter(encounter_id, viewer)
        play = Play(self.game, self._world_of_encounter(encounter_id), self.ruleset, NO_DICE, viewer)
        if viewer.gm and self.groups.groups and not encounter.is_for(viewer.group):
            # The GM sees another group's encounter with that group's fog.
            play.group = encounter.groups[0]
        if encounter.witnesses and not viewer.gm:
            # Only those who were there are shown this fight, and they know its foes.
            here = [user for user in encounter.witnesses if viewer.group in (None, *self.groups_of(user))]
            play.characters = {key: each.as_known_by(here) for key, each in play.characters.items()}
        play.encounter_id = encounter_id
        return play


class GroupSnapshot(Snapshot):
    """A campaign as one group of a split party knows it, or with no group as the whole table does.

    Pages and the API read through this, so none of them has to ask who has met whom. It reads no record again.
    """

    def __init__(self, stored: Snapshot, group_id: str | None, gm: bool, user_id: str | None) -> None:
        super().__init__(stored.campaign)
        self._stored = stored
        self._group_id = group_id
        self._gm = gm
        self._user_id = user_id
        self.viewpoint = (group_id, gm, user_id)
        self.memo = stored.memo
        self.members = stored.members
        self._records = stored._records
        self._read_ahead = stored._read_ahead
        self._preloaded = stored.preload()

    @property
    def stored(self) -> Snapshot:
        return self._stored

    @property
    def stash(self) -> Stash:
        if self._group_id is None:
            # The shared screen is before every group, and each may know only its own stash. It draws none.
            return Stash()
        stash_id = self.groups.stash_ids.get(self._group_id)
        return self.load([stash_id], Stash)[stash_id] if stash_id else super().stash

    def groups_of(self, user_id: str | None) -> tuple[str, ...]:
        return self._stored.groups_of(user_id)

    @once_a_revision
    def collection(self, name: str) -> list[Any]:
        """Returns the states in a collection. A character is in the one where the group believes it to be."""
        states = super().collection(name)
        if self._gm or name not in CHARACTER_LISTS:
            return states
        remembered = self.load([character.id for character in _remembered(self._stored)], Character)
        candidates = {character.id: character for character in states} | remembered
        collection_of = KINDS["character"].collection
        assert collection_of
        members = [character for character in candidates.values() if collection_of(character) == name]
        return sorted(members, key=lambda character: self._records[character.id].pk)

    def _state(self, key: str) -> Any:
        if key not in self._states:
            self._states[key] = self._as_known(self._stored._state(key))
        return self._states[key]

    def _as_known(self, state: Any) -> Any:
        if self._gm and isinstance(state, Encounter):
            return state
        state = as_known_to(state, self._group_id)
        if self._gm or not isinstance(state, Character) or (state.owner and state.owner == self._user_id):
            return state
        return state.as_remembered(self._user_id)


@once_a_revision
def _remembered(stored: Snapshot) -> list[Character]:
    """Returns the characters that some group knows only as it last saw them, without reading the whole archive."""
    stored.memo.reads.update(CHARACTER_LISTS)
    rows = Record.objects.filter(campaign=stored.campaign, collection__in=CHARACTER_LISTS)
    keys = rows.filter(state__contains='"last_seen').values_list("key", flat=True)
    return list(stored.load(keys, Character).values())


@once_a_revision
def _better_informed(stored: Snapshot, group_id: str | None) -> set[str]:
    """Returns the ids of those who play, or remember on their own, a character that a group has lost sight of."""
    out_of_date = [character for character in _remembered(stored) if character.knowledge_of(group_id).last_seen]
    user_ids = set()
    for character in out_of_date:
        if character.owner:
            user_ids.add(character.owner)
        if character.owner or not character.npc:
            user_ids.update(character.untold)
    return user_ids


@once_a_revision
def _group_snapshot(stored: Snapshot, group_id: str | None, gm: bool, user_id: str | None) -> Snapshot:
    return GroupSnapshot(stored, group_id, gm, user_id)


def preload_together(snapshots: Sequence[Snapshot]) -> None:
    """Reads the members and the usual records of several campaigns, in two queries for them all."""
    campaign_ids = [snapshot.campaign.id for snapshot in snapshots]
    members = list(Membership.objects.filter(campaign__in=campaign_ids).select_related("user"))
    rows = sql.records_across(campaign_ids, _preloaded_collections())
    for snapshot in snapshots:
        campaign_id = snapshot.campaign.id
        snapshot.members = [member for member in members if member.campaign_id == campaign_id]
        snapshot._preloaded = snapshot._keep([row for row in rows if row.campaign_id == campaign_id])


def collect_together(names_by_snapshot: Mapping[Snapshot, set[str]]) -> None:
    """Reads some more collections of several campaigns in one query, so that `Snapshot.collection` needs none."""
    all_names = set().union(*names_by_snapshot.values())
    if not all_names:
        return
    rows = sql.records_across([snapshot.campaign.id for snapshot in names_by_snapshot], all_names)
    for snapshot, names in names_by_snapshot.items():
        own_rows = snapshot._keep([row for row in rows if row.campaign_id == snapshot.campaign.id])
        for name in names:
            snapshot._read_ahead[name] = own_rows


def load_together(keys_by_snapshot: Mapping[Snapshot, set[str]]) -> None:
    """Reads some more records of several campaigns in one query, so that `Snapshot.load` needs none for them."""
    unread: set[str] = set()
    for snapshot, keys in keys_by_snapshot.items():
        unread.update(keys - snapshot._records.keys())
    rows = sql.records_anywhere(unread)
    for snapshot in keys_by_snapshot:
        snapshot._keep([row for row in rows if row.campaign_id == snapshot.campaign.id])
