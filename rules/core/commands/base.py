"""The base classes of all commands, and the checks that every command passes before it runs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from rules.core.base import Frozen, Key, Typed, View, half_width
from rules.core.groups.state import EVERYONE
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
    is_heard_in_one_group: ClassVar[bool] = False
    """Whether all that the command logs is for the group that it is sent in, whomever it names."""
    uses_stash: ClassVar[bool] = False
    """Whether the command works on a stash. If it is addressed to no one group, it acts among the rest."""
    concerns_everyone: ClassVar[bool] = False
    """Whether the command changes what all the groups of a split party share, so that it cannot be kept to one."""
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
    group: Key | None = Field(
        None,
        description=(
            "While the party is split, this is the group to act in: its id, `rest`, or for the GM `all`. By default, "
            "it is that of the character who acts, or else the sender's own. The GM's own is everyone."
        ),
    )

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
            character = play.as_the_sender_knows(character_id)
            if character.archived and not self.for_archived:
                raise RuleError("archived", character=character.name)
        play.forced = self.force
        if self.group or play.groups.groups:
            self._enter_group(play)

    def _enter_group(self, play: Play) -> None:
        """Tells the play which group the command acts in. Raises `RuleError` if a player reaches into another."""
        play.group = self._group_acted_in(play)
        if self.uses_stash and play.group is None:
            play.group = play.groups.rest_id
        play.group_is_fixed = self.is_heard_in_one_group
        if play.by.gm:
            return
        within_reach = [None, play.group, *play.groups_in_fight(play.encounter_id)]
        for character_id in play.mentioned:
            character = play.as_the_sender_knows(character_id)
            if play.groups.of_character(character) not in within_reach:
                raise RuleError("in_another_group", name=character.name)

    def _group_acted_in(self, play: Play) -> str | None:
        """Returns the id of the command's group, or None if it is for everyone."""
        if self.concerns_everyone and play.by.gm:
            if self.group and self._chosen_group(play):
                raise RuleError("common_to_all_groups", field="group")
            return None
        chosen_id = self._chosen_group(play) if self.group else play.by.group
        if self.group and play.by.gm:
            return chosen_id
        nearby_ids = self.groups_at_hand(play)
        if nearby_ids and chosen_id not in nearby_ids:
            return nearby_ids[0]
        return chosen_id

    def groups_at_hand(self, play: Play) -> list[str]:
        """Returns the ids of the groups that the command has to do with. It acts in one of them, if there are any."""
        actor_id = self.actor()
        actor = play[actor_id] if actor_id else None
        group_ids = play.groups_of([actor] if actor else []) or play.groups_in_fight(play.encounter_id)
        if group_ids or actor is None or self.is_heard_in_one_group:
            return group_ids
        if actor.encounter:
            return play.groups_in_fight(actor.encounter)
        # What happens to an NPC whom only some groups have met is not for everyone.
        return [] if play.by.group else actor.groups_that_met_it

    def _chosen_group(self, play: Play) -> str | None:
        """Returns the id that the `group` field stands for. What was meant for one group never goes to another."""
        if self.group == EVERYONE and play.by.gm:
            return None
        group = play.groups.find(self.group)
        if group is None or not (play.by.gm or group.id in play.groups.of_member(play.by.id, play.party)):
            raise RuleError("group_gone", field="group")
        return group.id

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
        self._turn_to_its_group(play)
        encounter = play.encounters.get(self.encounter)
        if encounter is None or not encounter.is_known_to(play.by):
            raise MissingError
        # This is set before the usual checks, because the fight decides which characters the sender can see.
        play.encounter_id = self.encounter
        super().admit(play)
        self._turn_to_its_group(play)
        if play.fight.phase == "closed" and not self.for_closed:
            raise RuleError("encounter_closed")

    def _turn_to_its_group(self, play: Play) -> None:
        """Has the command act in a group that the encounter belongs to, if the sender is the GM or is in one."""
        encounter = play.encounters.get(self.encounter)
        if encounter is None or not encounter.is_elsewhere:
            return
        own_ids = play.groups.ids if play.by.gm else play.groups.of_member(play.by.id, play.party)
        for group_id in encounter.groups:
            if group_id in own_ids:
                play.group = group_id
                return
