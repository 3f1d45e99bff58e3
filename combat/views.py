"""These views serve the dialogs of an encounter and of the card table. In each, `key` is the id of an encounter.

A view looks its encounter up before it checks that the viewer is the GM. A secret encounter is then a 404 for a player,
where a 403 would show that it exists.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import queries
from combat.queries import library_foes, panel
from core.seats import Seat, seat_for_record, seat_in
from rules.errors import MissingError, RuleError
from rules.tracker.commands.loot import spoils


def new_encounter(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the GM the form for a new encounter, with the earlier ones that can be used again."""
    seat = seat_in(request, campaign_id).require_gm()
    closed = queries.encounter_summaries(seat.snapshot, seat.viewer, "closed")
    still_open = queries.encounter_summaries(seat.snapshot, seat.viewer, "encounters")
    earlier = [*closed, *still_open]
    earlier.reverse()
    maps = [(board.id, board.name) for board in seat.snapshot.collection("maps")]
    context = {"campaign": campaign_id, "earlier": earlier, "maps": maps, "map": request.GET.get("map")}
    return render(request, "combat/dialogs.html#new", context)


def _gm_dialog_context(seat: Seat, encounter_id: str) -> dict[str, Any]:
    """Returns the context that the GM's dialogs about an encounter share. Raises an error for anyone else."""
    encounter = queries.encounter_view(seat.snapshot, encounter_id, seat.viewer)
    seat.require_gm()
    return {"fight": encounter, "campaign": seat.campaign.id, "system": seat.campaign.system, "gm": True}


def scene_dialog(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the GM the form for an encounter's scene and zones."""
    seat = seat_for_record(request, key, "encounter")
    return render(request, "combat/dialogs.html#scene", _gm_dialog_context(seat, key))


def add_dialog(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the GM the ready-made foes, and the campaign's characters who are not in the encounter yet."""
    seat = seat_for_record(request, key, "encounter")
    context = _gm_dialog_context(seat, key)

    characters = [*seat.snapshot.collection("party"), *seat.snapshot.collection("npcs")]
    present_ids = context["fight"].order
    context["absent"] = [character for character in characters if character.id not in present_ids]
    context |= library_foes(seat.snapshot)
    return render(request, "combat/dialogs.html#add", context)


def loot_dialog(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the GM what the encounter's NPCs carry that could be taken as loot."""
    seat = seat_for_record(request, key, "encounter")
    play = seat.snapshot.read_only_play(key, seat.viewer)
    seat.require_gm()
    return render(request, "combat/loot.html", {"encounter": key, "spoils": spoils(play)})


def combatant_dialog(request: HttpRequest, key: str, character: str) -> HttpResponse:
    """Shows the GM the controls for the combatant whose character has this id."""
    seat = seat_for_record(request, key, "encounter")
    context = _gm_dialog_context(seat, key)
    for row in context["fight"].combatants:
        if row.character.id == character:
            context["row"] = row
            context["panel"] = panel(seat.snapshot, key, seat.viewer, character)
            return render(request, "combat/dialogs.html#combatant", context)
    raise MissingError


def answer_dialog(request: HttpRequest, campaign_id: str, character: str) -> HttpResponse:
    """Lets a player answer, with the cards in their hand, a check that the GM has called for.

    `?call=` gives the id of the call. Without it, the character's first call is shown.
    Raises `nothing_called` if there is no such call.
    """
    seat = seat_in(request, campaign_id)
    game = seat.campaign.game
    play = seat.snapshot.at_the_cards(seat.viewer)
    play.check_known(character)
    if game.card_table is None:
        raise MissingError
    play.check_controls(character)

    calls = list(play[character].calls)
    call_id = request.GET.get("call")
    if call_id is not None:
        calls = [call for call in calls if call.id == call_id]
    if not calls:
        raise RuleError("nothing_called")
    call = calls[0]

    context = {
        "campaign": campaign_id,
        "system": game.id,
        "gm": seat.viewer.gm,
        "called": call,
        "table": game.card_table.show_answer(play, character, call),
    }
    return render(request, f"games/{game.id}/dialogs.html#answer", context)
