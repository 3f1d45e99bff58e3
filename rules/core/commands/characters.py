"""Making, editing, copying, handing over and archiving characters."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from rules.characters import Character, Exposure, Row, Sheet
from rules.core import histories
from rules.core.base import Key, Label, merged
from rules.core.commands.base import CharacterCommand, Command
from rules.core.events import GM_ONLY
from rules.core.looks import Colour, Crop
from rules.core.play import Play
from rules.core.text import Name, phrase
from rules.dice.source import ID_LENGTH, ID_LETTERS
from rules.errors import InvalidError, RuleError

LONGEST_NAME = 80
FREE_TEXT = ("name", "note", "rolls")
GENERATED_ID = re.compile(f"[{ID_LETTERS}]{{{ID_LENGTH}}}")


def _with_row_ids(play: Play, sheet: Sheet) -> Sheet:
    """Gives a new id to each row that came without one, or with one already taken."""
    taken: set[str | None] = {None}

    def identified(row: Row) -> Row:
        row = row.but(id=play.dice.new_id()) if row.id in taken else row
        taken.add(row.id)
        return row

    lists: dict[str, Any] = {name: tuple(map(identified, getattr(sheet, name))) for name in sheet.lists()}
    return sheet.but(**lists)


def create(play: Play, name: str, sheet: Sheet | dict[str, Any], copied: bool = False, **fields: Any) -> Character:
    """A `copied` sheet is taken as it stands, even if it uses content that has since left the library."""
    exposure = "hidden" if fields.get("npc") else "open"
    made = play.game.character_type(id=play.dice.new_id(), name=name, sheet=sheet, exposure=exposure, **fields)
    play.put(made.but(sheet=_with_row_ids(play, made.sheet)))
    histories.move_old_lines(play, made.id)
    play.game.sheet.reconcile(play, play[made.id] if copied else None, made.id)
    character: Character = play[made.id]
    return character


def rewrite_sheet(play: Play, character: str, patch: dict[str, Any]) -> None:
    before = play[character]
    after = before.model_validate({**dict(before), "sheet": merged(before.sheet.model_dump(), patch)})
    play.put(before.but(sheet=_with_row_ids(play, after.sheet)))
    histories.follow_an_edit(play, before)
    play.game.sheet.reconcile(play, before, character)


def differences(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    nested = [each for each in (before, after) if isinstance(each, dict) and "hant" not in each]
    if nested and all(each is None or each in nested for each in (before, after)):
        for key in {**(before or {}), **(after or {})}:
            yield from differences((before or {}).get(key), (after or {}).get(key), (*path, key))
    elif before != after:
        yield path, before, after


def _term(play: Play, key: str) -> Name:
    """The words for a key, which may be a skill with its field, such as `crafts:joinery`."""
    terms = play.game.words.terms
    skill, _, field = key.partition(":")
    if field and skill in terms:
        return phrase(terms["taken_for_field"], skill=terms[skill], field=field)
    return terms.get(key) or terms.get(f"rule_{key}") or key


def field_name(play: Play, path: tuple[str, ...]) -> Name:
    # A campaign's own traits and skills are named in its ruleset, not among the game's words.
    ratings = play.game.effects.adjustable(play.ruleset)
    if path[0] in ("own_numbers", "own_texts") and path[-1] in play.ruleset.own_values:
        return play.ruleset.own_values[path[-1]].name
    if len(path) > 1 and path[-1] in ratings:
        return ratings[path[-1]]
    return _term(play, path[-1])


def field_value(play: Play, value: Any) -> Any:
    if isinstance(value, bool):
        return play.game.words["yes" if value else "no"]
    if isinstance(value, tuple):
        return [each["name"] if isinstance(each, dict) else _term(play, str(each)) for each in value]
    return value


def _shown_value(play: Play, sheet: Sheet, field: str, value: Any) -> Any:
    """A key of the library, a row's id or one of the game's choices is shown by its name."""
    if not isinstance(value, str) or field in FREE_TEXT:
        return field_value(play, value)
    library = play.ruleset.references().get(field, {})
    if value in library:
        return library[value]
    for rows in sheet.lists():
        for row in getattr(sheet, rows):
            if row.id == value:
                return row.name
    return play.game.words["removed_row"] if GENERATED_ID.fullmatch(value) else _term(play, value)


def changes_in_words(play: Play, character: str, before: Any, after: Any) -> Iterator[dict[str, Any]]:
    """The values of one log line for each difference between two dumps of a character's sheet, or of a row on it."""
    sheet = play[character].sheet
    for path, old, new in differences(before, after):
        field = "note" if path[0] == "own_texts" else path[-1]
        if path[0] == "own_numbers" and (own := play.ruleset.own_values.get(path[-1])):
            old, new = (own.starts_at if each is None else each for each in (old, new))
        yield {
            "name": field_name(play, path),
            "before": _shown_value(play, sheet, field, old),
            "after": _shown_value(play, sheet, field, new),
        }


def _check_no_number_emptied(patch: dict[str, Any], saved: dict[str, Any], path: str) -> None:
    """Null resets a field, so an emptied box would be saved as a number that nobody typed."""
    for key, value in patch.items():
        if value is None and isinstance(saved.get(key), int):
            raise InvalidError("missing", field=f"{path}.{key}")
        if isinstance(value, dict) and isinstance(saved.get(key), dict):
            _check_no_number_emptied(value, saved[key], f"{path}.{key}")


def _check_not_struck_down(play: Play, before: Character, after: Character) -> None:
    was, now = play.game.sheet.health(before, play.ruleset), play.game.sheet.health(after, play.ruleset)
    if now.level == "grave" and now.id != was.id:
        raise RuleError("grave_edit", character=after.name, state=now.name)


class CreateCharacter(Command):
    """Makes a character, owned by the sender. Only the GM makes NPCs."""

    type: Literal["create_character"] = "create_character"
    name: Label
    npc: bool = False
    sheet: dict[str, Any] = {}

    def run(self, play: Play) -> None:
        if self.npc:
            play.check_gm()
        made = create(play, self.name, self.sheet, npc=self.npc, owner=None if self.npc else play.by.id)
        play.emit("created", character=made)
        play.result["character"] = made.id


class Edit(CharacterCommand):
    """Changes the name, and merges `sheet` field by field; null resets a field."""

    type: Literal["edit"] = "edit"
    name: Label | None = None
    sheet: dict[str, Any] = {}
    careful: bool = Field(
        False,
        description="Refuses a null that would reset a number, and an edit that would kill or fell the character.",
    )

    def run(self, play: Play) -> None:
        before = play[self.character]
        if self.name and self.name != before.name:
            play.emit("renamed", character=play.put(before.but(name=self.name)), before=before.name)
        rewrite_sheet(play, self.character, self.sheet)
        after = play[self.character]
        if self.careful:
            _check_no_number_emptied(self.sheet, after.sheet.model_dump(), "sheet")
            _check_not_struck_down(play, before, after)
        for values in changes_in_words(play, self.character, before.sheet.model_dump(), after.sheet.model_dump()):
            play.emit("edited", character=after, only=after.open_to, **values)


def _name_of_copy(name: str) -> str:
    """Returns the name with "(2)" after it. A name that leaves no room for that is kept as it is."""
    numbered = f"{name} (2)"
    return numbered if len(numbered) <= LONGEST_NAME else name


class Copy(CharacterCommand):
    """Makes an independent copy of the sheet, without its effects."""

    for_archived = True
    type: Literal["copy"] = "copy"
    name: Label | None = None

    def run(self, play: Play) -> None:
        original = play[self.character]
        kept: dict[str, Any] = {"npc": original.npc, "owner": original.owner, **dict(original.look)}
        made = create(play, self.name or _name_of_copy(original.name), original.sheet, copied=True, **kept)
        if not made.npc:
            made = play.put(made.but(exposure=original.exposure))
        histories.share_with_a_copy(play, original, made.id)
        play.emit("created", character=made)
        play.result["character"] = made.id


class Archive(CharacterCommand):
    """Puts a character away, or brings it back."""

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
        play.emit("put_away" if self.archived else "brought_back", character=character)


class Expose(CharacterCommand):
    """Sets how much of a character other players see."""

    gm_only = True
    type: Literal["expose"] = "expose"
    exposure: Exposure

    def run(self, play: Play) -> None:
        character = play.put(play[self.character].but(exposure=self.exposure))
        play.emit("exposed", character=character, exposure=play.game.words[self.exposure], only=GM_ONLY)


class HandOver(CharacterCommand):
    """Gives a character to a member; with no `user`, any player may claim it."""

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
    """Takes a player character that has no player. If that shows a hand or a closed sheet, only the GM can undo it."""

    type: Literal["claim"] = "claim"

    def actor(self) -> None:
        return None

    def run(self, play: Play) -> None:
        character = play[self.character]
        if not character.unclaimed or not play.by.id:
            raise RuleError("not_free", character=character.name)
        values: dict[str, Any] = {"player": play.players[play.by.id]}
        table = play.game.card_table
        shows_hand = table is not None and table.holds_cards(play, self.character)
        if shows_hand or not play.by.reads(character):
            play.revealing = values["revealing"] = True
        play.emit("handed_over", character=play.put(character.but(owner=play.by.id)), **values)


class SetPortrait(CharacterCommand):
    """Sent by the upload, which has stored the image; it is not among the commands that clients send."""

    type: Literal["set_portrait"] = "set_portrait"
    image: Key | None = Field(None, description="Null removes the portrait.")

    def run(self, play: Play) -> None:
        play.emit("portrait_changed", character=play.put(play[self.character].but(portrait=self.image, crop=None)))


class SetLook(CharacterCommand):
    """Sets the colour of a character's name, and the part of their portrait that stands beside their lines."""

    type: Literal["set_look"] = "set_look"
    colour: Colour | None = Field(None, description="Null picks one by the name.")
    crop: Crop | None = Field(None, description="Null takes the top of the portrait.")

    def run(self, play: Play) -> None:
        play.emit("look_changed", character=play.put(play[self.character].but(colour=self.colour, crop=self.crop)))


COMMANDS = (CreateCharacter, Edit, Copy, Archive, Expose, HandOver, Claim, SetLook)
