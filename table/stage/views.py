"""These views serve the dialogs for scenes and notes, and take the posts from the buttons in a note."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns import queries, sounds
from campaigns.journal import reading, writing
from campaigns.views.play import acknowledge
from core.seats import Seat, seat_for_page, seat_in
from core.storage import commands
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, takes_upload
from rules.core.stage.commands import CreateScene, EditScene
from rules.core.stage.state import BACKDROPS
from rules.core.text import COMMON_WORDS
from table.stage import tables, tasks
from table.stage.queries import find_scene

UPLOADED_IMAGE_PREFIX = "image:"


def _backdrop_fields(choice: str) -> dict[str, str | None]:
    """Returns a scene's `image` and `backdrop`. The dialog has one choice for both uploaded and shipped pictures."""
    if not choice.startswith(UPLOADED_IMAGE_PREFIX):
        return {"image": None, "backdrop": choice or None}
    image_id = choice.removeprefix(UPLOADED_IMAGE_PREFIX)
    # The prefix alone names nothing, and is left for validation to refuse.
    return {"image": image_id, "backdrop": None if image_id else choice}


def _save_scene(request: HttpRequest, seat: Seat, scene_id: str | None) -> HttpResponse:
    """Edits a scene from the dialog's form, or creates one if there is no id."""
    fields = dict(form_body(request.POST))
    # A form sends nothing for a list in which no box is ticked.
    fields.setdefault("cast", [])
    fields.update(_backdrop_fields(request.POST.get("_backdrop", "")))

    command: CreateScene | EditScene
    if scene_id:
        fields["scene"] = scene_id
        command = EditScene.model_validate(fields)
    else:
        command = CreateScene.model_validate(fields)
    receipt = commands.send(seat, [command], retry_of(request))
    return acknowledge(request, seat, receipt)


def scene_dialog(request: HttpRequest, campaign_id: str, scene_id: str | None = None) -> HttpResponse:
    """Shows or saves the GM's dialog for a scene. The dialog for a new scene also lists the archived ones."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        return _save_scene(request, seat, scene_id)

    snapshot = seat.snapshot
    if scene_id:
        scene = find_scene(snapshot, scene_id)
        archived_scenes = []
    else:
        scene = None
        archived_scenes = list(reversed(snapshot.collection("old_scenes")))

    pages = reading.visible_pages(seat.campaign, seat.viewer)
    encounters = queries.encounter_summaries(snapshot, seat.viewer)
    maps = [(board.id, board.name) for board in snapshot.collection("maps")]
    context = {
        "campaign": campaign_id,
        "system": seat.campaign.system,
        "scene": scene,
        "backdrops": BACKDROPS,
        "characters": [*reversed(snapshot.collection("npcs")), *snapshot.collection("party")],
        "pages": list(pages.values_list("id", "title")),
        "next_steps": [*encounters, *maps, ("route", COMMON_WORDS["route"])],
        "sounds": sounds.playable(seat.campaign),
        "archived": archived_scenes,
    }
    return render(request, "table/stage/dialog.html", context)


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@require_POST
def upload_backdrop(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Stores the GM's picture, and returns it as a new choice of backdrop for the scene's dialog."""
    seat = seat_in(request, campaign_id).require_gm()
    image = writing.add_image(seat, uploaded(request), retry_of(request))
    return render(request, "table/stage/dialog.html#uploaded", {"campaign": campaign_id, "image": image.id})


def notes_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the dialog in which a member picks a page to open beside the stage."""
    seat = seat_in(request, campaign_id)
    pages = reading.visible_pages(seat.campaign, seat.viewer)
    context = {"campaign": campaign_id, "pages": reading.page_summaries(pages, seat.viewer), "gm": seat.viewer.gm}
    return render(request, "table/stage/notes.html#dialog", context)


@require_POST
def roll_table(request: HttpRequest, page_id: str, number: int) -> HttpResponse:
    seat = seat_for_page(request, page_id)
    options = tables.TableRoll.model_validate(form_body(request.POST))
    receipt = tables.roll(seat, page_id, number, options, retry_of(request))
    return acknowledge(request, seat, receipt)


@require_POST
def tick_task(request: HttpRequest, page_id: str, number: int) -> HttpResponse:
    tick = tasks.Tick.model_validate(form_body(request.POST))
    seat = seat_for_page(request, page_id)
    tasks.set_task(seat, page_id, number, tick, retry_of(request))
    return HttpResponse(status=204)
