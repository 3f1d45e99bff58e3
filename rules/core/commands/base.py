"""The base classes of all commands, and the checks that every command passes before it runs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from rules.core.base import Frozen, Key, Typed, View, half_width
from rules.core.mentions import CharacterId, mentions
from rules.core.play import AnyPlay, Play
from rules.dice.source import EnteredDice
from rules.dice.tray import MOST_DICE
from rules.errors import ForbiddenError, InvalidError, MissingError, RuleError
from rules.world import World

Address = str
"""What a command is sent to: `campaign`, or the name of a kind of state, such as `character` or `clock`.

Where there are many states of that kind, the command has the id of one in a field with the same name as the address.
"""


def _split_typed_faces(value: object) -> object:
    """Splits a text such as "3, 5 6" into one text for each die. Any other value is left for pydantic to validate."""
    if isinstance(value, str):
        return re.findall(r"[^\s,、;.]+", half_width(value))
    return value


Faces = Annotated[tuple[Annotated[int, Typed], ...], Field(max_length=MOST_DICE), BeforeValidator(_split_typed_faces)]
"""The numbers that a player has rolled on real dice. They may be given as a list or as one text."""


@contextmanager
def using_entered_faces(play: Play, faces: Sequence[int] | None) -> Iterator[None]:
    """Makes the rolls in the block take their results from the faces of real dice, if any were entered.

    It raises an error at the end of the block if some of the faces were not used.
    """
    if faces is None:
        yield
        return
    entered_dice = EnteredDice(faces, play.server_dice)
    play.dice = entered_dice
    yield
    entered_dice.check_all_used()
    play.dice = play.server_dice
    play.entered = True


def _require_type(schema: dict[str, Any]) -> None:
    """Marks `type` as required in a command's JSON schema. It has a default only so that Python callers can omit it."""
    schema["required"] = ["type", *schema.get("required", ())]


class Command(Frozen):
    """Something that a member asks the rules to do.

    A subclass gives `type` a literal value, adds its own fields, and implements `run`. The engine calls `perform`,
    which checks the sender's rights first.
    """

    model_config = ConfigDict(json_schema_extra=_require_type)

    address: ClassVar[Address] = "campaign"
    also_at: ClassVar[tuple[Address, ...]] = ()
    """The command may be sent to these addresses too."""
    gm_only: ClassVar[bool] = False
    for_archived: ClassVar[bool] = False
    """Whether the command may name an archived character."""
    may_change_view: ClassVar[bool] = True
    """Whether the command may change who is on a map or what they see. If not, only naming an NPC loads the maps."""

    # The characters that a command names are always loaded for it. These three ask for more.
    needs_party: ClassVar[bool] = False
    """Whether the command needs all the player characters."""
    needs_everyone: ClassVar[bool] = False
    """Whether the command needs all the player characters and the NPCs too."""
    needs_collections: ClassVar[tuple[str, ...]] = ()
    """The collections of which the command needs every state."""

    type: str
    force: bool = Field(False, description="The GM can set this to go past a limit of the rules.")

    def actor(self) -> str | None:
        """Returns the id of the character that the sender must control, or None if there is no such character."""
        return getattr(self, "character", None)

    def needs(self) -> tuple[str | None, ...]:
        """Returns the ids of further states to load. Characters and the state that it is sent to need no listing."""
        return ()

    def needs_next(self, world: World) -> tuple[str, ...]:
        """Returns the ids of still further states to load, which can be told only from those that are loaded."""
        return ()

    def admit(self, play: Play) -> None:
        """Raises a `RuleError` unless the sender may send this command.

        It also tells the play which characters the command names, and whether the GM is forcing it.
        """
        # This comes first, so that a hidden character is refused exactly as one that does not exist.
        play.mentioned = tuple(mentions(self))
        for character_id in play.mentioned:
            play.check_known(character_id)

        if not play.by.plays:
            raise ForbiddenError("spectator")
        if self.gm_only or self.force:
            play.check_gm()
        actor_id = self.actor()
        if actor_id:
            play.check_controls(actor_id)

        for character_id in play.mentioned:
            character = play[character_id]
            if character.archived and not self.for_archived:
                raise RuleError("archived", character=character.name)
        play.forced = self.force

    def perform(self, play: Play) -> None:
        """Checks the sender's rights and runs the command, with the faces of real dice if it has any."""
        self.admit(play)
        faces = getattr(self, "faces", None)
        with using_entered_faces(play, faces):
            self.run(play)

    def run(self, play: AnyPlay) -> None:
        """Does the command's work, by changing the play's states and emitting events. Raises `RuleError` to refuse."""
        raise NotImplementedError

    def preview(self, play: AnyPlay) -> View:
        """Returns what the sender may know before sending, such as the odds. Most commands have no preview."""
        raise InvalidError("no_preview")


class Rolls(Frozen):
    """A mixin for a command that rolls dice. It lets the sender enter the faces of real dice instead."""

    faces: Faces | None = Field(
        None, description="The faces of real dice, in order: first the pool, and then any dice that the roll added."
    )


class CharacterCommand(Command):
    """A command that is sent to one character. Only that character's player or the GM may send it."""

    address = "character"
    may_change_view = False

    # The id comes from the URL, so the schema of the request's body leaves it out.
    character: SkipJsonSchema[CharacterId]


class EncounterCommand(Command):
    """A command that is sent to one encounter. While it runs, `play.fight` is that encounter."""

    address = "encounter"
    for_closed: ClassVar[bool] = False
    """Whether the command may be sent to an encounter that is closed."""

    # The id comes from the URL, so the schema of the request's body leaves it out.
    encounter: SkipJsonSchema[Key]

    def admit(self, play: Play) -> None:
        encounter = play.encounters.get(self.encounter)
        if encounter is None or (encounter.secret and not play.by.gm):
            raise MissingError
        # This is set before the usual checks, because the fight decides which characters the sender can see.
        play.encounter_id = self.encounter
        super().admit(play)
        if play.fight.phase == "closed" and not self.for_closed:
            raise RuleError("encounter_closed")
