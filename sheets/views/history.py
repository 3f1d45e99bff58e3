"""The dialog that shows one of a character's histories, a page at a time."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from pydantic import BaseModel, Field

from core.seats import seat_at
from rules.characters import Volume
from rules.errors import MissingError
from sheets.queries import readable_character


class Paging(BaseModel):
    back: int = Field(0, ge=0, description="Page 0 has the recent lines, and each further page has an older volume.")


@require_GET
def history_dialog(request: HttpRequest, key: str, name: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    snapshot, game = seat.snapshot, seat.campaign.game
    character = readable_character(snapshot, key, seat.viewer)
    back = Paging.model_validate(request.GET.dict()).back
    volume_ids = character.volumes.get(name, ())
    if name not in character.histories() or back > len(volume_ids):
        raise MissingError
    if back:
        volume = snapshot.load([volume_ids[-back]], Volume).get(volume_ids[-back])
        character = character.with_history(name, getattr(volume, name, ()))
    context = {
        "key": key,
        "name": character.name,
        "system": game.id,
        "history": name,
        "back": back,
        "has_older": back < len(volume_ids),
    }
    if name == "growth":
        return render(request, "sheets/growth.html#history", context | {"growth": character.growth})
    page = game.sheet.page(character, snapshot.ruleset)
    return render(request, f"games/{game.id}/{name}.html", context | {"page": page})
