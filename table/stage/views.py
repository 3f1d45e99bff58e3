"""The dialogs for scenes and notes, and where the buttons in a note are posted."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns import queries
from campaigns.journal import reading, writing
from campaigns.views.play import acknowledge
from core.seats import Seat, seat_in, seat_with
from core.storage import commands
from core.web.bodies import form_body, retry_of, uploaded
from rules.core.stage.commands import CreateScene, EditScene
from rules.core.stage.state import BACKDROPS
from rules.core.text import COMMON_WORDS
from table.stage import tables, tasks
from table.stage.queries import find_scene

UPLOADED = "image:"


def _save(request: HttpRequest, seat: Seat, key: str | None) -> HttpResponse:
    chosen = request.POST.get("_backdrop", "")
    image = chosen.removeprefix(UPLOADED) if chosen.startswith(UPLOADED) else None
    fields = {"cast": [], **form_body(request.POST), "image": image, "backdrop": None if image else chosen or None}
    command = EditScene.model_validate(fields | {"scene": key}) if key else CreateScene.model_validate(fields)
    return acknowledge(request, seat, commands.send(seat, [command], retry_of(request)))


def scene_dialog(request: HttpRequest, campaign_id: str, scene_id: str | None = None) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    if request.method == "POST":
        return _save(request, seat, scene_id)
    snapshot = seat.snapshot
    context = {
        "campaign": campaign_id,
        "system": seat.campaign.system,
        "scene": find_scene(snapshot, scene_id) if scene_id else None,
        "backdrops": BACKDROPS,
        "characters": [*reversed(snapshot.collection("npcs")), *snapshot.collection("party")],
        "pages": list(reading.visible(seat.campaign, seat.viewer).values_list("id", "title")),
        "next_steps": [*queries.summaries(snapshot, seat.viewer), ("route", COMMON_WORDS["route"])],
        "archived": [] if scene_id else snapshot.collection("old_scenes")[::-1],
    }
    return render(request, "table/stage/dialog.html", context)


@require_POST
def upload_backdrop(request: HttpRequest, campaign_id: str) -> HttpResponse:
    image = writing.add_image(seat_in(request, campaign_id).as_gm(), uploaded(request), retry_of(request))
    return render(request, "table/stage/dialog.html#uploaded", {"campaign": campaign_id, "image": image.id})


def notes_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    pages = reading.summaries(reading.visible(seat.campaign, seat.viewer), seat.viewer)
    return render(
        request, "table/stage/notes.html#dialog", {"campaign": campaign_id, "pages": pages, "gm": seat.viewer.gm}
    )


@require_POST
def roll_table(request: HttpRequest, page_id: str, number: int) -> HttpResponse:
    seat, wanted = seat_with(request, page_id), tables.TableRoll.model_validate(form_body(request.POST))
    return acknowledge(request, seat, tables.roll(seat, page_id, number, wanted, retry_of(request)))


@require_POST
def tick_task(request: HttpRequest, page_id: str, number: int) -> HttpResponse:
    wanted = tasks.Tick.model_validate(form_body(request.POST))
    tasks.tick(seat_with(request, page_id), page_id, number, wanted, retry_of(request))
    return HttpResponse(status=204)
