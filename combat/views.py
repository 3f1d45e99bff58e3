"""The dialogs of an encounter."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import queries
from combat.queries import panel
from core.seats import Seat, seat_at, seat_in
from rules.errors import MissingError, RuleError
from rules.tracker.commands.loot import spoils


def new_encounter(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    earlier = [
        each
        for collection in ("closed", "encounters")
        for each in queries.summaries(seat.snapshot, seat.viewer, collection)
    ]
    return render(request, "combat/dialogs.html#new", {"campaign": campaign_id, "earlier": earlier[::-1]})


def _gm_context(request: HttpRequest, key: str) -> tuple[Seat, dict[str, Any]]:
    seat = seat_at(request, key, "encounter")
    fight = queries.encounter_view(seat.snapshot, key, seat.viewer)
    return seat.as_gm(), {"fight": fight, "campaign": seat.campaign.id, "system": seat.campaign.system, "gm": True}


def scene_dialog(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "combat/dialogs.html#scene", _gm_context(request, key)[1])


def add_dialog(request: HttpRequest, key: str) -> HttpResponse:
    seat, context = _gm_context(request, key)
    everyone = (*seat.snapshot.collection("party"), *seat.snapshot.collection("npcs"))
    context["absent"] = [each for each in everyone if each.id not in context["fight"].order]
    game, ruleset = seat.campaign.game, seat.snapshot.ruleset
    samples = {key: game.character_type(id=key, name=key, sheet=foe.sheet) for key, foe in ruleset.foes.items()}
    context |= {"foes": ruleset.foes, "gauges": {key: game.gauges(each, ruleset) for key, each in samples.items()}}
    return render(request, "combat/dialogs.html#add", context)


def loot_dialog(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "encounter")
    play = seat.snapshot.read_only_play(key, seat.viewer)
    seat.as_gm()
    return render(request, "combat/loot.html", {"encounter": key, "spoils": spoils(play)})


def combatant_dialog(request: HttpRequest, key: str, character: str) -> HttpResponse:
    seat, context = _gm_context(request, key)
    row = next((each for each in context["fight"].combatants if each.character.id == character), None)
    if row is None:
        raise MissingError
    return render(
        request,
        "combat/dialogs.html#combatant",
        context | {"row": row, "panel": panel(seat.snapshot, key, seat.viewer, character)},
    )


def answer_dialog(request: HttpRequest, campaign_id: str, character: str) -> HttpResponse:
    """In a game of cards, a check that was called for is answered from the hand."""
    seat = seat_in(request, campaign_id)
    snapshot, table = seat.snapshot, seat.campaign.game.card_table
    play = snapshot.at_the_cards(seat.viewer)
    play.check_known(character)
    if table is None:
        raise MissingError
    play.check_controls(character)
    called = next((each for each in play[character].calls if request.GET.get("call") in (None, each.id)), None)
    if called is None:
        raise RuleError("nothing_called")
    context = {"campaign": campaign_id, "system": snapshot.game.id, "gm": seat.viewer.gm, "called": called}
    context["table"] = table.show_answer(play, character, called)
    return render(request, f"games/{snapshot.game.id}/dialogs.html#answer", context)
