"""Serves the dialog that shows one of a character's histories, a page at a time.

A history is a list that only grows, such as the record of growth. A character holds only its recent lines.
The older lines are stored apart, in batches that are called volumes.
"""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from pydantic import Field

from core.seats import seat_for_record
from core.storage.snapshot import Snapshot
from rules.characters import Character, Volume
from rules.core.base import Lenient
from rules.errors import MissingError
from sheets.access import readable_character


class Paging(Lenient):
    """This is the dialog's query string."""

    back: int = Field(0, ge=0, description="Page 0 has the recent lines, and each further page has an older volume.")


def _with_lines_of_volume(snapshot: Snapshot, character: Character, history_name: str, volume_id: str) -> Character:
    """Returns the character with a volume's old lines in place of its recent ones. A lost volume has no lines."""
    volume = snapshot.load([volume_id], Volume).get(volume_id)
    old_lines = getattr(volume, history_name, ())
    return character.with_history(history_name, old_lines)


@require_GET
def history_dialog(request: HttpRequest, key: str, name: str) -> HttpResponse:
    """Shows a page of the history with this name: the character's growth, or one that only its game keeps."""
    seat = seat_for_record(request, key, "character")
    snapshot = seat.snapshot
    game = seat.campaign.game
    character = readable_character(snapshot, key, seat.viewer)

    pages_back = Paging.model_validate(request.GET.dict()).back
    volume_ids = character.volumes.get(name, ())
    if name not in character.histories() or pages_back > len(volume_ids):
        raise MissingError
    if pages_back:
        # The newest volume is the last.
        character = _with_lines_of_volume(snapshot, character, name, volume_ids[-pages_back])

    context = {
        "key": key,
        "name": character.name,
        "system": game.id,
        "history": name,
        "back": pages_back,
        "has_older": pages_back < len(volume_ids),
    }
    if name == "growth":
        return render(request, "sheets/growth.html#history", context | {"growth": character.growth})
    page = game.sheet.page(character, snapshot.ruleset)
    return render(request, f"games/{game.id}/{name}.html", context | {"page": page})
