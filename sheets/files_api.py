"""These are the API's endpoints for imports, exports and links to sheets. In their paths, `form` is a file format."""

from collections.abc import Iterable

from django.conf import settings
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.seats import seat_for_record, seat_in
from core.web.bodies import retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.core.base import Lenient, View
from sheets import sharing
from sheets.import_export import exporting, importing


class ImportOptions(Lenient):
    """These are the query parameters of an import."""

    preview: bool = Field(False, description="A preview answers as the import would, and keeps nothing.")
    npc: bool = False
    encoding: str = Field(
        "", description="This is a text file's encoding, such as `Big5` or `GBK`. It may be a field of the form too."
    )


class LinkView(View):
    """This holds the address of a sheet's read-only link, or null if the sheet has none."""

    url: str | None


def _format_parameter(names: Iterable[str]) -> OpenApiParameter:
    return OpenApiParameter("form", str, "path", enum=list(names))


@slow
@documented("export_character", "GET", exporting.MEDIA_TYPES, parameters=[_format_parameter(exporting.FORMATS)])
@api_view(["GET"])
def export(request: Request, key: str, form: str) -> HttpResponseBase:
    """Returns a character as a file. Its labels are in the language of the request."""
    seat = seat_for_record(request, key, "character")
    return exporting.character_file(seat, key, form)


@slow
@documented("export_party", "GET", ("text/csv", exporting.XLSX), parameters=[_format_parameter(exporting.TABLES)])
@api_view(["GET"])
def export_party(request: Request, campaign_id: str, form: str) -> HttpResponseBase:
    """Returns the party as one spreadsheet."""
    seat = seat_in(request, campaign_id)
    return exporting.party_file(seat, form)


@takes_upload(settings.LARGEST_UPLOAD, Pool.SLOW, leaves_garbage=True)
@slow
@documented("import_characters", "POST", importing.Imported, UPLOAD, 201, [*query_of(ImportOptions), IDEMPOTENCY_KEY])
@api_view(["POST"])
def import_characters(request: Request, campaign_id: str) -> Response:
    """Imports characters from a file in any format that docs/files.md lists. A failed import changes nothing."""
    seat = seat_in(request, campaign_id).require_player()
    options = ImportOptions.model_validate(request.query_params.dict())
    retry = retry_of(request)
    encoding = options.encoding or request.POST.get("encoding")
    content = uploaded(request).read()
    imported = importing.import_characters(seat, content, options.npc, options.preview, retry, encoding)
    return reply(imported, 201)


@documented("get_sheet_link", "GET", LinkView)
@documented("make_sheet_link", "POST", LinkView)
@documented("revoke_sheet_link", "DELETE", LinkView)
@api_view(["GET", "POST", "DELETE"])
def link(request: Request, key: str) -> Response:
    """Returns, makes or revokes a read-only link for people outside the campaign. Making one cancels the last."""
    seat = seat_for_record(request, key, "character")
    if request.method == "POST":
        sharing.share(seat, key)
    elif request.method == "DELETE":
        sharing.revoke(seat, key)
    return reply(LinkView(url=sharing.link_address(request, seat, key)))
