"""Reads a campaign's state, each part at most once, however many viewers it is then shown to."""

import json
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from random import Random
from typing import Any, TypeVar

from core.models import Campaign, Membership, Record, Role
from core.storage import records, sql
from core.storage.kinds import KINDS, SINGLE
from rules.characters import Character, Viewer
from rules.core.base import Frozen
from rules.core.game import Game
from rules.core.goods.stash import Stash
from rules.core.mentions import mentions
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.core.time.clock import Clock
from rules.dice.source import Dice
from rules.errors import MissingError
from rules.tracker.state import Encounter
from rules.world import World

T = TypeVar("T")
FIRST_CLOCK = Clock()


@lru_cache(maxsize=256)
def _ruleset(game: Game, house_rules: str) -> Ruleset:
    ruleset: Ruleset = game.ruleset(json.loads(house_rules))
    return ruleset


def _preloaded_collections() -> list[str]:
    return [SINGLE, *(collection for kind in KINDS.values() for collection in kind.near)]


class Snapshot:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.game = campaign.game
        self.ruleset: Any = _ruleset(self.game, campaign.house_rules_now)
        self.records: dict[str, Record] = {}
        self._states: dict[str, Any] = {}
        self._memo: dict[Hashable, Any] = {}
        self.unchanged: dict[Hashable, Any] = {}

    def as_saved(self) -> "Snapshot":
        """After a write has changed some of these records: the campaign as it now is, without reading it again."""
        saved, near = Snapshot(self.campaign), _preloaded_collections()
        saved.records, saved.members = self.records, self.members
        if "_near" in vars(self):
            saved._near = sorted(
                (each for each in self.records.values() if each.collection in near), key=lambda each: each.pk
            )
        return saved

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = make()
        made: T = self._memo[key]
        return made

    def until_changed(self, key: Hashable, make: Callable[[], T]) -> T:
        """As `once`, but a feed hands it on across talk and bare rolls. It must not read the log or a sheet's notes."""
        if key not in self.unchanged:
            self.unchanged[key] = make()
        made: T = self.unchanged[key]
        return made

    def _keep(self, read: list[Record]) -> list[Record]:
        return [self.records.setdefault(record.key, record) for record in read]

    @cached_property
    def _near(self) -> list[Record]:
        """What nearly everything needs, in one query."""
        return self._keep(sql.records_on(self.campaign.id, _preloaded_collections()))

    def _state(self, key: str) -> Any:
        if key not in self._states:
            record = self.records.get(key)
            state = record and records.state_of(self.game, record.kind, record.state, record.format)
            if isinstance(state, Character) and state.owner and state.owner not in self.players:
                # An undo can bring back an owner who has since left, or become a spectator.
                state = state.but(owner=None)
            self._states[key] = state
        return self._states[key]

    def load(self, keys: Iterable[str], kind: type[T]) -> dict[str, T]:
        """Those of the keys that name a state of this kind."""
        keys = list(keys)
        if not keys:
            return {}
        self._near  # noqa: B018 (reads them)
        if unread := set(keys) - self.records.keys() - self._states.keys():
            self._keep(sql.records_with(self.campaign.id, unread))
        return {key: state for key in keys if isinstance(state := self._state(key), kind)}

    def collection(self, name: str) -> list[Any]:
        """Oldest first. Each kind of state names its shelves where it is declared."""

        def states() -> list[Any]:
            found = (
                self._near if name in _preloaded_collections() else self._keep(sql.records_on(self.campaign.id, [name]))
            )
            return [self._state(each.key) for each in found if each.collection == name]

        return self.once(("shelf", name), states)

    @cached_property
    def singles(self) -> dict[str, Any]:
        return {each.kind: self._state(each.key) for each in self._near if each.collection == SINGLE and each.state}

    @property
    def clock(self) -> Clock:
        return self.singles.get("clock") or FIRST_CLOCK

    @property
    def stash(self) -> Stash:
        return self.singles.get("stash") or Stash()

    @cached_property
    def members(self) -> list[Membership]:
        return sql.members(self.campaign)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each member's name by their id. Namesakes are numbered in the order that they joined."""
        names: dict[str, str] = {}
        for member in self.members:
            name, number = member.user.name, 1
            while name in names.values():
                number += 1
                name = f"{member.user.name[:34]} ({number})"
            names[member.user_id] = name
        return names

    @cached_property
    def players(self) -> dict[str, str]:
        return {each.user_id: self.names[each.user_id] for each in self.members if each.role != Role.SPECTATOR}

    def character(self, key: str, viewer: Viewer) -> Character:
        found = self.load([key], Character).get(key)
        if found is None or found.binned or not viewer.knows(found):
            raise MissingError
        return found.as_seen_by(viewer)

    def encounter(self, key: str, viewer: Viewer) -> Encounter:
        found = self.load([key], Encounter).get(key)
        if found is None or (found.secret and not viewer.gm):
            raise MissingError
        return found

    def world(
        self, characters: Iterable[str] = (), encounters: Iterable[str] = (), others: Iterable[str] = ()
    ) -> World:
        """These states and the singles, with the characters that those name, their fights, and everyone in them."""
        rest = self.singles | self.load(others, Frozen)
        rest = {key: state for key, state in rest.items() if not isinstance(state, Character | Encounter)}
        cast = self.load([*characters, *mentions(tuple(rest.values()))], Character)
        fights = self.load([*encounters, *(each.encounter for each in cast.values() if each.encounter)], Encounter)
        cast |= self.load((each.character for fight in fights.values() for each in fight.combatants), Character)
        for kind in KINDS.values():
            rest |= kind.with_fights(self, fights) if kind.with_fights and fights else {}
        return World.of({**cast, **fights, **rest}, self.players)

    def at_the_cards(self, viewer: Viewer) -> Play:
        """A play of the card table that is only looked at."""
        shelves = ("party", "npcs") if viewer.gm else ("party",)
        world = self.once(
            ("world", shelves), lambda: self.world(each.id for name in shelves for each in self.collection(name))
        )
        return Play(self.game, world, self.ruleset, NO_DICE, viewer)

    def read_only_play(self, encounter: str, viewer: Viewer) -> Play:
        """A play of an encounter that is only looked at, so its dice are never rolled."""
        self.encounter(encounter, viewer)
        world = self.once(("world", encounter), lambda: self.world(encounters=[encounter]))
        play = Play(self.game, world, self.ruleset, NO_DICE, viewer)
        play.encounter_id = encounter
        return play


NO_DICE = Dice(Random(0))
