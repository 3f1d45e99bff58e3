"""Lets a view say how the server must handle its requests: on which threads, and with how large a body.

Mark a view with `@slow`, with `@takes_upload`, or with both. A mark must be the view's topmost decorator. The server
finds it through the URL configuration, before it receives the request's body.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.http import HttpRequest
from django.urls import Resolver404, resolve

from rules.errors import TooLargeError

ViewFunction = TypeVar("ViewFunction", bound=Callable[..., Any])

MEGABYTE = 2**20
FORM_AROUND_FILE = 4096
"""An upload may be this many bytes over its limit, so that a file of just the stated size is let in."""
CACHED_PATHS = 4096
LONGEST_CACHED_PATH = 200
"""Anyone can make up a path, so long ones must not be able to fill the memory."""
BODY_HELD_BACK = "alpha_table.body_held_back"
"""The server sets this in a request's META while it waits for the view to admit the sender."""


class Pool(Enum):
    """Names a set of threads. A request waits only for the other requests in its own pool."""

    USUAL = "request"
    SLOW = "slow"
    PICTURES = "pictures"
    CAMPAIGN_IMPORT = "import"


@dataclass(frozen=True, slots=True)
class Handling:
    """Says how the server handles a request. `takes_upload` explains the fields."""

    pool: Pool
    largest_body: int
    is_upload: bool = False
    checks_sender_first: bool = False
    leaves_garbage: bool = False

    def check_size(self, size: int) -> None:
        """Raises TooLargeError if a body of this many bytes is too large."""
        allowed = self.largest_body
        if self.is_upload:
            allowed += FORM_AROUND_FILE
        if size > allowed:
            raise TooLargeError("too_large", most=f"{self.largest_body // MEGABYTE:,} MB")


USUAL = Handling(Pool.USUAL, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
SLOW = Handling(Pool.SLOW, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
USUAL_UPLOAD = Handling(Pool.SLOW, settings.LARGEST_UPLOAD, is_upload=True)
"""This applies to an upload to any view that is not marked with `takes_upload`."""


def slow(view: ViewFunction) -> ViewFunction:
    """Marks a view that can take long, such as an export, so that it leaves the usual threads free for play."""
    vars(view)["handling"] = SLOW
    return view


def long_import(view: ViewFunction) -> ViewFunction:
    """Marks a view that imports what the server has already. It waits in line with the imports that are uploaded."""
    vars(view)["handling"] = Handling(Pool.CAMPAIGN_IMPORT, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return view


def takes_upload(
    largest: int, pool: Pool, *, checks_sender_first: bool = False, leaves_garbage: bool = False
) -> Callable[[ViewFunction], ViewFunction]:
    """Marks a view that takes a file of up to `largest` bytes. Requests that carry no upload are not affected.

    With `checks_sender_first`, the server does not receive the file until the view has called `admit_upload`.
    With `leaves_garbage`, the server runs the garbage collector after each upload.
    """
    handling = Handling(
        pool, largest, is_upload=True, checks_sender_first=checks_sender_first, leaves_garbage=leaves_garbage
    )

    def mark(view: ViewFunction) -> ViewFunction:
        vars(view)["upload_handling"] = handling
        return view

    return mark


class UploadAdmitted(Exception):  # noqa: N818 (it is not an error)
    """Ends a view that has accepted its sender, and now needs the body that the server has held back."""


def admit_upload(request: HttpRequest) -> None:
    """Tells the server that the sender may upload. Call it after the view's checks, and before any change.

    A view that is marked `checks_sender_first` runs as far as this call on the request's headers alone, so a stranger
    cannot make the server store a huge file. The server then receives the body and runs the view again from the top.
    """
    if BODY_HELD_BACK in request.META:
        raise UploadAdmitted


def is_upload(content_type: str) -> bool:
    return content_type.startswith("multipart/form-data")


class Route(NamedTuple):
    """This is the view at a path, with the arguments that the path gives it. An unknown path has no view."""

    view: Callable[..., Any] | None
    arguments: Mapping[str, Any]


def _find_route(path: str) -> Route:
    try:
        match = resolve(path)
    except Resolver404:
        return Route(None, {})
    return Route(match.func, match.kwargs)


_find_route_cached = lru_cache(maxsize=CACHED_PATHS)(_find_route)


def route_at(path: str) -> Route:
    if len(path) <= LONGEST_CACHED_PATH:
        return _find_route_cached(path)
    return _find_route(path)


def handling_of(path: str, content_type: str) -> Handling:
    """Returns how to handle a request, going by the marks on the view at this path."""
    view = route_at(path).view
    if is_upload(content_type):
        return getattr(view, "upload_handling", USUAL_UPLOAD)
    return getattr(view, "handling", USUAL)
