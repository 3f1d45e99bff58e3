"""Imports, exports and links to sheets in the API."""

from collections.abc import Iterable

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.seats import seat_at, seat_in
from core.web.bodies import retry_of, uploaded
from rules.core.base import View
from sheets import sharing
from sheets.import_export import exporting, importing
from sheets.views.files import link_address


class ImportOptions(BaseModel):
    preview: bool = Field(False, description="Answers as the import would, and keeps nothing.")
    npc: bool = False
    encoding: str = Field("", description="Of a text file, such as `Big5` or `GBK`. It may be a field of the form too.")


class LinkView(View):
    url: str | None


def _formats(names: Iterable[str]) -> list[OpenApiParameter]:
    return [OpenApiParameter("form", str, "path", enum=list(names))]


@documented("export_character", "GET", exporting.MEDIA_TYPES, parameters=_formats(exporting.FORMATS))
@api_view(["GET"])
def export(request: Request, key: str, form: str) -> HttpResponseBase:
    """Labels are in the language of the request."""
    return exporting.character_file(seat_at(request, key, "character"), key, form)


@documented("export_party", "GET", ("text/csv", exporting.XLSX), parameters=_formats(exporting.TABLES))
@api_view(["GET"])
def export_party(request: Request, campaign_id: str, form: str) -> HttpResponseBase:
    return exporting.party_file(seat_in(request, campaign_id), form)


@documented("import_characters", "POST", importing.Imported, UPLOAD, 201, [*query_of(ImportOptions), IDEMPOTENCY_KEY])
@api_view(["POST"])
def import_characters(request: Request, campaign_id: str) -> Response:
    """Any format that docs/files.md lists. A failed import changes nothing."""
    seat, options = seat_in(request, campaign_id).as_player(), ImportOptions.model_validate(request.query_params.dict())
    retry = retry_of(request)
    encoding = options.encoding or request.POST.get("encoding")
    imported = importing.import_characters(
        seat, uploaded(request).read(), options.npc, options.preview, retry, encoding
    )
    return reply(imported, 201)


@documented("get_sheet_link", "GET", LinkView)
@documented("make_sheet_link", "POST", LinkView)
@documented("revoke_sheet_link", "DELETE", LinkView)
@api_view(["GET", "POST", "DELETE"])
def link(request: Request, key: str) -> Response:
    """A read-only link for people outside the campaign. Making one cancels the last."""
    seat = seat_at(request, key, "character")
    if request.method in ("POST", "DELETE"):
        (sharing.share if request.method == "POST" else sharing.revoke)(seat, key)
    return reply(LinkView(url=link_address(request, seat, key)))
