"""Builds the download of one character, or of the whole party, in the format that was asked for."""

from django.http import HttpResponse

from campaigns.models import Image
from core.seats import Seat
from core.web.downloads import download
from rules.characters import Character
from rules.core.import_export.writing import ExportedCharacter, export_character
from rules.errors import MissingError, RuleError
from sheets import access, notes, volumes
from sheets.import_export import ccfolia, hktrpg, own, posts

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# These formats are text that is pasted into another tool. Each has the function that writes it.
PASTED = {"ccfolia": ccfolia.write, "hktrpg": hktrpg.write, "text": posts.write}
# These formats can hold several characters. Each has its media type.
TABLES = {"csv": "text/csv", "xlsx": XLSX}
FORMATS = ("json", "udonarium", *PASTED, *TABLES)
MEDIA_TYPES = ("application/json", "application/zip", "text/plain", "text/csv", XLSX)


def export_for_viewer(seat: Seat, character: Character) -> ExportedCharacter:
    """Returns the character, with its background and its whole history, in the viewer's language."""
    background = notes.readable(seat.snapshot, seat.viewer, character)["background"].text
    character = volumes.with_whole_history(seat.snapshot, character)
    ruleset = seat.snapshot.ruleset.for_sheet(character.sheet)
    character = seat.campaign.game.sheet.packed(character, ruleset)
    return export_character(seat.campaign.game, ruleset, character, background, seat.viewer.language)


def portrait_of(character: Character) -> bytes | None:
    """Returns the character's portrait as WebP, or None if it has none."""
    image = Image.objects.filter(id=character.portrait or "").first()
    return bytes(image.webp) if image else None


def character_file(seat: Seat, character_id: str, form: str) -> HttpResponse:
    """Returns the download of a character that the viewer may read. Raises MissingError for an unknown format."""
    character = access.readable_character(seat.snapshot, character_id, seat.viewer)
    if form == "json":
        return _json_file(seat, character)
    if form == "udonarium":
        from sheets.import_export import udonarium  # An idle server does without the XML libraries.

        archive = udonarium.write(export_for_viewer(seat, character), portrait_of(character), seat.viewer.language)
        return download(archive, f"{character.name}.zip", "application/zip")
    if form in PASTED:
        write = PASTED[form]
        text = write(export_for_viewer(seat, character))
        return download(text, f"{character.name}.{form}.txt", "text/plain")
    return _table_file(seat, [character], character.name, form)


def party_file(seat: Seat, form: str) -> HttpResponse:
    """Returns a table of the party's characters that the viewer may read. Raises RuleError if there are none."""
    party = [character for character in seat.snapshot.collection("party") if seat.viewer.reads(character)]
    if not party:
        raise RuleError("nobody_to_export")
    return _table_file(seat, party, seat.campaign.name, form)


def _json_file(seat: Seat, character: Character) -> HttpResponse:
    """Returns the character in our own format, with every text that the viewer may read."""
    texts = {}
    for kind, note in notes.readable(seat.snapshot, seat.viewer, character).items():
        if note.text:
            texts[kind] = note.text
    character = volumes.with_whole_history(seat.snapshot, character)
    character = seat.campaign.game.sheet.packed(character, seat.snapshot.ruleset)
    content = own.write(seat.campaign.game, character, texts, portrait_of(character))
    return download(content, f"{character.name}.json", "application/json")


def _table_file(seat: Seat, characters: list[Character], file_name: str, form: str) -> HttpResponse:
    """Returns a CSV or XLSX file with a row for each character."""
    from sheets.import_export import tables  # An idle server does without the XML libraries.

    if form not in TABLES:
        raise MissingError
    write = tables.write_csv if form == "csv" else tables.write_xlsx
    exported = [export_for_viewer(seat, character) for character in characters]
    return download(write(exported), f"{file_name}.{form}", TABLES[form])
