"""These views show the home page, and the dialog that starts a campaign."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.sessions import is_campaign_only, signed_in
from campaigns.home import cards
from campaigns.membership import new_campaigns
from campaigns.membership.belongings import OwnCharacter, characters_at
from core.seats import Seat, all_seats
from core.web.bodies import form_body, retry_of
from rules.registry import GAMES


def _deleted_campaigns(seats: list[Seat]) -> list[tuple[Seat, list[OwnCharacter]]]:
    """Returns the user's seats in the bin, each with the characters that can still be kept from it."""
    binned_seats = [seat for seat in reversed(seats) if seat.campaign.binned]
    all_characters = characters_at(binned_seats, with_archived=True)
    deleted = []
    for seat in binned_seats:
        characters = [character for character in all_characters if character.campaign == seat.campaign.id]
        # A deleted campaign matters only to its GM, who can restore it, and to those who have characters in it.
        if characters or seat.viewer.gm:
            deleted.append((seat, characters))
    return deleted


def home(request: HttpRequest) -> HttpResponse:
    """Shows the user's campaigns and characters. Someone who has no campaign is shown the games instead."""
    seats = all_seats(request)
    vaults = [seat.campaign for seat in seats if seat.campaign.vault_of_id]
    context = {
        "home": cards.home_of(seats),
        "binned": _deleted_campaigns(seats),
        "vaults": vaults,
        "vault_ids": [vault.id for vault in vaults],
        "games": GAMES.values(),
        "held": is_campaign_only(request),
    }
    return render(request, "campaigns/home/page.html", context)


def new_campaign_dialog(request: HttpRequest) -> HttpResponse:
    """Asks for a new campaign's game and name, and offers the demos and an import. `?system=` chooses a game."""
    new_campaigns.check_may_host(signed_in(request))
    games = list(GAMES.values())
    chosen = GAMES.get(request.GET.get("system", ""), games[0])
    return render(request, "campaigns/home/starting.html#dialog", {"games": games, "chosen": chosen})


@require_POST
def start_campaign(request: HttpRequest) -> HttpResponse:
    """Starts a campaign with the user as its GM. A demo is ready to play, so it opens at the table."""
    new_campaign = new_campaigns.NewCampaign.model_validate(form_body(request.POST))
    campaign = new_campaigns.start_campaign(signed_in(request), new_campaign, retry_of(request))
    first_page = "table" if new_campaign.demo else "campaign"
    return HttpResponseClientRedirect(reverse(first_page, args=[campaign.id]))
