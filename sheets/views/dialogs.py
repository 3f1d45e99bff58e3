"""The dialogs that a sheet opens. They are fetched when asked for, so no live update can disturb them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import BaseModel, Field

from campaigns.queries import collection_summaries, encounter_view, glances
from core.seats import Seat, seat_at, seat_in
from rules.core.base import Key, Line
from rules.core.looks import COLOURS, Crop
from rules.errors import ForbiddenError, MissingError
from rules.views.characters import CharacterSummary, describe, duration
from sheets import queries


def _company(seat: Seat, encounter: str | None) -> list[CharacterSummary]:
    """Whom a dialog offers: those in the encounter, or else everyone the viewer knows."""
    snapshot, viewer = seat.snapshot, seat.viewer
    if encounter:
        return [each.character for each in encounter_view(snapshot, encounter, viewer).combatants]
    return [*collection_summaries(snapshot, "party", viewer), *collection_summaries(snapshot, "npcs", viewer)]


def _effect_choices(seat: Seat) -> dict[str, Any]:
    game, ruleset = seat.campaign.game, seat.snapshot.ruleset
    return {
        "presets": [
            (key, body.name, describe(game, ruleset, body), duration(body.until, {}))
            for key, body in ruleset.effects.items()
        ],
        "adjustable": game.effects.adjustable(ruleset),
        "checks": game.checks.kinds(ruleset),
    }


def character_dialog(request: HttpRequest, key: str, name: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    snapshot, viewer, game = seat.snapshot, seat.viewer, seat.campaign.game
    character = snapshot.character(key, viewer)
    if name not in ("manage", "look", *game.sheet.dialogs, *character.sheet.lists()):
        raise MissingError
    if not viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    context = {
        "glance": glances(snapshot, [character], viewer)[0],
        "campaign": seat.campaign.id,
        "vault": seat.campaign.vault_of_id is not None,
        "owner": character.owner,
        "reserved": character.reserved,
        "sheet": character.sheet,
        "page": game.sheet.page(character, snapshot.ruleset),
        "library": seat.snapshot.ruleset.choices(),
        "others": [each for each in _company(seat, None) if each.id != key],
        "players": snapshot.players,
        "gm": viewer.gm,
        "system": game.id,
        "colours": COLOURS,
        "colour": character.voice.colour,
        "crop": character.crop or Crop(x=50, y=25, size=45),
        "asked": request.GET.get("about", ""),
        "company": _company(seat, character.encounter),
    }
    if name in character.sheet.lists():
        row = next((each for each in getattr(character.sheet, name) if each.id == context["asked"]), None)
        return render(
            request,
            "sheets/rows.html#dialog",
            context | {"rows": name, "row": row, "templates": snapshot.ruleset.library(name)},
        )
    return render(
        request,
        f"sheets/{name}.html" if name in ("manage", "look") else f"games/{game.id}/dialogs.html#{name}",
        context,
    )


class GroupQuery(BaseModel):
    ticked: str = Field("", alias="for", pattern=r"^[A-Za-z0-9_ -]{0,4000}$")
    encounter: Key | None = None
    check: Line = ""
    """As a note words it."""


def group_dialog(request: HttpRequest, campaign_id: str, name: str) -> HttpResponse:
    """A dialog for doing one thing to several characters; `for` names those who are ticked at first."""
    seat, asked = seat_in(request, campaign_id).as_player(), GroupQuery.model_validate(request.GET.dict())
    game = seat.campaign.game
    if name not in ("effect", *game.sheet.group_dialogs):
        raise MissingError
    context = {
        "campaign": campaign_id,
        "system": game.id,
        "company": _company(seat, asked.encounter),
        "ticked": next(iter(asked.ticked.split()), None),
        "all_ticked": asked.ticked.split(),
        "called": game.checks.read(asked.check, seat.snapshot.ruleset),
        "encounter": asked.encounter,
        "fights": game.tracker is not None,
        "library": seat.snapshot.ruleset.choices(),
        "gm": seat.viewer.gm,
    }
    template = "sheets/effect.html" if name == "effect" else f"games/{game.id}/dialogs.html#{name}"
    return render(request, template, context | _effect_choices(seat))


def breakdown(request: HttpRequest, key: str, value: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    return render(
        request, "sheets/breakdown.html", {"breakdown": queries.breakdown(seat.snapshot, key, seat.viewer, value)}
    )


def palette(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    return render(
        request, "campaigns/composer.html#palette", {"lines": queries.palette(seat.snapshot, key, seat.viewer)}
    )
