"""Packs all that belongs to one person as a zip file."""

import json
import shutil
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse

from accounts.models import User
from campaigns.journal import reading
from campaigns.notifications import push
from campaigns.notifications.models import Device, Mention
from campaigns.transfer import exporting
from core import log
from core.models import Campaign, Role
from core.seats import Seat
from core.web.downloads import file_name
from rules.characters import Character
from sheets.models import Note, SavedDraft
from sheets.vault import offers
from sheets.vault.copies import character_file
from sheets.vault.models import Version


def _add_account(archive: ZipFile, user: User, seats: list[Seat]) -> None:
    campaigns = []
    for seat in seats:
        if not seat.campaign.vault_of_id:
            campaigns.append({"id": seat.campaign.id, "name": seat.campaign.name, "role": seat.role})
    account = {"id": user.id, "username": user.username, "name": user.name, "campaigns": campaigns}
    archive.writestr("account.json", json.dumps(account, ensure_ascii=False, indent=2))


def _add_notifications(archive: ZipFile, user: User) -> None:
    """Adds where the user has asked to be notified. A device's endpoint and keys would let a reader send to it."""
    devices = [
        {
            "service": push.service_of(device.endpoint),
            "topics": device.topics,
            "language": device.language,
            "created": device.created.isoformat(),
        }
        for device in Device.objects.filter(user=user)
    ]
    mentions = [
        {
            "campaign": mention.member.campaign_id,
            "discord_id": mention.discord_id,
            "topics": mention.topics,
            "language": mention.language,
            "created": mention.created.isoformat(),
        }
        for mention in Mention.objects.filter(member__user=user).select_related("member").order_by("created")
    ]
    if devices or mentions:
        archive.writestr("notifications.json", json.dumps({"devices": devices, "mentions": mentions}, indent=2))


def _folder_of(campaign: Campaign) -> str:
    if campaign.vault_of_id:
        return f"vault/{campaign.system}"
    return f"campaigns/{file_name(campaign.name)} {campaign.id}"


def _is_the_only_gm(seat: Seat) -> bool:
    return seat.role == Role.GM and seat.campaign.memberships.filter(role=Role.GM).count() == 1


def _add_whole_campaign(archive: ZipFile, seat: Seat, folder: str) -> None:
    with TemporaryFile() as export:
        exporting.write_campaign(seat, export)
        export.seek(0)
        with archive.open(f"{folder}/campaign.zip", "w", force_zip64=True) as file_in_archive:
            shutil.copyfileobj(export, file_in_archive)


def _add_characters(archive: ZipFile, seat: Seat, folder: str) -> None:
    """Adds the user's own characters, their earlier versions, and any character that is unfinished."""
    for collection in ("party", "archive", "bin"):
        for character in seat.snapshot.collection(collection):
            if character.owner != seat.user.id:
                continue
            path = f"{folder}/characters/{file_name(character.name)} {character.id}"
            archive.writestr(f"{path}.json", character_file(seat, character))
            for version in Version.objects.filter(character=character.id).iterator(chunk_size=10):
                archive.writestr(f"{path}/{version.at:%Y-%m-%d} {version.id}.json", version.file)
    for draft in SavedDraft.objects.filter(campaign=seat.campaign, user=seat.user):
        archive.writestr(f"{folder}/unfinished character.json", draft.state)


def _add_pages(archive: ZipFile, seat: Seat, folder: str) -> None:
    """Adds the journal pages that the user wrote, as far as they may read them now."""
    open_pages = reading.visible_pages(seat.campaign, seat.viewer)
    archived_pages = reading.visible_pages(seat.campaign, seat.viewer, archived=True)
    own_pages = (open_pages | archived_pages).filter(author=seat.user)
    for page in own_pages.iterator(chunk_size=20):
        body = reading.body_for(page, seat.viewer, seat.snapshot)
        archive.writestr(f"{folder}/pages/{file_name(page.title)} {page.id}.md", body)


def _add_log(archive: ZipFile, seat: Seat, folder: str) -> None:
    """Adds the user's own entries in the log, as they are shown to that user."""
    words = seat.campaign.game.words
    own_entries = log.listed(seat.campaign, seat.viewer).filter(author=seat.user).order_by("revision")
    lines = (log.entry_view(entry, seat.viewer, words) for entry in own_entries.iterator(chunk_size=100))
    exporting.write_json_lines(archive, f"{folder}/log.jsonl", lines)


def _add_seat(archive: ZipFile, seat: Seat) -> None:
    """Adds a folder with all that is the user's in one campaign or vault."""
    folder = _folder_of(seat.campaign)
    # A campaign with no other GM would end with this account, at once or when its time in the bin is over.
    if _is_the_only_gm(seat):
        _add_whole_campaign(archive, seat, folder)
    _add_characters(archive, seat, folder)
    _add_pages(archive, seat, folder)
    _add_log(archive, seat, folder)


def _add_earlier_notes(archive: ZipFile, seat: Seat) -> None:
    """Adds the private notes that the user wrote for characters that they no longer play."""
    notes = Note.objects.filter(character__campaign=seat.campaign, kind=Note.PRIVATE, player=seat.user.id)
    for note in notes.exclude(text=""):
        character = seat.snapshot.load([note.character_id], Character).get(note.character_id)
        if character and character.owner != seat.user.id and seat.viewer.knows(character):
            archive.writestr(f"earlier notes/{file_name(character.name)} {character.id}.txt", note.text)


def _add_offered_characters(archive: ZipFile, user: User) -> None:
    """Adds the characters that the user may still keep from campaigns where they no longer play."""
    for offer in offers.unexpired_offers(user).filter(taken=False):
        archive.writestr(f"earlier characters/{file_name(offer.name)} {offer.character}.json", offer.file)


def download(user: User, seats: list[Seat]) -> FileResponse:
    """Returns the user's data as a download. `seats` are all of theirs, including vaults and campaigns in the bin."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        _add_account(archive, user, seats)
        _add_notifications(archive, user)
        for seat in seats:
            _add_seat(archive, seat)
        for seat in seats:
            _add_earlier_notes(archive, seat)
        _add_offered_characters(archive, user)
    return exporting.zip_response(file, user.name)
