"""How large a request's body may be."""

from django.conf import settings

from rules.errors import TooLargeError

FORM_AROUND_FILE = 4096
"""So that a file of just the stated size is let in."""


def is_upload(content_type: str) -> bool:
    return content_type.startswith("multipart/form-data")


def is_campaign_import(path: str, content_type: str) -> bool:
    return is_upload(content_type) and path in ("/campaigns/import/", "/api/v1/campaigns/import/")


def is_picture(path: str, content_type: str) -> bool:
    return is_upload(content_type) and path.endswith(
        ("/images/", "/portrait/", "/backdrop/", "/board/", "/route/picture/")
    )


def _largest(path: str, content_type: str) -> int:
    if is_campaign_import(path, content_type):
        return int(settings.LARGEST_CAMPAIGN)
    if not is_upload(content_type):
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if path.endswith("/board/"):
        return int(settings.LARGEST_MAP)
    if path.endswith("/catalogue/pack/"):
        return int(settings.LARGEST_CATALOGUE)
    return int(settings.LARGEST_IMAGE if is_picture(path, content_type) else settings.LARGEST_UPLOAD)


def check(path: str, content_type: str, size: int) -> None:
    largest = _largest(path, content_type)
    allowed = largest + FORM_AROUND_FILE if is_upload(content_type) else largest
    if size > allowed:
        raise TooLargeError("too_large", most=f"{largest // 2**20:,} MB")
