"""The home page, and joining by invitation."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.forms import NameForm
from accounts.limits import NEW_ACCOUNTS, address_of
from accounts.sessions import check_full_session, is_campaign_only, sign_in_new_guest, signed_in
from campaigns.membership import invitation_links, new_campaigns
from campaigns.membership.belongings import OwnCharacter, characters_at
from core.models import Role
from core.seats import all_seats, seats
from core.web.bodies import form_body, retry_of
from rules.errors import MissingError
from rules.registry import GAMES


def home(request: HttpRequest) -> HttpResponse:
    everywhere = all_seats(request)[::-1]
    characters: dict[str, list[OwnCharacter]] = {seat.campaign.id: [] for seat in everywhere}
    kept_on = [seat for seat in everywhere if not seat.campaign.binned]
    deleted = [seat for seat in everywhere if seat.campaign.binned]
    for character in characters_at(kept_on) + characters_at(deleted, with_archived=True):
        characters[character.campaign].append(character)
    tables = [(seat, characters[seat.campaign.id]) for seat in everywhere if not seat.campaign.vault_of_id]
    kept = {seat.campaign.system: characters[seat.campaign.id] for seat in everywhere if seat.campaign.vault_of_id}
    present = [row for row in tables if not row[0].campaign.binned]
    context = {
        "tables": [row for row in present if not row[0].campaign.archived],
        "archived": [row for row in present if row[0].campaign.archived],
        "binned": [(seat, own) for seat, own in tables if seat.campaign.binned and (own or seat.role == Role.GM)],
        "vaults": [(game, kept.get(game.id)) for game in GAMES.values()],
        "games": GAMES.values(),
        "held": is_campaign_only(request),
    }
    return render(request, "campaigns/home.html", context)


@require_POST
def start_campaign(request: HttpRequest) -> HttpResponse:
    wanted = new_campaigns.NewCampaign.model_validate(form_body(request.POST))
    campaign = new_campaigns.start_campaign(signed_in(request), wanted, retry_of(request))
    return HttpResponseClientRedirect(reverse("table" if wanted.demo else "campaign", args=[campaign.id]))


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        invitation = invitation_links.find_invitation(code, address_of(request))
    except MissingError:
        return render(request, "accounts/spent_link.html", status=404)
    known = request.user.is_authenticated
    if known and seats(request, campaign=invitation.campaign):
        return redirect("campaign", invitation.campaign_id)
    check_full_session(request)
    form = None if known else NameForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        if form:
            NEW_ACCOUNTS.count(address_of(request))
        invitation_links.accept(
            sign_in_new_guest(request, form.cleaned_data["name"]) if form else signed_in(request), invitation
        )
        return redirect("table" if invitation.role == Role.SPECTATOR else "campaign", invitation.campaign_id)
    return render(request, "campaigns/join.html", {"invitation": invitation, "form": form})
