"""These views list, show and edit the journal's pages, and hand them out to players."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from campaigns import images
from campaigns.journal import following, listing, reading, schemas, writing
from campaigns.models import Page
from campaigns.regions import frame_regions, render_framed
from core.live.pages import live_page, render_live
from core.live.parts import Regions
from core.live.renderer import Renderer
from core.markup import links
from core.models import Role
from core.seats import Seat, seat_for_page, seat_in
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, takes_upload
from rules.characters import Viewer
from rules.errors import ForbiddenError, MissingError, RuleError

LINKS_OFFERED = 10


def _redirect_to(page: Page) -> HttpResponse:
    return HttpResponseClientRedirect(reverse("page", args=[page.id]))


def _seat_and_page(request: HttpRequest, page_id: str) -> tuple[Seat, Page]:
    """Returns a page with the user's seat in its campaign. Raises `MissingError` if they may not read the page."""
    seat = seat_for_page(request, page_id)
    return seat, reading.find_page(seat.campaign, page_id, seat.viewer)


def index(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Lists the pages that the viewer may read, or the archived ones. The query can choose a folder, kind and tag."""
    seat = seat_in(request, campaign_id)
    filters = listing.Filters.model_validate(request.GET.dict())
    page_list = listing.page_list(seat, filters)
    kinds = [(kind, label) for kind, label in Page.Kind.choices if kind in page_list.kinds]
    context = page_list._asdict() | {"kinds": kinds, "filters": filters}
    return render_framed(request, seat, "campaigns/journal/index.html", tab="journal", **context)


@live_page
def journal_page(renderer: Renderer, page_id: str) -> Regions:
    """Returns the regions of one page of the journal."""
    snapshot = renderer.snapshot
    viewer = renderer.viewer
    page = reading.find_page(snapshot.campaign, page_id, viewer)
    view = reading.page_view(snapshot.campaign, page, viewer, snapshot)
    html = reading.render_body(snapshot, viewer, view.body, anchored=True)
    # The GM is told which of the page's links the players see as a blank.
    blanked = reading.blanked_titles(snapshot, page) if viewer.gm else []
    article = renderer.render("campaigns/journal/page.html#article", page=view, html=html, blanked=blanked)
    return frame_regions(renderer) | {"article": article}


def read_page(request: HttpRequest, page_id: str) -> HttpResponse:
    seat, page = _seat_and_page(request, page_id)
    template_name = "campaigns/journal/page.html"
    return render_live(request, seat, journal_page, template_name, page_id, tab="journal", name=page.title)


def search_links(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the titles that match what the writer has typed, each with whether it is secret from the table."""
    seat = seat_in(request, campaign_id).require_player()
    words = links.fold_title(request.GET.get("q", ""))
    matches = []
    if words:
        for title in reading.linkable_titles(seat.snapshot, seat.viewer):
            if words in links.fold_title(title):
                matches.append(title)
    # The shortest come first, so a title that was typed in full is always among them.
    titles = sorted(matches, key=len)[:LINKS_OFFERED]

    open_to_all = following.destinations_of(seat.snapshot, Viewer(), frozenset(map(links.fold_title, titles)))
    linkable = []
    for title in titles:
        is_secret = links.fold_title(title) not in open_to_all
        linkable.append((title, is_secret))
    context = {"words": words, "linkable": linkable, "has_more": len(matches) > len(titles)}
    return render(request, "campaigns/journal/links.html", context)


def _render_editor(request: HttpRequest, seat: Seat, page: Page, **extra_context: object) -> HttpResponse:
    """Shows the editor. Raises `ForbiddenError` if the viewer may not edit the page."""
    if not reading.may_edit(page, seat.viewer):
        raise ForbiddenError("not_your_page")
    context = {
        **extra_context,
        "page": page,
        "body": reading.body_for(page, seat.viewer),
        "kinds": Page.Kind.choices,
        "blank": links.BLANK,
    }
    return render_framed(request, seat, "campaigns/journal/edit.html", tab="journal", **context)


def _editor_fields(request: HttpRequest) -> dict[str, Any]:
    """Returns the fields that the editor posted. Its `text` becomes the page's `body`, even when it is empty."""
    fields = form_body(request.POST)
    fields.pop("text", None)
    fields["body"] = request.POST.get("text", "")
    return fields


def new_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows an empty editor, and creates the page on a POST."""
    seat = seat_in(request, campaign_id).require_player()
    if request.method != "POST":
        return _render_editor(request, seat, writing.blank_page(seat))
    draft = schemas.NewPage.model_validate(_editor_fields(request))
    page = writing.create_page(seat, draft, retry_of(request))
    return _redirect_to(page)


def _render_clash(request: HttpRequest, seat: Seat, page: Page) -> HttpResponse:
    """Returns the text that someone else saved in the meantime, to be shown beside the writer's own."""
    page.refresh_from_db()
    response = render(request, "campaigns/clash.html", {"theirs": reading.body_for(page, seat.viewer)}, status=409)
    # The editor sends this version with its next save, which shows that the writer has seen the other text.
    response["X-Version"] = reading.version_for(page, seat.viewer)
    return response


def edit_page(request: HttpRequest, page_id: str) -> HttpResponse:
    """Shows the editor, and saves the page on a POST."""
    seat, page = _seat_and_page(request, page_id)
    if request.method != "POST":
        return _render_editor(request, seat, page, version=reading.version_for(page, seat.viewer))

    edit = schemas.PageEdit.model_validate(_editor_fields(request))
    try:
        saved_page = writing.edit_page(seat, page_id, edit, retry_of(request))
    except RuleError as error:
        if error.code == "stale_text":
            return _render_clash(request, seat, page)
        raise
    return _redirect_to(saved_page)


@require_POST
def toggle_archived(request: HttpRequest, page_id: str) -> HttpResponse:
    """Archives a page, or brings an archived one back."""
    seat, page = _seat_and_page(request, page_id)
    writing.edit_page(seat, page_id, schemas.PageEdit(archived=not page.archived), retry_of(request))
    return HttpResponse(status=204)


def readers_dialog(request: HttpRequest, page_id: str) -> HttpResponse:
    """Shows the dialog in which the GM chooses the players who may read a page, and saves the choice on a POST."""
    seat, page = _seat_and_page(request, page_id)
    seat.require_gm()
    if request.method == "POST":
        edit = schemas.PageEdit.model_validate({"readers": request.POST.getlist("readers")})
        if not edit.readers and not page.readers.split():
            raise RuleError("nobody_to_hand_to")
        writing.edit_page(seat, page_id, edit, retry_of(request))
        return HttpResponse(status=204)

    players = []
    for member in seat.snapshot.members:
        if member.role == Role.PLAYER:
            players.append((member.user_id, seat.snapshot.names[member.user_id]))
    context = {"campaign": seat.campaign.id, "page": page, "players": players, "chosen": page.readers.split()}
    return render(request, "campaigns/journal/readers.html", context)


def history(request: HttpRequest, page_id: str) -> HttpResponse:
    """Lists a page's versions. A POST restores one of them, or deletes it."""
    seat, page = _seat_and_page(request, page_id)
    if request.method == "POST":
        version_id = request.POST.get("version", "")
        if "_delete" in request.POST:
            writing.delete_version(seat, page_id, version_id)
            return HttpResponseClientRefresh()
        restored_page = writing.restore_version(seat, page_id, version_id, "force" in request.POST)
        return _redirect_to(restored_page)

    query = schemas.HistoryQuery.model_validate(request.GET.dict())
    versions, next_skip = reading.history_page(page, seat.viewer, query.skip)
    context = {
        "page": page,
        "versions": versions,
        "skip": query.skip,
        "more": next_skip,
        "editable": reading.may_edit(page, seat.viewer),
    }
    return render_framed(request, seat, "campaigns/journal/history.html", tab="journal", **context)


@require_POST
def show_handout(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Puts a page on every screen, or takes it off again."""
    seat = seat_in(request, campaign_id)
    show_request = schemas.ShowRequest.model_validate(form_body(request.POST))
    writing.show_or_take_back(seat, show_request, retry_of(request))
    return HttpResponse(status=204)


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@require_POST
def upload_image(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Stores an image, and answers with the Markdown that the editor puts into the page."""
    seat = seat_in(request, campaign_id).require_player()
    new_image = writing.add_image(seat, uploaded(request), retry_of(request))
    return HttpResponse(f"![](image:{new_image.id})", content_type="text/plain")


def image(request: HttpRequest, campaign_id: str, image_id: str) -> HttpResponse:
    """Returns an image of the journal. Raises `MissingError` if the viewer may not see it."""
    seat = seat_in(request, campaign_id)
    if not reading.may_see_image(seat.campaign, seat.viewer, image_id):
        raise MissingError
    return images.serve(seat.campaign, image_id)
