"""The journal's pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from campaigns import images
from campaigns.journal import reading, schemas, writing
from campaigns.models import Page
from campaigns.regions import frame_regions, render_framed
from core.live.pages import live_page, render_live
from core.live.parts import Regions
from core.live.renderer import Renderer
from core.markup import links
from core.models import Role
from core.seats import Seat, seat_for_page, seat_in
from core.web.bodies import form_body, retry_of, uploaded
from rules.characters import Viewer
from rules.errors import ForbiddenError, MissingError, RuleError


def _open(page: Page) -> HttpResponse:
    return HttpResponseClientRedirect(reverse("page", args=[page.id]))


def _page(request: HttpRequest, page_id: str) -> tuple[Seat, Page]:
    seat = seat_for_page(request, page_id)
    return seat, reading.find_page(seat.campaign, page_id, seat.viewer)


def index(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, kind, tag = seat_in(request, campaign_id), request.GET.get("kind"), request.GET.get("tag")
    pages = reading.page_summaries(
        reading.visible_pages(seat.campaign, seat.viewer, "archive" in request.GET), seat.viewer
    )
    context = {
        "pages": [each for each in pages if kind in (None, each.kind) and tag in (None, *each.tags)],
        "kinds": [choice for choice in Page.Kind.choices if any(each.kind == choice[0] for each in pages)],
        "tags": sorted({tag for each in pages for tag in each.tags}),
    }
    return render_framed(request, seat, "campaigns/journal/index.html", tab="journal", **context)


@live_page
def journal_page(drawing: Renderer, page_id: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    page = reading.find_page(snapshot.campaign, page_id, viewer)
    view = reading.page_view(snapshot.campaign, page, viewer, snapshot)
    html = reading.render_body(snapshot, viewer, view.body)
    blanked = reading.blanked_titles(snapshot, page) if viewer.gm else []
    article = drawing.render("campaigns/journal/page.html#article", page=view, html=html, blanked=blanked)
    return frame_regions(drawing) | {"article": article}


def page(request: HttpRequest, page_id: str) -> HttpResponse:
    seat, found = _page(request, page_id)
    return render_live(
        request, seat, journal_page, "campaigns/journal/page.html", page_id, tab="journal", name=found.title
    )


def _editor(request: HttpRequest, seat: Seat, page: Page, **context: Any) -> HttpResponse:
    if not reading.may_edit(page, seat.viewer):
        raise ForbiddenError("not_your_page")
    context |= {"page": page, "body": reading.body_for(page, seat.viewer), "kinds": Page.Kind.choices}
    linkable, public = (
        reading.linkable_titles(seat.snapshot, seat.viewer),
        reading.link_addresses(seat.snapshot, Viewer()),
    )
    context["blank"] = links.BLANK
    context["linkable"] = [(title, links.fold_title(title) not in public) for title in linkable]
    return render_framed(request, seat, "campaigns/journal/edit.html", tab="journal", **context)


def _posted(request: HttpRequest) -> dict[str, Any]:
    fields = form_body(request.POST)
    fields.pop("text", None)
    return fields | {"body": request.POST.get("text", "")}


def new_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_player()
    if request.method == "POST":
        return _open(writing.create_page(seat, schemas.NewPage.model_validate(_posted(request)), retry_of(request)))
    return _editor(request, seat, writing.blank_page(seat))


def edit(request: HttpRequest, page_id: str) -> HttpResponse:
    """A clash is answered with the other text, to be shown beside the writer's own."""
    seat, found = _page(request, page_id)
    if request.method != "POST":
        return _editor(request, seat, found, version=reading.version_for(found, seat.viewer))
    try:
        return _open(
            writing.edit_page(seat, page_id, schemas.PageEdit.model_validate(_posted(request)), retry_of(request))
        )
    except RuleError as error:
        if error.code != "stale_text":
            raise
    found.refresh_from_db()
    clash = render(request, "campaigns/clash.html", {"theirs": reading.body_for(found, seat.viewer)}, status=409)
    clash["X-Version"] = reading.version_for(found, seat.viewer)
    return clash


@require_POST
def archive(request: HttpRequest, page_id: str) -> HttpResponse:
    seat, found = _page(request, page_id)
    writing.edit_page(seat, page_id, schemas.PageEdit(archived=not found.archived), retry_of(request))
    return HttpResponse(status=204)


def readers(request: HttpRequest, page_id: str) -> HttpResponse:
    """The dialog for handing a page out."""
    seat, found = _page(request, page_id)
    snapshot = seat.as_gm().snapshot
    if request.method == "POST":
        wanted = schemas.PageEdit.model_validate({"readers": request.POST.getlist("readers")})
        writing.edit_page(seat, page_id, wanted, retry_of(request))
        return HttpResponse(status=204)
    players = [(each.user_id, snapshot.names[each.user_id]) for each in snapshot.members if each.role == Role.PLAYER]
    context = {"campaign": seat.campaign.id, "page": found, "players": players, "chosen": found.readers.split()}
    return render(request, "campaigns/journal/readers.html", context)


def history(request: HttpRequest, page_id: str) -> HttpResponse:
    seat, found = _page(request, page_id)
    version = request.POST.get("version", "")
    if "_delete" in request.POST:
        writing.delete_version(seat, page_id, version)
        return HttpResponseClientRefresh()
    if request.method == "POST":
        return _open(writing.restore_version(seat, page_id, version, "force" in request.POST))
    skip = schemas.HistoryQuery.model_validate(request.GET.dict()).skip
    versions, more = reading.history_page(found, seat.viewer, skip)
    context = {"versions": versions, "skip": skip, "more": more, "editable": reading.may_edit(found, seat.viewer)}
    return render_framed(request, seat, "campaigns/journal/history.html", tab="journal", page=found, **context)


@require_POST
def show(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    writing.show_or_take_back(seat, schemas.ShowRequest.model_validate(form_body(request.POST)), retry_of(request))
    return HttpResponse(status=204)


@require_POST
def upload(request: HttpRequest, campaign_id: str) -> HttpResponse:
    image = writing.add_image(seat_in(request, campaign_id).as_player(), uploaded(request), retry_of(request))
    return HttpResponse(f"![](image:{image.id})", content_type="text/plain")


def image(request: HttpRequest, campaign_id: str, image_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    if not reading.may_see_image(seat.campaign, seat.viewer, image_id):
        raise MissingError
    return images.serve(seat.campaign, image_id)
