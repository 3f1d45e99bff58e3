"""Answering with a file."""

import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header

UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|\u202a-\u202e\u2066-\u2069]')
"""File systems refuse most of these. The last ones turn text round, which would disguise the suffix."""
SUFFIX = re.compile(r"(?:\.[a-z]{1,10}){1,2}\Z")
LONGEST_NAME_BYTES = 220
"""File systems take 255. The rest is room for an id, or for what a browser adds while it downloads."""


def file_name(name: str) -> str:
    """Returns a name that any file system takes, made from whatever a user typed. Its suffix is always kept."""
    found = SUFFIX.search(name)
    suffix = found[0] if found else ""
    stem = UNSAFE.sub("_", name.removesuffix(suffix))
    # A name that starts with a dot would be a hidden file, and browsers drop the dot.
    stem = re.sub(r"\A[.\s]+", "", stem)
    stem = stem.encode()[: LONGEST_NAME_BYTES - len(suffix)].decode(errors="ignore")
    return (stem or "_") + suffix


def download(content: str | bytes, name: str, media_type: str) -> HttpResponse:
    response = HttpResponse(
        content, content_type=f"{media_type}; charset=utf-8" if isinstance(content, str) else media_type
    )
    response["Content-Disposition"] = str(content_disposition_header(True, file_name(name)))
    return response
