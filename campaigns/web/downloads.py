"""Answering with a file."""

import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header


def file_name(name: str) -> str:
    """From whatever a user typed."""
    return re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", name).lstrip(".")


def download(content: str | bytes, name: str, media_type: str) -> HttpResponse:
    response = HttpResponse(
        content, content_type=f"{media_type}; charset=utf-8" if isinstance(content, str) else media_type
    )
    response["Content-Disposition"] = str(content_disposition_header(True, file_name(name)))
    return response
