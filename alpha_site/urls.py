"""Gathers every app's routes: the API's under `/api/v1/`, and the pages' at the root."""

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.views.i18n import set_language

from alpha_site import styles
from alpha_site.owner import urls as owner
from campaigns import command_routes, drawings
from campaigns import urls as campaigns
from campaigns.groups import urls as groups
from campaigns.search import urls as search
from campaigns.transfer import urls as transfer
from campaigns.upkeep import urls as upkeep
from combat import urls as combat
from combat.board import urls as board
from core.api import reference
from core.api.helpers import no_such_route
from core.storage.kinds import KINDS
from core.web import retries
from sheets import urls as sheets
from sheets.catalogue import urls as catalogue
from sheets.vault import urls as vault
from table import urls as table
from table.adventures import urls as adventures
from table.films import urls as films
from table.sound import urls as sound
from table.stage import urls as stage
from table.travel import urls as travel


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    """Answers "ok" if the database can be reached."""
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")


# Each kind of state that has a path, such as an encounter or the clock, gets routes for its commands.
kinds_with_commands = [kind for kind in KINDS.values() if kind.path]
api_command_routes = [command_routes.api_route(kind) for kind in kinds_with_commands]
page_command_routes = [command_routes.page_route(kind) for kind in kinds_with_commands]

# Routes are tried in order, so commands, which are sent most often, come first. `transfer` comes before `campaigns`,
# or the "import" in `campaigns/import/` would be taken for a campaign's id.
api = [
    *api_command_routes,
    *transfer.api,
    *search.api,
    *sheets.api,
    *campaigns.api,
    *combat.api,
    *board.api,
    *stage.api,
    *sound.api,
    *groups.api,
    *catalogue.api,
    *films.api,
    *adventures.api,
    *travel.api,
    *vault.api,
    *upkeep.api,
    *owner.api,
    path("schema/", reference.schema, name="schema"),
    path("docs/", reference.docs_page, name="api_docs"),
    re_path(r"", no_such_route, name="api_missing"),
]

handler500 = "core.web.middleware.server_error"

urlpatterns = [
    path("api/v1/", include(api)),
    *page_command_routes,
    path("", include("accounts.urls")),
    *transfer.pages,
    *search.pages,
    *sheets.pages,
    *campaigns.pages,
    *combat.pages,
    *table.pages,
    *board.pages,
    *stage.pages,
    *sound.pages,
    *groups.pages,
    *catalogue.pages,
    *films.pages,
    *adventures.pages,
    *travel.pages,
    *vault.pages,
    *upkeep.pages,
    *owner.pages,
    path("sent/<slug:given_key>/", retries.outcome, name="post_outcome"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("styles.css", styles.stylesheet, name="stylesheet"),
    path("drawings/<slug:colour>/<slug:drawing>.svg", drawings.serve, name="drawing"),
    path("healthz", healthz, name="healthz"),
]
