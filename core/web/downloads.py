"""Builds responses that a browser saves as a file."""

import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header

UNSAFE_CHARACTER = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|\u202a-\u202e\u2066-\u2069]')
"""File systems refuse most of these. The last ones reverse the text, which would disguise the suffix."""
SUFFIX = re.compile(r"(?:\.[a-z]{1,10}){1,2}\Z")
"""A suffix has one or two parts, as in `.zip` and `.catalogue.json`."""
LONGEST_NAME_BYTES = 220
"""File systems take 255. The rest is room for an id, or for what a browser adds while it downloads."""


def file_name(name: str) -> str:
    """Returns a name that any file system takes, made from whatever a user typed. Its suffix is always kept."""
    suffix_match = SUFFIX.search(name)
    suffix = suffix_match[0] if suffix_match else ""
    stem = UNSAFE_CHARACTER.sub("_", name.removesuffix(suffix))
    # A name that starts with a dot would be a hidden file, and browsers drop the dot.
    stem = re.sub(r"\A[.\s]+", "", stem)
    # The cut may fall in the middle of a character, which is then dropped.
    stem_bytes = stem.encode()[: LONGEST_NAME_BYTES - len(suffix)]
    stem = stem_bytes.decode(errors="ignore")
    return (stem or "_") + suffix


def download(content: str | bytes, name: str, media_type: str) -> HttpResponse:
    """Returns a response that the browser saves under this name. Text is sent as UTF-8."""
    content_type = media_type
    if isinstance(content, str):
        content_type += "; charset=utf-8"
    response = HttpResponse(content, content_type=content_type)
    disposition = content_disposition_header(as_attachment=True, filename=file_name(name))
    response["Content-Disposition"] = str(disposition)
    return response
