"""Every field of one row or effect, in a form that is made from its model."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.house.forms import Forms
from campaigns.views.play import acknowledge
from core.seats import seat_at
from core.web.bodies import form_body, retry_of
from rules.core.base import difference
from rules.core.commands.base import Command
from rules.core.commands.effects import EditEffect
from rules.core.commands.rows import EditRow
from rules.errors import ForbiddenError, MissingError, RuleError
from sheets import editing

UNLISTED = frozenset({"id", "source", "entry", "edition", "energy", "regained", "Until.slot", "Until.count"})
UNLISTED |= {"Holding.declined", "Holding.given", "Energy.waited"}


def all_fields(request: HttpRequest, key: str, rows: str, row_id: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    character, ruleset = seat.snapshot.character(key, seat.viewer), seat.snapshot.ruleset
    if rows not in ("effects", *character.sheet.lists()):
        raise MissingError
    if not seat.viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    listed = character.effects if rows == "effects" else getattr(character.sheet, rows)
    row = next((each for each in listed if each.id == row_id), None)
    if row is None:
        raise RuleError("effect_gone" if rows == "effects" else "row_gone")
    control = Forms(
        seat.campaign.game, ruleset, UNLISTED | (ruleset.unlisted & {"Until.round_end", "Until.wrap_up"})
    ).of(type(row))
    old = row.model_dump(mode="json", exclude_none=True)
    if request.method != "POST":
        context = {"key": key, "rows": rows, "row": row, "form": control.drawn("", old)}
        return render(request, "sheets/fields.html", context)
    new = control.read(form_body(request.POST), old)
    values = difference(old, new)
    command: Command = EditRow(character=key, rows=rows, row=row_id, values=values)
    if rows == "effects":
        whole_until = {"until": new.get("until")} if "until" in values else {}
        command = EditEffect(character=key, effect=row_id, values=values | whole_until)
    return acknowledge(request, seat, editing.send(seat, command, retry_of(request)))
