"""All that is one person's own, as a zip file."""

import json
import shutil
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse

from accounts.models import User
from campaigns.journal import reading
from campaigns.transfer import exporting
from core import log
from core.models import Role
from core.seats import Seat
from core.web.downloads import file_name
from rules.characters import Character
from sheets.models import Note, SavedDraft
from sheets.vault import offers
from sheets.vault.copies import packed
from sheets.vault.models import Version


def _is_the_only_gm(seat: Seat) -> bool:
    """Says whether the campaign would end with the account, at once or when its time in the bin is over."""
    return seat.role == Role.GM and seat.campaign.memberships.filter(role=Role.GM).count() == 1


def _add_whole_campaign(archive: ZipFile, seat: Seat, name: str) -> None:
    with TemporaryFile() as file:
        exporting.write_campaign(seat, file)
        file.seek(0)
        with archive.open(name, "w", force_zip64=True) as packed_campaign:
            shutil.copyfileobj(file, packed_campaign)


def _add_earlier_notes(archive: ZipFile, user: User, seats: list[Seat]) -> None:
    """Adds the private notes that the user wrote for characters that they no longer play."""
    for seat in seats:
        written = Note.objects.filter(character__campaign=seat.campaign, kind=Note.PRIVATE, player=user.id)
        for note in written.exclude(text=""):
            character = seat.snapshot.load([note.character_id], Character).get(note.character_id)
            if character and character.owner != user.id and seat.viewer.knows(character):
                archive.writestr(f"earlier notes/{file_name(character.name)} {character.id}.txt", note.text)


def _add_seat(archive: ZipFile, seat: Seat) -> None:
    campaign, viewer = seat.campaign, seat.viewer
    folder = (
        f"vault/{campaign.system}" if campaign.vault_of_id else f"campaigns/{file_name(campaign.name)} {campaign.id}"
    )
    if _is_the_only_gm(seat):
        _add_whole_campaign(archive, seat, f"{folder}/campaign.zip")
    for character in (
        each for collection in ("party", "archive", "bin") for each in seat.snapshot.collection(collection)
    ):
        if character.owner == viewer.id:
            name = f"{folder}/characters/{file_name(character.name)} {character.id}"
            archive.writestr(f"{name}.json", packed(seat, character))
            for version in Version.objects.filter(character=character.id).iterator(chunk_size=10):
                archive.writestr(f"{name}/{version.at:%Y-%m-%d} {version.id}.json", version.file)
    for draft in SavedDraft.objects.filter(campaign=campaign, user=seat.user):
        archive.writestr(f"{folder}/unfinished character.json", draft.state)
    pages = reading.visible(campaign, viewer) | reading.visible(campaign, viewer, archived=True)
    for page in pages.filter(author=seat.user).iterator(chunk_size=20):
        archive.writestr(
            f"{folder}/pages/{file_name(page.title)} {page.id}.md", reading.body_for(page, viewer, seat.snapshot)
        )
    with archive.open(f"{folder}/log.jsonl", "w", force_zip64=True) as lines:
        for entry in (
            log.listed(campaign, viewer).filter(author=seat.user).order_by("revision").iterator(chunk_size=100)
        ):
            lines.write(log.show(entry, viewer, campaign.game.words).model_dump_json().encode() + b"\n")


def download(user: User, seats: list[Seat]) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    tables = [
        {"id": each.campaign.id, "name": each.campaign.name, "role": each.role}
        for each in seats
        if not each.campaign.vault_of_id
    ]
    account = {"id": user.id, "username": user.username, "name": user.name, "campaigns": tables}
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("account.json", json.dumps(account, ensure_ascii=False, indent=2))
        for seat in seats:
            _add_seat(archive, seat)
        _add_earlier_notes(archive, user, seats)
        for offer in offers.open_to(user).filter(taken=False):
            archive.writestr(f"earlier characters/{file_name(offer.name)} {offer.character}.json", offer.file)
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=file_name(f"{user.name}.zip"))
    response["Content-Encoding"] = "identity"
    return response
