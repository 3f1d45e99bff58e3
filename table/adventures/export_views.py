"""Serves the page on which a GM exports an adventure, and the same for the API."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods
from pydantic import Field

from campaigns import images
from campaigns.journal.writing import IMAGE_SIDE
from campaigns.regions import render_framed
from core.seats import Seat, seat_in
from core.web.bodies import form_body
from core.web.handling import Pool, slow, takes_upload
from rules.core.base import Key, Label, Lenient, Line
from rules.errors import InvalidError, MissingError
from table.adventures import exporting, material
from table.adventures.contents import LONGEST_SUMMARY, About, Summary

HEADINGS = {
    "page": _("Pages"),
    "scene": _("Scenes"),
    "character": _("Characters"),
    "encounter": _("Encounters"),
    "map": _("Maps"),
    "route": _("Route"),
    "film": _("Films and their missions"),
    "sound": _("Sounds"),
}


class ExportQuery(Lenient):
    """These are the choices for an export."""

    title: Label | None = Field(None, description="By default, it is the campaign's name.")
    author: Line = ""
    summary: Summary = ""
    cover: Key | None = Field(None, description="This is the id of one of the campaign's images.")
    only: list[Key] | None = Field(
        None, description="Only these things, and what they link to, are exported. Each is an id, `route` or `film`."
    )


def export(seat: Seat, query: ExportQuery, cover: bytes | None = None) -> HttpResponseBase:
    """Returns an adventure as a download. Only the GM may ask."""
    campaign = seat.require_gm().campaign
    if query.cover:
        image = campaign.images.filter(id=query.cover).first()
        if image is None:
            raise MissingError
        cover = bytes(image.webp)
    about = About(title=query.title or campaign.name, author=query.author, summary=query.summary)
    return exporting.download(exporting.adventure_of(seat, about, query.only, cover))


def export_by_query(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    """Answers the API, whose choices are in the query string. `only` lists its ids between commas."""
    seat = seat_in(request, campaign_id).require_gm()
    fields: dict[str, object] = dict(request.GET.dict())
    if "only" in fields:
        fields["only"] = ",".join(request.GET.getlist("only")).split(",")
    return export(seat, ExportQuery.model_validate(fields))


def _export_by_form(request: HttpRequest, seat: Seat) -> HttpResponseBase:
    fields = form_body(request.POST)
    ticked_ids = " ".join(request.POST.getlist("only")).split()
    fields["only"] = ticked_ids if request.POST.get("_extent") == "part" else None
    if fields["only"] == []:
        raise InvalidError("nothing_ticked")
    query = ExportQuery.model_validate(fields)
    upload = request.FILES.get("file")
    return export(seat, query, images.shrink(upload, IMAGE_SIDE) if upload else None)


@slow
@takes_upload(settings.LARGEST_IMAGE, Pool.SLOW)
@require_http_methods(["GET", "POST"])
def export_page(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    """Shows the form for an export, or answers it with the zip."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        return _export_by_form(request, seat)

    things = material.gather(seat.stored).things
    lists = []
    for sort, heading in HEADINGS.items():
        choices = []
        for key, thing in things.items():
            if thing.sort == sort and thing.can_be_ticked:
                label = thing.names[0] if thing.names else heading
                choices.append((key, label))
        if choices:
            lists.append((heading, choices))
    context = {"lists": lists, "author": seat.user.name, "longest_summary": LONGEST_SUMMARY}
    return render_framed(request, seat, "table/adventures/export.html", **context)
