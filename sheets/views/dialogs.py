"""Serves the dialogs that a sheet opens. They are fetched when asked for, so no live update can disturb them."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import Field

from campaigns.queries import character_summaries, collection_summaries, encounter_view
from core.seats import Seat, seat_for_record, seat_in
from rules.characters import Character
from rules.core.base import Key, Lenient, Line
from rules.core.looks import COLOURS, Crop
from rules.core.text import Name, Text
from rules.errors import MissingError
from rules.views.characters import CharacterSummary, describe, duration
from sheets import queries
from sheets.access import check_control

DIALOGS_OF_EVERY_GAME = ("manage", "look")
DEFAULT_CROP = Crop(x=50, y=25, size=45)
"""Until someone crops a portrait, the face is taken to be here, in the middle of its upper half."""


class EffectPreset(NamedTuple):
    """This is a ready-made effect from the ruleset, as the dialog for effects offers it."""

    id: str
    name: Name
    description: tuple[Name, ...]
    duration: Text | None


class GroupQuery(Lenient):
    """This is the query string of a dialog for several characters."""

    ticked: str = Field("", alias="for", max_length=4000, pattern=r"^[A-Za-z0-9_ -]*$")
    """These are the ids of the characters who are ticked at first, with spaces between them."""
    encounter: Key | None = None
    check: Line = ""
    """This is a check to fill the dialog with, as a note words it."""


def _characters_to_offer(seat: Seat, encounter_id: str | None) -> list[CharacterSummary]:
    """Returns those who are in the encounter. Without an encounter, it returns everyone whom the viewer knows of."""
    if encounter_id:
        encounter = encounter_view(seat.snapshot, encounter_id, seat.viewer)
        return [combatant.character for combatant in encounter.combatants]
    party = collection_summaries(seat.snapshot, "party", seat.viewer)
    npcs = collection_summaries(seat.snapshot, "npcs", seat.viewer)
    return party + npcs


def _opponents(seat: Seat, character: Character) -> list[CharacterSummary]:
    """Returns those who still stand against a character in a fight, as far as the viewer knows."""
    if character.encounter is None:
        return []
    combatants = encounter_view(seat.snapshot, character.encounter, seat.viewer).combatants
    own_sides = [combatant.side for combatant in combatants if combatant.character.id == character.id]
    return [combatant.character for combatant in combatants if combatant.side not in own_sides and not combatant.out]


def _character_context(seat: Seat, character: Character) -> dict[str, Any]:
    """Returns the template variables that every dialog about one character gets."""
    snapshot = seat.snapshot
    game = seat.campaign.game
    everyone = _characters_to_offer(seat, None)
    return {
        "glance": character_summaries(snapshot, [character], seat.viewer)[0],
        "campaign": seat.campaign.id,
        "vault": seat.campaign.vault_of_id is not None,
        "owner": character.owner,
        "reserved": character.reserved,
        "sheet": character.sheet,
        "page": game.sheet.page(character, snapshot.ruleset),
        "library": snapshot.ruleset.for_sheet(character.sheet).choices(),
        "others": [other for other in everyone if other.id != character.id],
        "players": snapshot.players,
        "gm": seat.viewer.gm,
        "system": game.id,
        "colours": COLOURS,
        "colour": character.voice.colour,
        "drawings": game.drawings(with_foes=seat.viewer.gm),
        "chosen_drawing": character.drawing,
        "suited_drawing": character.but(drawing=None).shown_drawing,
        "crop": character.crop or DEFAULT_CROP,
        "company": _characters_to_offer(seat, character.encounter),
    }


def character_dialog(request: HttpRequest, key: str, name: str) -> HttpResponse:
    """Shows a dialog about one character. The query's `about` says what it was opened on, such as a row's id.

    The name is that of a dialog which every game has, of one of the game's own, or of a list on the sheet, such as
    its gear. A list's dialog adds or edits one row.
    """
    seat = seat_for_record(request, key, "character")
    game = seat.campaign.game
    character = seat.snapshot.character(key, seat.viewer)
    list_names = character.sheet.lists()
    if name not in (*DIALOGS_OF_EVERY_GAME, *game.sheet.dialogs, *list_names):
        raise MissingError
    check_control(seat.viewer, character)

    about = request.GET.get("about", "")
    context = _character_context(seat, character)
    context["asked"] = about
    # The sheet's roller sends along what has been picked in it.
    context["picked"] = request.GET.dict()
    if name in list_names:
        context["rows"] = name
        context["row"] = queries.find_row(getattr(character.sheet, name), about)
        context["templates"] = seat.snapshot.ruleset.library(name)
        return render(request, "sheets/rows.html#dialog", context)
    if name == "weapon":
        context["fight"] = character.encounter
        context["opponents"] = _opponents(seat, character)
    if name in DIALOGS_OF_EVERY_GAME:
        return render(request, f"sheets/{name}.html", context)
    return render(request, f"games/{game.id}/dialogs.html#{name}", context)


def _effect_presets(seat: Seat) -> list[EffectPreset]:
    ruleset = seat.snapshot.ruleset
    presets = []
    for effect_id, effect in ruleset.effects.items():
        description = describe(seat.campaign.game, ruleset, effect)
        presets.append(EffectPreset(effect_id, effect.name, description, duration(effect.until, {})))
    return presets


def group_dialog(request: HttpRequest, campaign_id: str, name: str) -> HttpResponse:
    """Shows a dialog for doing one thing to several characters: adding an effect, or something of the game's own."""
    seat = seat_in(request, campaign_id).require_player()
    query = GroupQuery.model_validate(request.GET.dict())
    game = seat.campaign.game
    if name == "effect":
        template = "sheets/effect.html"
    elif name in game.sheet.group_dialogs:
        template = f"games/{game.id}/dialogs.html#{name}"
    else:
        raise MissingError

    ruleset = seat.snapshot.ruleset
    ticked_ids = query.ticked.split()
    context = {
        "campaign": campaign_id,
        "system": game.id,
        "company": _characters_to_offer(seat, query.encounter),
        "ticked": ticked_ids[0] if ticked_ids else None,
        "all_ticked": ticked_ids,
        "group": seat.viewer.group,
        "called": game.checks.read(query.check, ruleset),
        "encounter": query.encounter,
        "fights": game.tracker is not None,
        "library": ruleset.choices(),
        "gm": seat.viewer.gm,
        "presets": _effect_presets(seat),
        "adjustable": game.effects.adjustable(ruleset),
        "checks": game.checks.kinds(ruleset),
    }
    return render(request, template, context)


def palette(request: HttpRequest, key: str) -> HttpResponse:
    """Lists a character's usual rolls for the chat box."""
    seat = seat_for_record(request, key, "character")
    lines = queries.palette(seat.snapshot, key, seat.viewer)
    return render(request, "campaigns/composer.html#palette", {"lines": lines})
