"""Bringing a character to a table, and keeping it afterwards. Each is a copy, so neither side changes the other."""

import json
from typing import Any

from accounts.models import User
from campaigns.models import Image
from core.models import Record
from core.seats import Seat
from core.storage import commands, quotas, undo
from core.storage.writes import Retry, Write, write
from rules.characters import Character
from rules.core import histories
from rules.core.base import LONGEST_PROSE
from rules.core.commands.characters import create
from rules.core.import_export.reading import Arrival
from rules.core.play import Play
from rules.core.text import COMMON_WORDS, Language, say
from rules.errors import ForbiddenError, MissingError, RuleError
from sheets import notes, volumes
from sheets.import_export import own
from sheets.import_export.exporting import portrait_of
from sheets.models import Note
from sheets.vault.differences import differences
from sheets.vault.models import Origin, Version
from sheets.vault.vaults import vault_of

TEXTS: tuple[notes.Kind, ...] = ("background", "notes")


def packed(seat: Seat, character: Character) -> str:
    """Without what belongs to its table: the effects and the GM's notes."""
    texts = {kind: note.text for kind, note in notes.readable(seat.viewer, character).items() if kind in TEXTS}
    character = volumes.with_whole_history(seat.snapshot, character)
    return own.write(seat.campaign.game, character.at_rest(), texts, portrait_of(character))


def _arrival(seat: Seat, file: str) -> Arrival:
    return own.read(json.loads(file), seat.campaign.game)


def _set_text(key: str, kind: str, text: str) -> None:
    note = Note.objects.filter(character__key=key, kind=kind).first() or Note(character_id=key, kind=kind)
    if note.text != text:
        note.text, note.version = text, note.version + 1
        note.save()


def _unpack(current: Write, file: str, code: str, onto: Character | None = None, **told: Any) -> str:
    """As a new character of the sender's, or in another's place."""
    seat, arrival, made = current.seat.as_player(), _arrival(current.seat, file), []
    quotas.charge(seat.campaign, seat.user, len(file.encode()))
    portrait = Image.objects.create(campaign=seat.campaign, webp=arrival.portrait) if arrival.portrait else None
    given = arrival.character
    fields: dict[str, Any] = {
        "portrait": portrait and portrait.id,
        "crop": given.crop,
        "colour": given.colour,
        "growth": given.growth,
    }

    def place(play: Play) -> None:
        if onto:
            character = play.put(onto.but(name=given.name, sheet=given.sheet, archived=False, volumes={}, **fields))
            histories.move_old_lines(play, onto.id)
        else:
            character = create(play, given.name, given.sheet, copied=True, owner=seat.user.id, **fields)
        play.emit(code, character=character, **told)
        made.append(character.id)

    commands.run_in_write(current, place)
    for kind in TEXTS:
        _set_text(made[0], kind, arrival.texts.get(kind, ""))
    return made[0]


def _check_not_there_yet(current: Write, key: str) -> None:
    earlier = Origin.objects.filter(
        kept_as__key=key, character__campaign=current.seat.campaign, character__collection="party"
    )
    for each in current.snapshot.load(earlier.values_list("character__key", flat=True), Character).values():
        if each.owner == current.seat.user.id:
            raise RuleError("at_the_table_already", character=each.name)
        if each.owner is None:
            raise RuleError("left_at_the_table", character=each.name)


def _remarks_as_notes(remarks: list[str], language: Language) -> str:
    text = "\n".join([say(COMMON_WORDS["under_house_rules"], language), *remarks])
    if len(text) > LONGEST_PROSE:
        return say(COMMON_WORDS["differences_are_in_the_log"], language)
    return text


def bring(vault: Seat, key: str, table: Seat, retry: Retry | None = None) -> dict[str, Any]:
    """The GM finds what the house rules make of it in the log, and in their notes on its sheet."""
    game, character = table.as_player().campaign.game, vault.snapshot.character(key, vault.viewer)
    if table.campaign.vault_of_id:
        raise MissingError
    if game is not vault.campaign.game:
        raise RuleError("table_plays_another_game", game=game.name)
    file = packed(vault, character)

    def work(current: Write) -> dict[str, Any]:
        _check_not_there_yet(current, key)
        found = differences(game, character, vault.snapshot.ruleset, current.snapshot.ruleset)
        made = _unpack(current, file, "brought_unlike" if found else "brought", differences=found)
        Origin.objects.create(character_id=made, kept_as_id=key, user=table.user)
        remarks = [say(each, table.viewer.language) for each in found]
        if remarks:
            _set_text(made, "gm_notes", _remarks_as_notes(remarks, table.viewer.language))
        return {"character": made, "differences": remarks}

    return write(table, work, retry).result


def _replace(current: Write, old: Character, file: str, followed_by: str) -> None:
    earlier = packed(current.seat, old)
    if earlier != file or old.archived:
        Version.objects.create(character_id=old.id, file=earlier, followed_by=followed_by)
        _unpack(current, file, "kept", old)
        # Its texts have changed with it, so the way back is by its versions.
        current.close_to_undo()
        undo.seal(current.seat.campaign, old.id)
        volumes.forget(current.seat.campaign, old)


def keep(table: Seat, key: str, retry: Retry | None = None) -> str:
    """Returns its id in the vault. It works from the bin too."""
    character = table.snapshot.character(key, table.viewer)
    if table.campaign.vault_of_id:
        return key
    if not table.viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    return keep_file(table.user, table.campaign.system, key, packed(table, character), table.campaign.name, retry)


def keep_file(user: User, system: str, key: str, file: str, campaign_name: str, retry: Retry | None = None) -> str:
    """Saves the file of the table's character with this key in the user's vault, and returns its id there."""

    def work(current: Write) -> dict[str, Any]:
        kept_as = Origin.objects.filter(character__key=key, user=user).values_list("kept_as__key", flat=True)
        old = next((each for each in current.snapshot.load(kept_as, Character).values() if not each.binned), None)
        if old:
            _replace(current, old, file, campaign_name)
            return {"id": old.id}
        made = _unpack(current, file, "kept")
        # An offer can outlast the campaign that it came from.
        if Record.objects.filter(key=key).exists():
            Origin.objects.update_or_create(
                character__key=key, user=user, defaults={"character_id": key, "kept_as_id": made}
            )
        return {"id": made}

    return str(write(vault_of(user, system), work, retry).result["id"])


def find_version(key: str, version_id: str) -> Version:
    found = Version.objects.filter(character__key=key, id=version_id).first()
    if found is None:
        raise MissingError
    return found


def go_back(vault: Seat, key: str, version_id: str) -> None:
    """What it replaces becomes a version in turn."""

    def work(current: Write) -> None:
        _replace(current, current.snapshot.character(key, vault.viewer), find_version(key, version_id).file, "")

    write(vault, work)
