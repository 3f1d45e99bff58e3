"""This module builds the routes that take commands, for each kind of state that declares a `path`.

A campaign has only one state of a `single` kind, such as its clock, so that route is under the campaign's address.
A state of any other kind, such as a character, has an address with its own id.
"""

from django.urls import URLPattern, path
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.answers import Answer
from campaigns.api.play import send_in_campaign, send_to_state
from campaigns.paths import CAMPAIGN
from campaigns.views import play
from core.api.schema import IDEMPOTENCY_KEY, commands_at, documented
from core.storage.kinds import Kind


def _prefix(kind: Kind) -> str:
    """Returns the start of the URL pattern, which identifies the campaign or the state."""
    if kind.single:
        return f"{CAMPAIGN}{kind.path}/"
    return f"{kind.path}/<id:key>/"


def page_route(kind: Kind) -> URLPattern:
    """Returns the route to which a page's forms post this kind's commands."""
    route = _prefix(kind) + "do/"
    name = f"{kind.name}_do"
    if kind.single:
        return path(route, play.command, {"address": kind.name}, name=name)
    return path(route, play.command_at, {"address": kind.name}, name=name)


def api_route(kind: Kind) -> URLPattern:
    """Returns the API's route for this kind's commands. Each kind gets its own view, to be documented separately."""

    @documented(f"command_{kind.name}", "POST", Answer, commands_at(kind.name), parameters=[IDEMPOTENCY_KEY])
    @api_view(["POST"])
    def command(request: Request, campaign_id: str = "", key: str = "") -> Response:
        """Runs a command. Players may command their own characters, and the rest is for the GM."""
        if kind.single:
            return send_in_campaign(request, kind.name, campaign_id)
        return send_to_state(request, kind.name, key)

    return path(_prefix(kind) + "commands/", command, name=f"api_{kind.name}_commands")
