"""Serves the form with every field of one row or effect. The form is generated from the pydantic model."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.house.forms import Forms
from campaigns.views.play import acknowledge
from core.seats import Seat, seat_for_record
from core.web.bodies import form_body, retry_of
from rules.characters import Character, Row
from rules.core.base import difference
from rules.core.commands.base import Command
from rules.core.commands.effects import EditEffect
from rules.core.commands.rows import EditRow
from rules.core.effects import Effect
from rules.errors import MissingError, RuleError
from sheets import editing
from sheets.access import check_control
from sheets.queries import find_row

BOOKKEEPING_FIELDS = frozenset(
    {
        "copy_of",
        "id",
        "source",
        "entry",
        "edition",
        "energy",
        "regained",
        "Until.slot",
        "Until.count",
        "Holding.declined",
        "Holding.given",
        "Energy.waited",
    }
)
"""The rules keep these fields up to date, so the form leaves them out."""

OPTIONAL_TIMINGS = frozenset({"Until.round_end", "Until.wrap_up"})
"""Not every game has these ways for an effect to end. The form leaves out those that the ruleset does not list."""


def _existing_row(character: Character, list_name: str, row_id: str) -> Row | Effect:
    """Returns an effect or a row of the sheet. Raises `RuleError` if it has been removed."""
    if list_name == "effects":
        row = find_row(character.effects, row_id)
        error_code = "effect_gone"
    else:
        row = find_row(getattr(character.sheet, list_name), row_id)
        error_code = "row_gone"
    if row is None:
        raise RuleError(error_code)
    return row


def _form_maker(seat: Seat) -> Forms:
    ruleset = seat.snapshot.ruleset
    unlisted = BOOKKEEPING_FIELDS | (ruleset.unlisted & OPTIONAL_TIMINGS)
    return Forms(seat.campaign.game, ruleset, unlisted)


def _edit_command(character_id: str, list_name: str, row_id: str, old: dict[str, Any], new: dict[str, Any]) -> Command:
    """Returns the command that takes a row or an effect from its old values to its new ones."""
    changes = difference(old, new)
    if list_name != "effects":
        return EditRow(character=character_id, rows=list_name, row=row_id, values=changes)
    if "until" in changes:
        # An effect's ending is replaced as a whole, so the command needs more than the fields of it that changed.
        changes["until"] = new.get("until")
    return EditEffect(character=character_id, effect=row_id, values=changes)


def all_fields(request: HttpRequest, key: str, rows: str, row_id: str) -> HttpResponse:
    """Shows or saves the form for one row. `rows` is the name of a list on the sheet, or `effects`."""
    seat = seat_for_record(request, key, "character")
    character = seat.snapshot.character(key, seat.viewer)
    if rows not in ("effects", *character.sheet.lists()):
        raise MissingError
    check_control(seat.viewer, character)

    row = _existing_row(character, rows, row_id)
    form = _form_maker(seat).of(type(row))
    old_values = row.model_dump(mode="json", exclude_none=True)
    if request.method != "POST":
        context = {"key": key, "rows": rows, "row": row, "form": form.to_context("", old_values)}
        return render(request, "sheets/fields.html", context)

    new_values = form.read(form_body(request.POST), old_values)
    command = _edit_command(key, rows, row_id, old_values, new_values)
    receipt = editing.send(seat, command, retry_of(request))
    return acknowledge(request, seat, receipt)
