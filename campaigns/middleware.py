from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from campaigns.problems import as_refusal, problem, status_of
from rules.errors import RuleError, TooLargeError, UnavailableError


def refuse(request: HttpRequest, error: RuleError) -> HttpResponse:
    if "HX-Request" in request.headers or request.path.startswith("/api/"):
        return JsonResponse(problem(error).model_dump(), status=status_of(error))
    # Without the request, the page does not ask the database who is signed in.
    whose = None if isinstance(error, UnavailableError) else request
    return render(whose, "refused.html", {"problem": problem(error)}, status=status_of(error))


def _largest(request: HttpRequest) -> int:
    if request.content_type != "multipart/form-data":
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return int(settings.LARGEST_CAMPAIGN if request.path.endswith("/campaigns/import/") else settings.LARGEST_UPLOAD)


class ProblemMiddleware:
    """Views raise the rules' refusals as they are; this answers them."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        largest, length = _largest(request), request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > largest:
            return refuse(request, TooLargeError("too_large", most=f"{largest // 2**20} MB"))
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        error = as_refusal(exception)
        return refuse(request, error) if error else None
