"""This endpoint serves a picture to a tool that has been given its signed address."""

from django.http import HttpResponse
from rest_framework.decorators import api_view
from rest_framework.request import Request

from campaigns import pictures
from core.api.schema import documented


@documented("get_picture", "GET", "image/webp")
@api_view(["GET"])
def picture(request: Request, campaign_id: str, image_id: str, signature: str) -> HttpResponse:
    """Returns a scene's backdrop, at the address that the stage gives."""
    return pictures.serve(request, campaign_id, image_id, signature)
