"""What the party has in common: its time and its stash."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from pydantic import BaseModel

from campaigns import queries
from campaigns.log.regions import entry_html, entry_rows
from campaigns.regions import frame_regions
from core import log
from core.live.pages import live_page, render_live
from core.live.parts import Regions, Rows
from core.live.renderer import Renderer
from core.seats import seat_in
from core.storage import commands, records
from core.storage.snapshot import Snapshot
from core.web.bodies import form_body, retry_of
from rules.characters import Character
from rules.core.commands.stash import Quantity
from rules.core.goods.stash import PORTABLE
from rules.core.time.clock import show_clock


class Payment(BaseModel):
    money: Quantity


def _has_supplies(snapshot: Snapshot) -> bool:
    caravan = snapshot.singles.get("route")
    return bool(caravan and caravan.supplies)


def clock_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    snapshot = seat.snapshot
    if request.method == "POST":
        working = commands.preview(seat, commands.parse(seat, "clock", form_body(request.POST)))
        return render(request, "campaigns/working.html", {"working": working})
    context = {
        "campaign": campaign_id,
        "system": seat.campaign.system,
        "clock": show_clock(snapshot.clock, snapshot.ruleset.daylight),
        "party": queries.collection_summaries(snapshot, "party", seat.viewer),
        "has_supplies": _has_supplies(snapshot),
    }
    return render(request, "campaigns/clock.html", context)


def _carrier(character: Character) -> dict[str, Any]:
    rows = [row for name in PORTABLE for row in getattr(character.sheet, name, ())]
    return {"id": character.id, "name": character.name, "money": character.sheet.money, "rows": rows}


def _latest_changes(drawing: Renderer) -> Rows:
    """Returns the log's recent entries that changed the stash, newest first, each with its way back."""
    key = records.key_of(drawing.snapshot.campaign.id, "stash")
    recent = log.recent(drawing.snapshot, drawing.viewer)
    changes = entry_rows(drawing, [(line, offer) for line, offer in recent if key in line.stamps])
    return changes or {"none": drawing.render("campaigns/stash.html#unchanged")}


@live_page
def stash_page(drawing: Renderer, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    own = [character for character in snapshot.collection("party") if viewer.controls(character)]
    carriers = [_carrier(character) for character in own]
    stash = drawing.render("campaigns/stash.html#stash", stash=snapshot.stash, carriers=carriers, takers=own)
    return frame_regions(drawing) | {"stash": stash, "changes": _latest_changes(drawing)}


def stash(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), stash_page, "campaigns/stash.html", tab="overview")


def _command_for_button(body: dict[str, Any]) -> dict[str, Any]:
    """Returns the command for the button that was pressed. The buttons of one row share its amount and its taker."""
    if body.get("type") in ("add_money", "spend_money"):
        amount = Payment.model_validate(body).money
        return {"type": "fund", "amount": amount if body["type"] == "add_money" else -amount}
    if body.get("type") == "unstock":
        return {field: value for field, value in body.items() if field != "character"}
    return body


@require_POST
def change_stash(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Runs what a form of the stash's page asks for, and answers with a toast that offers to undo it."""
    seat = seat_in(request, campaign_id)
    command = commands.parse(seat, "stash", _command_for_button(form_body(request.POST)))
    receipt = commands.send(seat, [command], retry_of(request))
    return HttpResponse(entry_html(seat, receipt.revision, "undo"), headers={"X-Toast": "saved"})
