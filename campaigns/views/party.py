"""These are the pages for what the party has in common: the game's clock, and the stash of money and goods."""

from typing import Any, TypedDict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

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
from rules.characters import Character, Row
from rules.core.base import Lenient
from rules.core.commands.stash import Quantity
from rules.core.goods.stash import PORTABLE
from rules.core.time.clock import show_clock


class Payment(Lenient):
    """This is the amount that was typed beside the buttons that add and spend the stash's money."""

    money: Quantity


class Carrier(TypedDict):
    """This is a character with the money and the goods that they could put into the stash."""

    id: str
    name: str
    money: int
    rows: list[Row]


def _has_supplies(snapshot: Snapshot) -> bool:
    """Returns whether the party carries supplies for a journey, which passing time can use up."""
    caravan = snapshot.singles.get("route")
    return bool(caravan and caravan.supplies)


def clock_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the GM's dialog for passing time. A POST answers with what the advance would do, and changes nothing."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        command = commands.parse(seat, "clock", form_body(request.POST))
        return render(request, "campaigns/working.html", {"working": commands.preview(seat, command)})

    snapshot = seat.snapshot
    context = {
        "campaign": campaign_id,
        "system": seat.campaign.system,
        "clock": show_clock(snapshot.clock, snapshot.ruleset.daylight),
        "party": queries.collection_summaries(snapshot, "party", seat.viewer),
        "has_supplies": _has_supplies(snapshot),
    }
    return render(request, "campaigns/clock.html", context)


def _carrier(character: Character) -> Carrier:
    rows: list[Row] = []
    for list_name in PORTABLE:
        # Not every game's sheet has each of these lists.
        rows.extend(getattr(character.sheet, list_name, ()))
    return Carrier(id=character.id, name=character.name, money=character.sheet.money, rows=rows)


def _latest_changes(renderer: Renderer) -> Rows:
    """Returns the log's recent entries that changed the stash, newest first, with their Undo buttons."""
    stash_id = renderer.snapshot.groups.stash_ids.get(renderer.viewer.group, "stash")
    stash_key = records.key_of(renderer.snapshot.campaign.id, stash_id)
    recent = log.recent(renderer.snapshot, renderer.viewer)
    changes = [(line, offer) for line, offer in recent if stash_key in line.stamps]
    if not changes:
        return {"none": renderer.render("campaigns/stash.html#unchanged")}
    return entry_rows(renderer, changes)


@live_page
def stash_page(renderer: Renderer, subject: str) -> Regions:
    """Returns the regions of the stash's page. The viewer can move goods for the characters that they control."""
    snapshot = renderer.snapshot
    group_id = renderer.viewer.group or snapshot.groups.rest_id
    near = [member for member in snapshot.collection("party") if snapshot.groups.of_character(member) == group_id]
    controlled = [character for character in near if renderer.viewer.controls(character)]
    carriers = [_carrier(character) for character in controlled]
    contents = renderer.render("campaigns/stash.html#stash", stash=snapshot.stash, carriers=carriers, takers=controlled)
    return frame_regions(renderer) | {"stash": contents, "changes": _latest_changes(renderer)}


def stash(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return render_live(request, seat, stash_page, "campaigns/stash.html", tab="overview")


def _command_for_button(body: dict[str, Any]) -> dict[str, Any]:
    """Returns the command for the button that was pressed. The buttons of one row share its amount and its taker."""
    button = body.get("type")
    if button == "add_money":
        return {"type": "fund", "amount": Payment.model_validate(body).money}
    if button == "spend_money":
        return {"type": "fund", "amount": -Payment.model_validate(body).money}
    if button == "unstock":
        # The goods go to nobody, and the command would refuse a field that it does not have.
        return {field: value for field, value in body.items() if field != "character"}
    return body


@require_POST
def change_stash(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Runs what a form of the stash's page asks for, and answers with a toast that offers to undo it."""
    seat = seat_in(request, campaign_id)
    body = _command_for_button(form_body(request.POST))
    command = commands.parse(seat, "stash", body)
    receipt = commands.send(seat, [command], retry_of(request))
    return HttpResponse(entry_html(seat, receipt.revision, "undo"), headers={"X-Toast": "saved"})
