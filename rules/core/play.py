"""The scratch copy of a world that one command works on. The world itself is never changed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic, cast

from pydantic_core import to_jsonable_python
from typing_extensions import TypeVar

from rules.characters import Character, Viewer
from rules.core.events import GM_ONLY, Apart, Event, Readers, narrowest, widest
from rules.core.goods.stash import Stash
from rules.core.groups.state import Groups, groups_in
from rules.core.groups.viewpoint import Viewpoint
from rules.core.ruleset import Ruleset
from rules.dice.source import Dice
from rules.errors import ForbiddenError, MissingError, RuleError
from rules.tracker.state import Encounter
from rules.world import World

if TYPE_CHECKING:
    # A play calls its game's parts, and they work on the play. So this import is only for the type checker.
    from rules.core.game import Game

C = TypeVar("C", bound=Character, default=Any)
R = TypeVar("R", bound=Ruleset, default=Any)
E = TypeVar("E", bound=Encounter, default=Any)
"""These are for a game and its parts. The apps hold those without knowing which game they are."""

# A bare `Play` is that of any game, and knows only what all games have.
C_co = TypeVar("C_co", bound=Character, default=Character, covariant=True)
R_co = TypeVar("R_co", bound=Ruleset, default=Ruleset, covariant=True)
E_co = TypeVar("E_co", bound=Encounter, default=Encounter, covariant=True)


def _as_json(values: dict[str, Any]) -> dict[str, Any]:
    """Returns an event's values as they are stored. Only the id and the name of a character are kept."""
    stored = {}
    for key, value in values.items():
        if isinstance(value, Character):
            stored[key] = {"id": value.id, "name": value.name}
        else:
            stored[key] = to_jsonable_python(value)
    return stored


class Play(Generic[C_co, R_co, E_co]):
    """A command reads and replaces states here, and records its events. `play[character_id]` is a character.

    A page also uses a play, which it only reads, to ask the rules what its viewer may see and do.
    """

    def __init__(self, game: "Game", world: World, ruleset: R_co, dice: Dice, by: Viewer) -> None:
        self.game = game
        self.ruleset = ruleset
        self.by = by
        """This is the sender of the command, or the viewer of the page."""
        self.dice = dice
        """These dice make the command's own roll. If the sender entered the faces of real dice, they give those."""
        self.server_dice = dice
        """These dice make any other roll that the command sets off, which nobody could have rolled in advance."""

        self._group = by.group
        self.adopt(world)
        self.players = world.players
        self.gms = world.gms
        self.spectators = world.spectators
        self.encounter_id: str | None = None
        """This is the id of `fight`. It is None for a command that is addressed to no encounter."""
        self.map_id: str | None = None
        """This is the id of the map that the command is addressed to, if it is addressed to one."""
        self.offstage = False
        """The players are not shown that map, so what happens on it is told only to the GM and the sender."""
        self.group_is_fixed = False
        """Events are told to that group, even if they name someone who is in another."""

        self.events: list[Event] = []
        self.result: dict[str, Any] = {}
        """This is the answer to the sender."""
        self.relied_on: set[str] = set()
        """These states may not have changed, but must not be undone from under this command."""
        self.overridden: list[RuleError] = []
        """These are the refusals that the GM has passed with `force`."""
        self.mentioned: tuple[str, ...] = ()
        """These are the ids of the characters that the command names."""
        self.glimpsed: set[str] = set()
        """These are the ids of the characters whom the party has seen on its way, and may no longer see."""
        self.shared_rolls: dict[tuple[str, str], tuple[int, int]] = {}
        """These are the dice that several characters share: by field and text, the total and its event's position."""
        self.forced = False
        """The GM sent the command with `force`."""
        self.entered = False
        """The sender typed in the faces of real dice."""
        self.revealing = False
        """The sender learns something that an undo could not make them forget."""

    def adopt(self, world: World) -> None:
        """Takes the states of a world in place of its own. While the party is split, they are as `group` knows them."""
        self._viewpoint: Viewpoint | None = None
        group_ids = groups_in(world.others).ids
        if group_ids:
            self._viewpoint = Viewpoint(world.parts(), self._group, group_ids)
            world = World.of(self._viewpoint.known, world.players)
        self.characters = cast("dict[str, C_co]", dict(world.characters))
        self.encounters = cast("dict[str, E_co]", dict(world.encounters))
        self.clock = world.clock
        self.party_stash = world.stash
        self.others = dict(world.others)

    def stored_world(self, seen_by_all: bool = False) -> World:
        """Returns the world with the changes so far, and with every group's knowledge, as it is to be stored."""
        if self._viewpoint is None:
            return self.world
        states = self._viewpoint.to_store(self.world.parts(), seen_by_all or self.is_for_every_group)
        return World.of(states, self.players, self.gms, self.spectators)

    @property
    def group(self) -> str | None:
        """The id of the group in which the command acts, or that the page shows. None stands for everyone."""
        return self._group

    @group.setter
    def group(self, group_id: str | None) -> None:
        if group_id != self._group:
            world = self.stored_world()
            self._group = group_id
            self.adopt(world)

    @property
    def is_for_every_group(self) -> bool:
        """Returns whether the party is split, and the GM addresses all of it."""
        return self._viewpoint is not None and self._group is None and self.by.gm

    @property
    def world(self) -> World:
        """Returns the world with the changes that have been made so far."""
        stash = self.party_stash
        return World(
            self.characters, self.encounters, self.clock, self.players, stash, self.others, self.gms, self.spectators
        )

    @property
    def stash(self) -> Stash:
        """The stash that is at hand. That is the party's, except in a group that has gone apart from the rest."""
        stash_id = self.groups.stash_ids.get(self.group)
        return cast(Stash, self.others[stash_id]) if stash_id else self.party_stash

    @stash.setter
    def stash(self, stash: Stash) -> None:
        stash_id = self.groups.stash_ids.get(self.group)
        if stash_id:
            self.others[stash_id] = stash
        else:
            self.party_stash = stash

    @property
    def party(self) -> list[C_co]:
        """Returns the player characters that are not archived. Only a command that `needs_party` has them all."""
        return [character for character in self.characters.values() if not character.npc and not character.archived]

    @property
    def party_here(self) -> list[C_co]:
        """Returns those of the party who are in the play's group. For everyone, that is the whole party."""
        return [member for member in self.party if self.group in (None, self.groups.of_character(member))]

    @property
    def groups(self) -> Groups:
        """Returns who is with whom."""
        return groups_in(self.others)

    @contextmanager
    def in_group(self, group_id: str | None) -> Iterator[None]:
        """Acts in one group and tells only that group, or with None everyone, until the block ends."""
        earlier = (self.group, self.group_is_fixed)
        self.group = group_id
        self.group_is_fixed = True
        try:
            yield
        finally:
            self.group, self.group_is_fixed = earlier

    def in_each_group_addressed(self) -> Iterator[None]:
        """Runs a loop's body in the play's group. What is for everyone is done in each group, and for the table."""
        for group_id in [self.group] if self.group else [None, *self.groups.ids]:
            with self.in_group(group_id):
                yield

    def groups_of(self, characters: Iterable[Character]) -> list[str]:
        """Returns the ids of the groups that these characters are in, each once."""
        group_ids = dict.fromkeys(self.groups.of_character(character) for character in characters)
        return [group_id for group_id in group_ids if group_id]

    def groups_in_fight(self, encounter_id: str | None) -> list[str]:
        """Returns the ids of the groups that take part in an encounter, or else to which it was presented."""
        fight = self.encounters.get(encounter_id or "")
        if fight is None:
            return []
        present = [self.characters[combatant.character] for combatant in fight.combatants if not combatant.left]
        return self.groups_of(present) or [group_id for group_id in fight.groups if group_id in self.groups.ids]

    def _groups_told(self, subjects: list[C_co]) -> list[str]:
        """Returns the ids of the groups that learn of an event about these characters. With none, everyone does."""
        if not self.group_is_fixed:
            # Groups that fight side by side learn all that happens to anyone in that fight, but not on other maps.
            group_ids = self.groups_in_fight(self.encounter_id) + self.groups_of(subjects)
            if self.map_id is None:
                for subject in subjects:
                    group_ids += self.groups_in_fight(subject.encounter)
            group_ids = group_ids or self._groups_up_to_date_on(subjects)
            if group_ids:
                return list(dict.fromkeys(group_ids))
        return [self.group] if self.group else []

    def _groups_up_to_date_on(self, subjects: list[C_co]) -> list[str]:
        """Returns the groups that know an NPC as it is, if the command touches it in passing before one that does not.

        For example, time passes for everyone, and ends an effect that only one group saw begin.
        """
        addressed_ids = [self.group] if self.group else self.groups.ids
        for npc in subjects:
            is_remembered = any(group_id in npc.last_seen_apart for group_id in addressed_ids)
            if is_remembered and npc.id not in self.mentioned:
                known_ids = [key for key in self.groups.ids if npc.knowledge_of(key).exposure != "hidden"]
                return [key for key in known_ids if key not in npc.last_seen_apart]
        return []

    def _apart(self, subjects: list[C_co]) -> Apart | None:
        """Returns where an event about these characters happens, or None if that is before the whole table."""
        if not self.groups.groups:
            return None
        group_ids = self._groups_told(subjects)
        told = [group for group in self.groups.groups if group.id in group_ids]
        if not group_ids or len(told) == len(self.groups.groups):
            return None
        return Apart(groups=tuple(group_ids), name=told[0].name if len(told) == 1 else None)

    def __getitem__(self, character_id: str) -> C_co:
        return self.characters[character_id]

    def put(self, character: C_co) -> C_co:  # type: ignore[misc]  # a shared rule puts back only what it took out
        """Adds a character, or replaces the one with the same id. Returns the character."""
        self.characters[character.id] = character
        return character

    def change_sheet(self, character_id: str, **changes: Any) -> C_co:
        """Changes some fields of a character's sheet without validating them. Returns the changed character."""
        character = self.characters[character_id]
        return self.put(character.but(sheet=character.sheet.but(**changes)))

    @property
    def fight(self) -> E_co:
        """Returns the encounter that the command is addressed to, or that is being brought up to date after it."""
        assert self.encounter_id
        return self.encounters[self.encounter_id]

    @contextmanager
    def within(self, encounter_id: str | None) -> Iterator[None]:
        """Makes another encounter the one in play, or with None no encounter, until the block ends."""
        earlier_id = self.encounter_id
        self.encounter_id = encounter_id
        try:
            yield
        finally:
            self.encounter_id = earlier_id

    def change_fight(self, **changes: Any) -> None:
        """Changes some fields of `fight`."""
        fight = self.fight
        self.encounters[fight.id] = fight.but(**changes)

    def change_combatant(self, character_id: str, **changes: Any) -> None:
        """Changes some fields of one combatant of `fight`."""
        fight = self.fight
        self.encounters[fight.id] = fight.with_combatant_changed(character_id, **changes)

    def known_to(self, character_id: str) -> Readers:
        """Returns who may learn what a character does here. A villain whom everyone knows can still lie in ambush."""
        character = self.characters[character_id]
        encounter_id = self.encounter_id
        # Outside the fight, a player must be answered as if the villain were nowhere near it.
        if not encounter_id and self.by.gm:
            encounter_id = character.encounter
        fight = self.encounters.get(encounter_id or "")
        if fight is None or fight.is_elsewhere:
            return character.known_to
        return fight.visible_to(character)

    def is_known(self, character_id: str) -> bool:
        """Returns whether the sender or viewer may know of a character here."""
        return self.by.gm or self.by.among(self.known_to(character_id))

    def check_known(self, character_id: str) -> None:
        """Raises MissingError alike for a character that does not exist, is in the bin, or is kept from the sender."""
        if character_id not in self.characters:
            raise MissingError
        character = self.as_the_sender_knows(character_id)
        if character.binned or not self.by.knows(character):
            raise MissingError
        # One who is remembered may since have been hidden, or be lying in wait, among another group.
        is_elsewhere = character is not self[character_id] and self.groups.of_character(character)
        if not is_elsewhere and not self.is_known(character_id):
            raise MissingError

    def as_the_sender_knows(self, character_id: str) -> C_co:
        """Returns a character without what has become of it in another group. A refusal must go by this."""
        character = self.characters[character_id]
        if self._viewpoint is None or self.by.controls(character):
            return character
        return character.as_remembered(self.by.id)

    def check_gm(self) -> None:
        """Raises ForbiddenError unless the sender is a GM."""
        if not self.by.gm:
            raise ForbiddenError("gm_only")

    def check_controls(self, character_id: str) -> None:
        """Raises ForbiddenError unless the sender is a GM or plays the character."""
        character = self.as_the_sender_knows(character_id)
        if not self.by.controls(character):
            raise ForbiddenError("not_yours", character=character.name)

    def require_unless_forced(self, condition: object, code: str, /, **values: Any) -> None:
        """Raises a RuleError with this code unless the condition holds.

        The GM may pass such a limit of the rules with `force`. The log then says that a rule was overridden.
        """
        if not condition:
            self.refuse_unless_forced(code, **values)

    def refuse_unless_forced(self, code: str, /, *, concerning: tuple[str, ...] | None = None, **values: Any) -> None:
        """Raises a RuleError with this code. If the GM sent `force`, it logs that a rule was overridden instead.

        A command for the whole party says in `concerning` which characters the refusal is about, if any.
        """
        refusal = RuleError(code, forceable=True, **values)
        if not self.forced:
            raise refusal
        self.overridden.append(refusal)
        self.note_override(concerning)

    def note_override(self, concerning: tuple[str, ...] | None = None) -> None:
        """Logs that the GM overrode a rule, unless all who may know that have been told.

        They are those who know of every character that it concerns. By default, it concerns all that the command names.
        """
        if concerning is None:
            concerning = self.mentioned
        audience = narrowest(*[self.known_to(character_id) for character_id in concerning])
        for event in self.events:
            if event.code == "overridden" and widest(event.readers, audience) == event.readers:
                return
        self.emit("overridden", only=audience)

    def emit(
        self,
        code: str,
        /,
        *,
        details: dict[str, Any] | None = None,
        details_of: Iterable[Character] | None = None,
        only: Readers = None,
        **values: Any,
    ) -> Event:
        """Records an event for those who know of every character among its values, and returns it.

        `only` narrows its readers further. Its `details` go to those who may read the sheets of all those characters
        or, if `details_of` is given, the sheets of the characters there.

        While the party is split, it is for the groups of those characters and of their fight, or else for `group`.
        """
        subjects = [self.characters[value.id] for value in values.values() if isinstance(value, Character)]
        audiences = [self.known_to(subject.id) for subject in subjects]
        if self.offstage:
            audiences.append(GM_ONLY if self.by.gm else self.privately())
        if self.encounter_id and self.fight.secret:
            audiences.append(GM_ONLY)

        if details_of is None:
            details_of = subjects
        detail_audiences = [character.open_to for character in details_of]

        event = Event(
            code=code,
            values=_as_json(values),
            readers=narrowest(only, *audiences),
            details=_as_json(details or {}),
            detail_readers=narrowest(*detail_audiences),
            apart=self._apart(subjects),
        )
        self.events.append(event)
        return event

    def annotate(self, first_index: int, /, **values: Any) -> None:
        """Adds some values to the event at this index, and to every event after it."""
        self.events[first_index:] = [event.but(values=event.values | values) for event in self.events[first_index:]]

    def answer(self, event: Event, *keys: str) -> None:
        """Copies some of an event's values into the answer to the sender. A detail that they may not read is None."""
        readable = event.values
        if self.by.among(event.detail_readers):
            readable = event.values | event.details
        for key in keys:
            self.result[key] = readable.get(key)

    def privately(self, secret: bool = True) -> Readers:
        """Returns the readers of a roll. A secret one is for whoever rolled it and the GM, and any other for all."""
        if not secret:
            return None
        return (self.by.id,) if self.by.id else GM_ONLY


AnyPlay = Play[Any, Any, Any]
"""This type is only for a method that each game overrides with its own kind of play."""
