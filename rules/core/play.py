"""The scratch copy of a world that one command works on. The world itself is never changed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, cast

from pydantic_core import to_jsonable_python
from typing_extensions import TypeVar

from rules.characters import Character, Viewer
from rules.core.events import GM_ONLY, Event, Readers, narrowest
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


def _plain(value: Any) -> Any:
    return {"id": value.id, "name": value.name} if isinstance(value, Character) else to_jsonable_python(value)


class Play(Generic[C_co, R_co, E_co]):
    def __init__(self, game: "Game", world: World, ruleset: R_co, dice: Dice, by: Viewer) -> None:
        self.game = game
        self.ruleset = ruleset
        self.by = by
        self.dice = dice
        """The dice of the command's own roll: real ones, if their faces were entered."""
        self.server_dice = dice
        """For what the command sets off besides, which nobody could have rolled in advance."""
        self.characters = cast("dict[str, C_co]", dict(world.characters))
        self.encounters = cast("dict[str, E_co]", dict(world.encounters))
        self.clock = world.clock
        self.stash = world.stash
        self.others = dict(world.others)
        self.players = world.players
        self.encounter_id: str | None = None
        self.events: list[Event] = []
        self.result: dict[str, Any] = {}
        self.relied_on: set[str] = set()
        self.overridden: list[RuleError] = []
        self.mentioned: tuple[str, ...] = ()
        self.forced = False
        self.entered = False
        self.revealing = False
        """The sender learns something that an undo could not make them forget."""

    @property
    def world(self) -> World:
        return World(self.characters, self.encounters, self.clock, self.players, self.stash, self.others)

    @property
    def party(self) -> list[C_co]:
        """Whole only for a command that `needs_party`."""
        return [each for each in self.characters.values() if not each.npc and not each.archived]

    def __getitem__(self, character: str) -> C_co:
        return self.characters[character]

    def put(self, character: C_co) -> C_co:  # type: ignore[misc]  # a shared rule puts back only what it took out
        self.characters[character.id] = character
        return character

    def change_sheet(self, character: str, **changes: Any) -> C_co:
        return self.put(self[character].but(sheet=self[character].sheet.but(**changes)))

    @property
    def fight(self) -> E_co:
        """The encounter that the command is addressed to, or that is being brought up to date after it."""
        assert self.encounter_id
        return self.encounters[self.encounter_id]

    def change_fight(self, **changes: Any) -> None:
        self.encounters[self.fight.id] = self.fight.but(**changes)

    def change_combatant(self, character: str, **changes: Any) -> None:
        combatants = self.fight.combatants
        self.change_fight(combatants=tuple(c.but(**changes) if c.character == character else c for c in combatants))

    def known_to(self, character: str) -> Readers:
        """Who may learn what a character does here: a known villain can still lie in ambush."""
        subject = self[character]
        # Outside the fight, a player must be answered as if the villain were nowhere near it.
        fight = self.encounters.get(self.encounter_id or (self.by.gm and subject.encounter) or "")
        return fight.visible_to(subject) if fight else subject.known_to

    def check_known(self, character: str) -> None:
        if character not in self.characters or self[character].binned or not self.by.among(self.known_to(character)):
            raise MissingError

    def check_gm(self) -> None:
        if not self.by.gm:
            raise ForbiddenError("gm_only")

    def check_controls(self, character: str) -> None:
        if not self.by.controls(self[character]):
            raise ForbiddenError("not_yours", character=self[character].name)

    def limit(self, holds: object, code: str, /, **values: Any) -> None:
        """A limit of the rules, which the GM may pass with `force`; the log then says so."""
        if holds:
            return
        refusal = RuleError(code, forceable=True, **values)
        if not self.forced:
            raise refusal
        self.overridden.append(refusal)
        self.note_override()

    def note_override(self) -> None:
        if not any(event.code == "overridden" for event in self.events):
            self.emit("overridden", only=narrowest(*map(self.known_to, self.mentioned)))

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
        """Records an event for those who know every character among its values.

        Its `details` go to those who may read all their sheets, or the sheets of `details_of`.
        """
        subjects = [self[value.id] for value in values.values() if isinstance(value, Character)]
        backstage = GM_ONLY if self.encounter_id and self.fight.secret else None
        event = Event(
            code=code,
            values={key: _plain(value) for key, value in values.items()},
            readers=narrowest(only, backstage, *(self.known_to(subject.id) for subject in subjects)),
            details={key: _plain(value) for key, value in (details or {}).items()},
            detail_readers=narrowest(*(each.open_to for each in (subjects if details_of is None else details_of))),
        )
        self.events.append(event)
        return event

    def annotate(self, first: int, /, **values: Any) -> None:
        """Adds to the events from the `first` on."""
        self.events[first:] = [event.but(values=event.values | values) for event in self.events[first:]]

    def answer(self, event: Event, *keys: str) -> None:
        """Answers the sender from an event, with null for each detail that is not theirs to know."""
        known = {**event.values, **(event.details if self.by.among(event.detail_readers) else {})}
        self.result |= {key: known.get(key) for key in keys}

    def privately(self, secret: bool = True) -> Readers:
        """The readers of a secret roll: whoever rolled it, and the GM."""
        if not secret:
            return None
        return (self.by.id,) if self.by.id else GM_ONLY


AnyPlay = Play[Any, Any, Any]
"""Only for a method that each game overrides with its own kind of play."""
