"""Serves the dialogs for recording a character's growth and for using one of its abilities."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.queries import encounter_view
from core.seats import Seat, seat_for_record
from rules.characters import Character
from rules.core.import_export.labels import own_slots
from rules.errors import RuleError
from rules.views.characters import CharacterSummary
from sheets.access import controlled_character
from sheets.own_fields import value_in_slot
from sheets.queries import find_row


def growth_dialog(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the dialog that records a change, with each number on the sheet and the abilities that can be learned."""
    seat = seat_for_record(request, key, "character")
    character = controlled_character(seat, key)
    ruleset = seat.snapshot.ruleset

    game_slots = seat.campaign.game.import_export.slots(ruleset)
    numbers = []
    for slot in (*game_slots, *own_slots(ruleset)):
        if slot.kind == "number":
            numbers.append((slot, value_in_slot(character, slot)))

    context = {"key": key, "name": character.name, "numbers": numbers, "abilities": ruleset.library("abilities")}
    return render(request, "sheets/growth.html#dialog", context)


def _possible_targets(seat: Seat, character: Character) -> Sequence[Character | CharacterSummary]:
    """Returns everyone in the character's encounter. Outside one, it returns those whom the viewer controls."""
    snapshot = seat.snapshot
    if character.encounter:
        encounter = encounter_view(snapshot, character.encounter, seat.viewer)
        return [combatant.character for combatant in encounter.combatants]
    everyone = snapshot.collection("party") + snapshot.collection("npcs")
    return [target for target in everyone if seat.viewer.controls(target)]


def ability_dialog(request: HttpRequest, key: str, row_id: str) -> HttpResponse:
    """Shows the dialog for using an ability, with the other characters that it can be used on."""
    seat = seat_for_record(request, key, "character")
    character = controlled_character(seat, key)
    # Not every game's sheet has abilities.
    abilities = getattr(character.sheet, "abilities", ())
    ability = find_row(abilities, row_id)
    if ability is None:
        raise RuleError("row_gone")

    others = [target for target in _possible_targets(seat, character) if target.id != key]
    context = {"key": key, "name": character.name, "row": ability, "others": others}
    return render(request, "sheets/growth.html#use", context)
