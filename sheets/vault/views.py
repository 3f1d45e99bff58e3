"""The ways into a vault, and the dialogs that move a character."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.sessions import is_held, signed_in
from campaigns.membership import members
from campaigns.membership.belongings import characters_at
from core.seats import seat_in, seats
from core.web.bodies import retry_of
from core.web.downloads import download
from rules.core.ruleset import pick
from sheets.vault import copies, offers, queries, vaults

OPENS = {"new": "create_character", "import": "import_characters", "list": "characters"}


def _to_the_sheet(key: str) -> HttpResponse:
    return HttpResponseClientRedirect(reverse("character", args=[key]))


@require_POST
def open_vault(request: HttpRequest) -> HttpResponse:
    page = pick(OPENS, request.POST.get("to", "list"), "to")
    seat = vaults.vault_of(signed_in(request), request.POST.get("system", ""))
    return HttpResponseClientRedirect(reverse(page, args=[seat.campaign.id]))


def bring(request: HttpRequest, key: str) -> HttpResponse:
    seat = vaults.vault_with(request, key)
    if request.method == "POST":
        brought = copies.bring(seat, key, seat_in(request, request.POST.get("campaign", "")), retry_of(request))
        return _to_the_sheet(brought["character"])
    tables = [each for each in seats(request, campaign__system=seat.campaign.system) if each.viewer.plays]
    return render(request, "sheets/vault/dialogs.html#bring", {"key": key, "tables": tables[::-1]})


def choose(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Bringing, as it is begun at the table."""
    system = seat_in(request, campaign_id).as_player().campaign.system
    vaults.check_is_the_person(request)
    kept = characters_at([each for each in vaults.vaults(request) if each.campaign.system == system])
    return render(request, "sheets/vault/dialogs.html#choose", {"campaign": campaign_id, "kept": kept})


@require_POST
def keep(request: HttpRequest, key: str) -> HttpResponse:
    kept = offers.keep_for_caller(request, key, retry_of(request))
    messages.success(request, _("It is kept among your own characters."))
    if queries.versions_of(kept):
        messages.info(request, _("What it replaced is under “Earlier versions”."))
    return _to_the_sheet(kept)


def versions(request: HttpRequest, key: str) -> HttpResponse:
    vaults.vault_with(request, key)
    return render(request, "sheets/vault/dialogs.html#versions", {"key": key, "versions": queries.versions_of(key)})


def version(request: HttpRequest, key: str, version_id: str) -> HttpResponse:
    seat = vaults.vault_with(request, key)
    if request.method == "POST":
        copies.go_back(seat, key, version_id)
        return HttpResponse(status=204)
    found, name = copies.find_version(key, version_id), seat.snapshot.character(key, seat.viewer).name
    return download(found.file, f"{name} {found.at:%Y-%m-%d}.json", "application/json")


def leave(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Offers to keep the player's characters first."""
    seat = seat_in(request, campaign_id)
    # A held session does not reach the vault. The characters wait on the home page for a full sign-in.
    own = [] if is_held(request) else characters_at([seat], with_archived=True)
    if request.method != "POST":
        return render(request, "sheets/vault/dialogs.html#leave", {"campaign": seat.campaign, "own": own})
    for character in own:
        if character.id in request.POST.getlist("keep"):
            copies.keep(seat, character.id)
    members.change_member(seat, seat.user.id, None)
    # The player has just said which of these to keep.
    offers.open_to(seat.user).filter(character__in=[character.id for character in own]).delete()
    return HttpResponseClientRedirect(reverse("home"))
