"""This API endpoint exports an adventure, or brings one in."""

from django.http import HttpResponseBase
from rest_framework.decorators import api_view
from rest_framework.request import Request

from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.web.handling import slow
from table.adventures import bringing_api, export_views
from table.adventures.bringing import Brought


@slow
@bringing_api.takes_adventure
@documented("bring_adventure", "POST", Brought, UPLOAD, 201, [IDEMPOTENCY_KEY])
@documented("export_adventure", "GET", "application/zip", parameters=query_of(export_views.ExportQuery))
@api_view(["GET", "POST"])
def adventure(request: Request, campaign_id: str) -> HttpResponseBase:
    """Returns what the GM prepared, as it was before play, as a zip file. Only a GM may ask.

    A POST brings in such a file, or any zip of Markdown notes. All of it arrives secret.
    """
    if request.method == "POST":
        return bringing_api.bring_at_once(request, campaign_id)
    return export_views.export_by_query(request, campaign_id)
