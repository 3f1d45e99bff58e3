"""The routes that take commands, for each kind of state that declares a path."""

from collections.abc import Callable
from typing import Any

from django.urls import URLPattern, path
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.answers import Answer
from campaigns.api.play import send_in, send_to
from campaigns.urls import ONE as CAMPAIGN
from campaigns.views import play
from core.api.schema import IDEMPOTENCY_KEY, commands_at, documented
from core.storage.kinds import Kind


def _home(kind: Kind) -> str:
    return f"{CAMPAIGN}{kind.path}/" if kind.single else f"{kind.path}/<id:key>/"


def page_route(kind: Kind) -> URLPattern:
    view: Callable[..., Any] = play.command if kind.single else play.command_at
    return path(f"{_home(kind)}do/", view, {"address": kind.name}, name=f"{kind.name}_do")


def api_route(kind: Kind) -> URLPattern:
    @documented(f"command_{kind.name}", "POST", Answer, commands_at(kind.name), parameters=[IDEMPOTENCY_KEY])
    @api_view(["POST"])
    def command(request: Request, campaign_id: str = "", key: str = "") -> Response:
        """Players command their own characters; the rest is the GM's."""
        return send_in(request, kind.name, campaign_id) if kind.single else send_to(request, kind.name, key)

    return path(f"{_home(kind)}commands/", command, name=f"api_{kind.name}_commands")
