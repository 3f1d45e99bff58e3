"""This API endpoint exports an adventure."""

from django.http import HttpResponseBase
from rest_framework.decorators import api_view
from rest_framework.request import Request

from core.api.schema import documented, query_of
from core.web.handling import slow
from table.adventures import export_views


@slow
@documented("export_adventure", "GET", "application/zip", parameters=query_of(export_views.ExportQuery))
@api_view(["GET"])
def adventure(request: Request, campaign_id: str) -> HttpResponseBase:
    """Returns what the GM prepared, as it was before play, as a zip file. Only a GM may ask."""
    return export_views.export_by_query(request, campaign_id)
