"""What every command goes through before it runs."""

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

Address = str
"""`campaign`, or the name of a kind of state. A command to a state with an id has that in a field of the same name."""


def _typed_faces(value: object) -> object:
    return re.findall(r"[^\s,、;.]+", half_width(value)) if isinstance(value, str) else value


Faces = Annotated[tuple[Annotated[int, Typed], ...], Field(max_length=MOST_DICE), BeforeValidator(_typed_faces)]


@contextmanager
def entering(play: Play, faces: Sequence[int] | None) -> Iterator[None]:
    """Takes the roll from real dice, if any were entered, and insists that they are used up."""
    if faces is None:
        yield
        return
    play.dice = entered = EnteredDice(faces, play.server_dice)
    yield
    entered.check_all_used()
    play.dice, play.entered = play.server_dice, True


def _require_type(schema: dict[str, Any]) -> None:
    """The default on `type` spares Python callers the word; JSON must always give it."""
    schema["required"] = ["type", *schema.get("required", ())]


class Command(Frozen):
    model_config = ConfigDict(json_schema_extra=_require_type)

    address: ClassVar[Address] = "campaign"
    gm_only: ClassVar[bool] = False
    for_archived: ClassVar[bool] = False
    needs_party: ClassVar[bool] = False
    """It concerns the player characters without naming them."""
    needs_everyone: ClassVar[bool] = False
    """The NPCs too."""
    needs_collections: ClassVar[tuple[str, ...]] = ()
    """It concerns every state on these."""

    type: str
    force: bool = Field(False, description="GM only: passes a limit of the rules.")

    def actor(self) -> str | None:
        """The character whose player may send this."""
        return getattr(self, "character", None)

    def needs(self) -> tuple[str | None, ...]:
        """The ids of the states that it names, besides characters and the one that it is addressed to."""
        return ()

    def admit(self, play: Play) -> None:
        play.mentioned = tuple(mentions(self))
        for character in play.mentioned:
            play.check_known(character)
        if not play.by.plays:
            raise ForbiddenError("spectator")
        if self.gm_only or self.force:
            play.check_gm()
        if actor := self.actor():
            play.check_controls(actor)
        for character in play.mentioned:
            if play[character].archived and not self.for_archived:
                raise RuleError("archived", character=play[character].name)
        play.forced = self.force

    def perform(self, play: Play) -> None:
        self.admit(play)
        with entering(play, getattr(self, "faces", None)):
            self.run(play)

    def run(self, play: AnyPlay) -> None:
        raise NotImplementedError

    def preview(self, play: AnyPlay) -> View:
        raise InvalidError("no_preview")


class Rolls(Frozen):
    faces: Faces | None = Field(None, description="Real dice, in order: the pool first, then the dice it added.")


class CharacterCommand(Command):
    address = "character"

    character: SkipJsonSchema[CharacterId]


class EncounterCommand(Command):
    address = "encounter"
    for_closed: ClassVar[bool] = False

    encounter: SkipJsonSchema[Key]

    def admit(self, play: Play) -> None:
        if self.encounter not in play.encounters or (play.encounters[self.encounter].secret and not play.by.gm):
            raise MissingError
        play.encounter_id = self.encounter
        super().admit(play)
        if play.fight.phase == "closed" and not self.for_closed:
            raise RuleError("encounter_closed")
