"""These views open a vault, and show the dialogs that move a character. In each route, `key` is a character's id."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.sessions import is_campaign_only, signed_in
from campaigns.membership import members
from campaigns.membership.belongings import characters_at
from core.seats import seat_in, seats
from core.web.bodies import retry_of
from core.web.downloads import download
from rules.core.ruleset import pick
from rules.registry import GAMES
from sheets.vault import copies, offers, queries, vaults

URL_NAMES_BY_DESTINATION = {"new": "create_character", "import": "import_characters", "list": "characters"}


def _redirect_to_sheet(character_id: str) -> HttpResponse:
    return HttpResponseClientRedirect(reverse("character", args=[character_id]))


@require_POST
def open_vault(request: HttpRequest) -> HttpResponse:
    """Goes to a page of the user's vault for one game. It takes a POST, because the vault may have to be made."""
    url_name = pick(URL_NAMES_BY_DESTINATION, request.POST.get("to", "list"), "to")
    seat = vaults.get_or_create_vault(signed_in(request), request.POST.get("system", ""))
    return HttpResponseClientRedirect(reverse(url_name, args=[seat.campaign.id]))


def choose_game(request: HttpRequest) -> HttpResponse:
    """Asks which game to make or import a character for. The character then goes into the user's vault."""
    vaults.check_may_reach_vaults(request)
    return render(request, "sheets/vault/home.html#choose_game", {"games": GAMES.values()})


def bring(request: HttpRequest, key: str) -> HttpResponse:
    """Asks which campaign to bring a vault's character to. A POST copies it there."""
    vault_seat = vaults.vault_holding(request, key)
    if request.method == "POST":
        campaign_seat = seat_in(request, request.POST.get("campaign", ""))
        brought = copies.bring(vault_seat, key, campaign_seat, retry_of(request))
        return _redirect_to_sheet(brought.character)
    same_game_seats = seats(request, campaign__system=vault_seat.campaign.system)
    playing_seats = [seat for seat in reversed(same_game_seats) if seat.viewer.plays]
    return render(request, "sheets/vault/dialogs.html#bring", {"key": key, "tables": playing_seats})


def choose(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Asks which of the user's own characters to bring to this campaign."""
    system = seat_in(request, campaign_id).require_player().campaign.system
    vaults.check_may_reach_vaults(request)
    same_game_vaults = [seat for seat in vaults.vault_seats(request) if seat.campaign.system == system]
    context = {"campaign": campaign_id, "kept": characters_at(same_game_vaults)}
    return render(request, "sheets/vault/dialogs.html#choose", context)


@require_POST
def keep(request: HttpRequest, key: str) -> HttpResponse:
    """Copies a campaign's character into the user's vault, and opens the copy."""
    kept_id = offers.keep_for_caller(request, key, retry_of(request))
    messages.success(request, _("It is kept among your own characters."))
    if queries.versions_of(kept_id):
        messages.info(request, _("What it replaced is under “Earlier versions”."))
    return _redirect_to_sheet(kept_id)


def versions(request: HttpRequest, key: str) -> HttpResponse:
    """Lists the earlier versions of a vault's character."""
    vaults.vault_holding(request, key)  # This refuses anyone but the character's owner.
    return render(request, "sheets/vault/dialogs.html#versions", {"key": key, "versions": queries.versions_of(key)})


def version(request: HttpRequest, key: str, version_id: str) -> HttpResponse:
    """Downloads an earlier version of a vault's character. A POST makes that version the newest."""
    seat = vaults.vault_holding(request, key)
    if request.method == "POST":
        copies.restore_version(seat, key, version_id)
        return HttpResponse(status=204)
    earlier_version = queries.find_version(key, version_id)
    character = seat.snapshot.character(key, seat.viewer)
    name = f"{character.name} {earlier_version.at:%Y-%m-%d}.json"
    return download(earlier_version.file, name, "application/json")


def leave(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Asks a member who is leaving a campaign which characters to keep. A POST keeps those, and removes the member."""
    seat = seat_in(request, campaign_id)
    if is_campaign_only(request):
        # Such a session does not reach the vault. The characters wait on the home page for a full sign-in.
        own_characters = []
    else:
        own_characters = characters_at([seat], with_archived=True)
    if request.method != "POST":
        return render(request, "sheets/vault/dialogs.html#leave", {"campaign": seat.campaign, "own": own_characters})

    own_ids = [character.id for character in own_characters]
    chosen_ids = request.POST.getlist("keep")
    for character_id in own_ids:
        if character_id in chosen_ids:
            copies.keep(seat, character_id)
    members.change_member(seat, seat.user.id, None)
    # Leaving makes an offer of each character, but the player has just said which of them to keep.
    offers.unexpired_offers(seat.user).filter(character__in=own_ids).delete()
    return HttpResponseClientRedirect(reverse("home"))
