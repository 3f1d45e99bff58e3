"""Brings a character from a vault to a campaign, and keeps it in the vault afterwards.

Each move makes a copy, by way of the character's JSON file, so neither side changes the other.
A vault holds one user's characters for one game. It is stored as a campaign, whose `vault_of` is that user.
An `Origin` links a campaign's character to its copy in the vault, which is its `kept_as`.
"""

import json
from typing import Any

from pydantic import Field

from accounts.models import User
from campaigns.models import Image
from core.models import Record
from core.seats import Seat
from core.storage import commands, quotas, undo
from core.storage.writes import Retry, Write, run_write
from rules.characters import Character
from rules.core import histories
from rules.core.base import LONGEST_PROSE, View
from rules.core.commands.characters import create
from rules.core.import_export.reading import Arrival
from rules.core.play import Play
from rules.core.text import COMMON_WORDS, Language, say
from rules.errors import ForbiddenError, MissingError, RuleError
from sheets import notes, volumes
from sheets.import_export import own
from sheets.import_export.exporting import portrait_of
from sheets.models import Note
from sheets.vault.differences import house_rule_differences
from sheets.vault.models import Origin, Version
from sheets.vault.queries import find_version
from sheets.vault.vaults import get_or_create_vault

COPIED_NOTE_KINDS: tuple[notes.Kind, ...] = ("background", "notes")


class Brought(View):
    """Gives the id of a character that has been brought to a campaign."""

    character: str
    differences: list[str] = Field(description="Each says how the campaign's house rules differ for this character.")


def character_file(seat: Seat, character: Character) -> str:
    """Returns the character as a file. Effects and the GM's notes are left out, because they belong to one campaign."""
    texts = {}
    for kind, note in notes.readable(seat.snapshot, seat.viewer, character).items():
        if kind in COPIED_NOTE_KINDS:
            texts[kind] = note.text
    character = volumes.with_whole_history(seat.snapshot, character)
    character = seat.campaign.game.sheet.packed(character, seat.snapshot.ruleset)
    return own.write(seat.campaign.game, character.without_temporary_effects(), texts, portrait_of(character))


def _read_and_charge(change: Write, file: str) -> Arrival:
    """Reads a character's file, and counts its size against the campaign's storage. A spectator is refused."""
    seat = change.seat.require_player()
    incoming = own.read(json.loads(file), seat.campaign.game)
    quotas.charge(seat.campaign, seat.user, len(file.encode()))
    return incoming


def _save_portrait(change: Write, incoming: Arrival) -> str | None:
    """Stores the file's portrait in the campaign and returns its id, or None if the file has no portrait."""
    if not incoming.portrait:
        return None
    return Image.objects.create(campaign=change.seat.campaign, webp=incoming.portrait).id


def _set_note(character_id: str, kind: str, text: str, is_played: bool = False) -> None:
    """Saves one of a character's notes, if its text has changed."""
    note = Note.objects.filter(character__key=character_id, kind=kind).first()
    if note is None:
        note = Note(character_id=character_id, kind=kind)
    if note.text != text:
        if is_played:
            note.keep_prepared_text()
        note.text = text
        note.version += 1
        note.save()


def _copy_notes(character_id: str, incoming: Arrival, is_played: bool = False) -> None:
    for kind in COPIED_NOTE_KINDS:
        _set_note(character_id, kind, incoming.texts.get(kind, ""), is_played)


def _add_character(change: Write, file: str, event_code: str, **event_values: Any) -> str:
    """Creates the file's character in the campaign, owned by the sender. Logs the event, and returns the new id."""
    incoming = _read_and_charge(change, file)
    portrait_id = _save_portrait(change, incoming)
    source = incoming.character
    new_characters: list[Character] = []

    def add(play: Play) -> None:
        character = create(
            play,
            source.name,
            source.sheet,
            copied=True,
            owner=change.seat.user.id,
            portrait=portrait_id,
            crop=source.crop,
            colour=source.colour,
            drawing=source.drawing,
            growth=source.growth,
        )
        play.emit(event_code, character=character, **event_values)
        new_characters.append(character)

    commands.run_in_write(change, add)
    character_id = new_characters[0].id
    _copy_notes(character_id, incoming)
    return character_id


def _overwrite_character(change: Write, old: Character, file: str) -> None:
    """Gives a vault's character the name, sheet, look, growth and notes in the file. It keeps its id."""
    incoming = _read_and_charge(change, file)
    portrait_id = _save_portrait(change, incoming)
    source = incoming.character
    overwritten = old.but(
        name=source.name,
        sheet=source.sheet,
        portrait=portrait_id,
        crop=source.crop,
        colour=source.colour,
        drawing=source.drawing,
        growth=source.growth,
        archived=False,
        # Volumes store the older lines of a character's history. The file holds all of the lines, so the old
        # volumes are dropped, and `move_old_lines` makes new ones.
        volumes={},
    )

    def overwrite(play: Play) -> None:
        character = play.put(overwritten)
        histories.move_old_lines(play, old.id)
        play.emit("kept", character=character)

    commands.run_in_write(change, overwrite)
    _copy_notes(old.id, incoming, is_played=not old.npc)


def _check_not_brought_before(change: Write, vault_character_id: str) -> None:
    """Raises RuleError if the party has a copy of this character that is the sender's, or that is nobody's."""
    origins = Origin.objects.filter(
        kept_as__key=vault_character_id, character__campaign=change.seat.campaign, character__collection="party"
    )
    copy_ids = origins.values_list("character__key", flat=True)
    for copy in change.snapshot.load(copy_ids, Character).values():
        if copy.owner == change.seat.user.id:
            raise RuleError("at_the_table_already", character=copy.name)
        if copy.owner is None:
            raise RuleError("left_at_the_table", character=copy.name)


def _gm_note_about(differences: list[str], language: Language) -> str:
    """Returns a note that lists the differences or, if they are too long for one, points to the log."""
    heading = say(COMMON_WORDS["under_house_rules"], language)
    text = "\n".join([heading, *differences])
    if len(text) > LONGEST_PROSE:
        return say(COMMON_WORDS["differences_are_in_the_log"], language)
    return text


def bring(vault_seat: Seat, character_id: str, campaign_seat: Seat, retry: Retry | None = None) -> Brought:
    """Copies a character from a vault into a campaign of the same game.

    Where the campaign's house rules differ for it, the GM is told in the log and in the GM's notes on its sheet.
    """
    campaign = campaign_seat.require_player().campaign
    game = campaign.game
    character = vault_seat.snapshot.character(character_id, vault_seat.viewer)
    if campaign.vault_of_id:
        raise MissingError
    if game is not vault_seat.campaign.game:
        raise RuleError("table_plays_another_game", game=game.name)
    file = character_file(vault_seat, character)
    language = campaign_seat.viewer.language

    def work(change: Write) -> dict[str, Any]:
        _check_not_brought_before(change, character_id)
        differences = house_rule_differences(game, character, vault_seat.snapshot.ruleset, change.snapshot.ruleset)
        event_code = "brought_unlike" if differences else "brought"
        copy_id = _add_character(change, file, event_code, differences=differences)
        Origin.objects.create(character_id=copy_id, kept_as_id=character_id, user=campaign_seat.user)
        sentences = [say(difference, language) for difference in differences]
        if sentences:
            _set_note(copy_id, "gm_notes", _gm_note_about(sentences, language))
        return {"character": copy_id, "differences": sentences}

    receipt = run_write(campaign_seat, work, retry)
    return Brought(**receipt.result)


def _save_as_newest_version(change: Write, old: Character, file: str, campaign_name: str) -> None:
    """Overwrites a vault's character with the file, which came from the named campaign, and keeps the old version."""
    old_file = character_file(change.seat, old)
    if old_file == file and not old.archived:
        return
    Version.objects.create(character_id=old.id, file=old_file, followed_by=campaign_name)
    _overwrite_character(change, old, file)
    # Its notes have changed too, and undo does not cover notes. So the way back is through its versions.
    change.close_to_undo()
    undo.forget_earlier_states(change.seat.campaign, old.id)
    volumes.forget(change.seat.campaign, old)


def _vault_character_for(change: Write, character_id: str) -> Character | None:
    """Returns the sender's vault character that a campaign's character is kept as, unless that is in the bin."""
    origins = Origin.objects.filter(character__key=character_id, user=change.seat.user)
    kept_ids = origins.values_list("kept_as__key", flat=True)
    for character in change.snapshot.load(kept_ids, Character).values():
        if not character.binned:
            return character
    return None


def keep(seat: Seat, character_id: str, retry: Retry | None = None) -> str:
    """Copies a campaign's character into the user's vault, and returns its id there. The campaign may be in the bin."""
    campaign = seat.campaign
    character = seat.snapshot.character(character_id, seat.viewer)
    if campaign.vault_of_id:
        return character_id
    if not seat.viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    return keep_file(seat.user, campaign.system, character_id, character_file(seat, character), campaign.name, retry)


def keep_file(
    user: User, system: str, character_id: str, file: str, campaign_name: str, retry: Retry | None = None
) -> str:
    """Saves the file of a campaign's character in the user's vault, and returns its id there.

    A character that was brought from the vault, or kept before, becomes the newest version of the one that is there.
    """

    def work(change: Write) -> dict[str, str]:
        vault_character = _vault_character_for(change, character_id)
        if vault_character:
            _save_as_newest_version(change, vault_character, file, campaign_name)
            return {"id": vault_character.id}
        kept_id = _add_character(change, file, "kept")
        # The file may have been set aside for a player who left the campaign. The campaign and the character's
        # record may have been erased since then.
        if Record.objects.filter(key=character_id).exists():
            fields = {"character_id": character_id, "kept_as_id": kept_id}
            Origin.objects.update_or_create(character__key=character_id, user=user, defaults=fields)
        return {"id": kept_id}

    receipt = run_write(get_or_create_vault(user, system), work, retry)
    return str(receipt.result["id"])


def restore_version(vault_seat: Seat, character_id: str, version_id: str) -> None:
    """Makes an earlier version of a vault's character the newest. What it replaces becomes a version in turn."""

    def work(change: Write) -> None:
        character = change.snapshot.character(character_id, vault_seat.viewer)
        version = find_version(character_id, version_id)
        _save_as_newest_version(change, character, version.file, campaign_name="")

    run_write(vault_seat, work)
