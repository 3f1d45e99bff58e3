"""The dialogs for recording a change and using an ability, and a campaign's own values as a sheet shows them."""

from functools import reduce
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import queries
from core.seats import Seat, seat_at
from rules.characters import Character
from rules.core.growth import own_values
from rules.core.import_export.labels import own_slots
from rules.core.import_export.slots import Slot
from rules.core.ruleset import Ruleset
from rules.errors import ForbiddenError, RuleError


def _value(character: Character, slot: Slot) -> Any:
    found = reduce(lambda part, step: part.get(step, {}), slot.id.split("."), character.sheet.model_dump())
    return found if found != {} else "" if slot.kind == "text" else slot.blank


def own_fields(character: Character, ruleset: Ruleset) -> list[dict[str, Any]]:
    gauges = {each.id: each for each in own_values.gauges(character, ruleset)}
    return [
        {
            "id": key,
            "name": own.name,
            "path": slot.id,
            "value": _value(character, slot),
            "gauge": gauges[key] if own.shown_as == "own_gauge" else None,
        }
        for (key, own), slot in zip(ruleset.own_values.items(), own_slots(ruleset), strict=True)
    ]


def _own_character(request: HttpRequest, key: str) -> tuple[Seat, Character]:
    seat = seat_at(request, key, "character")
    character = seat.snapshot.character(key, seat.viewer)
    if not seat.viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    return seat, character


def growth_dialog(request: HttpRequest, key: str) -> HttpResponse:
    seat, character = _own_character(request, key)
    ruleset = seat.snapshot.ruleset
    slots = (*seat.campaign.game.import_export.slots(ruleset), *own_slots(ruleset))
    numbers = [(slot, _value(character, slot)) for slot in slots if slot.kind == "number"]
    context = {"key": key, "name": character.name, "numbers": numbers, "abilities": ruleset.library("abilities")}
    return render(request, "sheets/growth.html#dialog", context)


def ability_dialog(request: HttpRequest, key: str, row_id: str) -> HttpResponse:
    seat, character = _own_character(request, key)
    row = next((each for each in getattr(character.sheet, "abilities", ()) if each.id == row_id), None)
    if row is None:
        raise RuleError("row_gone")
    snapshot, viewer = seat.snapshot, seat.viewer
    if character.encounter:
        company = [each.character for each in queries.encounter_view(snapshot, character.encounter, viewer).combatants]
    else:
        everyone = (*snapshot.collection("party"), *snapshot.collection("npcs"))
        company = [each for each in everyone if viewer.controls(each)]
    others = [each for each in company if each.id != key]
    return render(request, "sheets/growth.html#use", {"key": key, "name": character.name, "row": row, "others": others})
