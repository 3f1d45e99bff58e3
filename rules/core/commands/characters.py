"""The commands that create, edit, copy, archive and hand over characters.

Other commands use `create` and `rewrite_sheet` too. Both end by calling the game's `reconcile`, which checks the
character against the game's rules and brings the rest of it into line.
"""

from typing import Any, Literal

from pydantic import Field

from rules.characters import Character, Exposure, Sheet
from rules.core import histories
from rules.core.base import LONGEST_LABEL, Key, Label, merged
from rules.core.commands.base import CharacterCommand, Command
from rules.core.commands.sheet_changes import describe_changes
from rules.core.events import GM_ONLY
from rules.core.looks import Colour, Crop
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.updates.origins import with_origins_noted
from rules.errors import InvalidError, RuleError


def _with_row_ids(play: Play, sheet: Sheet) -> Sheet:
    """Returns the sheet with a new id on each row that has none, or that has the same id as an earlier row."""
    used_ids = set()
    lists_by_name: dict[str, Any] = {}
    for list_name in sheet.lists():
        rows = []
        for row in getattr(sheet, list_name):
            if row.id is None or row.id in used_ids:
                row = row.but(id=play.dice.new_id())
            used_ids.add(row.id)
            rows.append(row)
        lists_by_name[list_name] = tuple(rows)
    return sheet.but(**lists_by_name)


def create(play: Play, name: str, sheet: Sheet | dict[str, Any], copied: bool = False, **fields: Any) -> Character:
    """Adds a new character to the play and returns it. An NPC starts hidden. The caller logs the event.

    `fields` are further fields of the character, such as `npc` and `owner`.
    A `copied` sheet is accepted as it stands, even if it uses content that has since left the library.
    """
    character_id = play.dice.new_id()
    exposure = "hidden" if fields.get("npc") else "open"
    character = play.game.character_type(id=character_id, name=name, sheet=sheet, exposure=exposure, **fields)
    play.put(character.but(sheet=_with_row_ids(play, character.sheet)))
    histories.move_old_lines(play, character_id)

    # The game checks only what differs from `before`. So a copy is compared with itself, and nothing in it is new.
    before = play[character_id] if copied else None
    play.game.sheet.reconcile(play, before, character_id)
    return play[character_id]


def rewrite_sheet(play: Play, character: str, patch: dict[str, Any]) -> None:
    """Applies a JSON merge patch to a character's sheet, and validates the result. The caller logs the event."""
    before = play[character]
    fields = dict(before)
    fields["sheet"] = merged(before.sheet.model_dump(), patch)
    # The whole character is validated, so that an error names its field as `sheet.money`, as the command does.
    validated = before.model_validate(fields)

    sheet = _with_row_ids(play, validated.sheet)
    play.put(before.but(sheet=with_origins_noted(play.game, play.ruleset, before.sheet, sheet)))
    histories.replace_edited_histories(play, before)
    play.game.sheet.reconcile(play, before, character)


class CreateCharacter(Command):
    """Creates a character that the sender owns. Only the GM can create an NPC, and an NPC has no owner."""

    type: Literal["create_character"] = "create_character"
    name: Label
    npc: bool = False
    sheet: dict[str, Any] = {}

    def run(self, play: Play) -> None:
        if self.npc:
            play.check_gm()
        owner_id = None if self.npc else play.by.id
        character = create(play, self.name, self.sheet, npc=self.npc, owner=owner_id)
        starting_sheet = play.game.sheet.starting_sheet(character, play.ruleset)
        if starting_sheet != character.sheet:
            rewrite_sheet(play, character.id, starting_sheet.model_dump())
        play.emit("created", character=character)
        play.result["character"] = character.id


def _check_no_number_emptied(patch: dict[str, Any], saved: dict[str, Any], path: str) -> None:
    """Raises `InvalidError` if the patch has a null where the `saved` sheet has a number.

    A form sends null for an emptied box, and null resets a field. So the sheet would get a number that nobody typed.
    """
    for key, value in patch.items():
        saved_value = saved.get(key)
        if value is None and isinstance(saved_value, int):
            raise InvalidError("missing", field=f"{path}.{key}")
        if isinstance(value, dict) and isinstance(saved_value, dict):
            _check_no_number_emptied(value, saved_value, f"{path}.{key}")


def _check_not_struck_down(play: Play, before: Character, after: Character) -> None:
    """Raises `RuleError` if an edit has put the character into a new grave state of health, such as dead."""
    health_before = play.game.sheet.health(before, play.ruleset)
    health_after = play.game.sheet.health(after, play.ruleset)
    if health_after.level == "grave" and health_after.id != health_before.id:
        raise RuleError("grave_edit", character=after.name, state=health_after.name)


class Edit(CharacterCommand):
    """Changes a character's name, and merges `sheet` into its sheet field by field. Null resets a field."""

    type: Literal["edit"] = "edit"
    name: Label | None = None
    sheet: dict[str, Any] = {}
    careful: bool = Field(
        False,
        description="This refuses a null that would reset a number, and an edit that would kill or fell the character.",
    )

    def run(self, play: Play) -> None:
        before = play[self.character]
        if self.name and self.name != before.name:
            renamed = play.put(before.but(name=self.name))
            play.emit("renamed", character=renamed, before=before.name)

        rewrite_sheet(play, self.character, self.sheet)
        after = play[self.character]
        saved_sheet = after.sheet.model_dump()
        if self.careful:
            _check_no_number_emptied(self.sheet, saved_sheet, "sheet")
            _check_not_struck_down(play, before, after)

        for change in describe_changes(play, self.character, before.sheet.model_dump(), saved_sheet):
            play.emit("edited", character=after, only=after.open_to, **change)


def _name_of_copy(name: str) -> str:
    """Returns the name with "(2)" after it. A name that leaves no room for that is returned as it is."""
    numbered = f"{name} (2)"
    if len(numbered) > LONGEST_LABEL:
        return name
    return numbered


class Copy(CharacterCommand):
    """Creates an independent character with the same sheet, look and owner. Effects are not copied."""

    for_archived = True
    type: Literal["copy"] = "copy"
    name: Label | None = None

    def run(self, play: Play) -> None:
        original = play[self.character]
        name = self.name or _name_of_copy(original.name)
        # The copy gets a drawing only if one was chosen, so that otherwise it follows its own sheet.
        look = dict(original.look.but(drawing=original.drawing))
        copy = create(play, name, original.sheet, copied=True, npc=original.npc, owner=original.owner, **look)
        copy = play.put(copy.but(token_size=original.token_size, dark_sight=original.dark_sight))
        # The copy of an NPC starts hidden, as every new NPC does. Any other copy is as visible as its original.
        if not copy.npc:
            copy = play.put(copy.but(exposure=original.exposure))
        histories.share_volumes_with_copy(play, original, copy.id)
        play.emit("created", character=copy)
        play.result["character"] = copy.id


class Archive(CharacterCommand):
    """Puts a character in the archive, or brings it back. One that is in a fight or a contest cannot be archived."""

    may_change_view = True
    for_archived = True
    type: Literal["archive"] = "archive"
    archived: bool = True

    def run(self, play: Play) -> None:
        character = play[self.character]
        if character.encounter:
            raise RuleError("archive_in_fight", character=character.name)
        table = play.game.card_table
        if self.archived and table and table.in_contest(play, self.character):
            raise RuleError("archive_in_contest", character=character.name)

        play.put(character.but(archived=self.archived))
        code = "put_away" if self.archived else "brought_back"
        play.emit(code, character=character)


class Expose(CharacterCommand):
    """Sets how much of a character the other players see."""

    may_change_view = True
    gm_only = True
    type: Literal["expose"] = "expose"
    exposure: Exposure

    def groups_at_hand(self, play: Play) -> list[str]:
        """Returns none, because the GM shows a character to the group that they have chosen, or else to everyone."""
        return []

    def run(self, play: Play) -> None:
        for _ in play.in_each_group_addressed():
            character = play.put(play[self.character].but(exposure=self.exposure))
        play.emit("exposed", character=character, exposure=play.game.words[self.exposure], only=GM_ONLY)


class HandOver(CharacterCommand):
    """Gives a character to a member. With no `user`, the character is released, and any player may claim it."""

    may_change_view = True
    gm_only = True
    type: Literal["hand_over"] = "hand_over"
    user: Key | None = None

    def run(self, play: Play) -> None:
        if self.user and self.user not in play.players:
            raise InvalidError("not_a_player", field="user")
        character = play.put(play[self.character].but(owner=self.user, reserved=False))
        if self.user:
            play.emit("handed_over", character=character, player=play.players[self.user])
        else:
            play.emit("released", character=character)


class Claim(CharacterCommand):
    """Makes the sender the owner of a player character that has none.

    If that shows the sender a hand of cards or a sheet that they could not read before, only the GM can undo it.
    """

    may_change_view = True
    type: Literal["claim"] = "claim"

    def actor(self) -> None:
        """Returns None, because the sender does not control the character yet."""

    def run(self, play: Play) -> None:
        character = play[self.character]
        if not character.unclaimed or not play.by.id:
            raise RuleError("not_free", character=character.name)

        values: dict[str, Any] = {"player": play.players[play.by.id]}
        table = play.game.card_table
        shows_hand = table is not None and table.holds_cards(play, self.character)
        if shows_hand or not play.by.reads(character):
            # Otherwise a player could claim a character, look at its secrets, and undo the claim.
            play.revealing = True
            values["revealing"] = True
        claimed = play.put(character.but(owner=play.by.id))
        play.emit("handed_over", character=claimed, **values)


class SetPortrait(CharacterCommand):
    """Sets a character's portrait. The upload sends this once it has stored the image, and clients cannot send it."""

    type: Literal["set_portrait"] = "set_portrait"
    image: Key | None = Field(None, description="The id of the stored image. Null removes the portrait.")

    def run(self, play: Play) -> None:
        # The crop was chosen for the old picture, so it is cleared.
        character = play.put(play[self.character].but(portrait=self.image, crop=None))
        play.emit("portrait_changed", character=character)


class SetLook(CharacterCommand):
    """Sets a character's colour, its drawing, and the part of its portrait that is shown beside its lines."""

    type: Literal["set_look"] = "set_look"
    colour: Colour | None = Field(None, description="With null, the character's name decides the colour.")
    crop: Crop | None = Field(None, description="With null, the top of the portrait is shown.")
    drawing: Key | None = Field(None, description="With null, the game picks one. If it is left out, it stays.")

    def run(self, play: Play) -> None:
        character = play[self.character]
        if "drawing" in self.model_fields_set:
            if self.drawing:
                pick(play.game.drawings(with_foes=True), self.drawing, "drawing")
            character = character.but(drawing=self.drawing)
        character = play.put(character.but(colour=self.colour, crop=self.crop))
        play.emit("look_changed", character=character)


COMMANDS = (CreateCharacter, Edit, Copy, Archive, Expose, HandOver, Claim, SetLook)
