"""One character, or the party, as a file."""

from django.http import HttpResponse

from campaigns.models import Image
from core.seats import Seat
from core.web.downloads import download
from rules.characters import Character
from rules.core.import_export.writing import Written, write_out
from rules.errors import MissingError, RuleError
from sheets import notes, queries, volumes
from sheets.import_export import ccfolia, hktrpg, own, posts, tables, udonarium

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PASTED = {"ccfolia": ccfolia.write, "hktrpg": hktrpg.write, "text": posts.write}
TABLES = {"csv": (tables.write_csv, "text/csv"), "xlsx": (tables.write_xlsx, XLSX)}
FORMATS = ("json", "udonarium", *PASTED, *TABLES)
MEDIA_TYPES = ("application/json", "application/zip", "text/plain", "text/csv", XLSX)


def written(seat: Seat, character: Character) -> Written:
    background = notes.readable(seat.viewer, character)["background"].text
    character = volumes.with_whole_history(seat.snapshot, character)
    return write_out(seat.campaign.game, seat.snapshot.ruleset, character, background, seat.viewer.language)


def portrait_of(character: Character) -> bytes | None:
    image = Image.objects.filter(id=character.portrait or "").first()
    return bytes(image.webp) if image else None


def character_file(seat: Seat, key: str, form: str) -> HttpResponse:
    character = queries.readable_character(seat.snapshot, key, seat.viewer)
    if form == "json":
        texts = {kind: note.text for kind, note in notes.readable(seat.viewer, character).items() if note.text}
        character = volumes.with_whole_history(seat.snapshot, character)
        content = own.write(seat.campaign.game, character, texts, portrait_of(character))
        return download(content, f"{character.name}.json", "application/json")
    if form == "udonarium":
        archive = udonarium.write(written(seat, character), portrait_of(character), seat.viewer.language)
        return download(archive, f"{character.name}.zip", "application/zip")
    if form in PASTED:
        return download(PASTED[form](written(seat, character)), f"{character.name}.{form}.txt", "text/plain")
    return _table(seat, [character], character.name, form)


def party_file(seat: Seat, form: str) -> HttpResponse:
    party = [each for each in seat.snapshot.collection("party") if seat.viewer.reads(each)]
    if not party:
        raise RuleError("nobody_to_export")
    return _table(seat, party, seat.campaign.name, form)


def _table(seat: Seat, characters: list[Character], name: str, form: str) -> HttpResponse:
    if form not in TABLES:
        raise MissingError
    write, media_type = TABLES[form]
    return download(write([written(seat, each) for each in characters]), f"{name}.{form}", media_type)
