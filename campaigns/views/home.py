"""This is the home page, which lists a user's campaigns and vaults and starts new campaigns."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.sessions import is_campaign_only, signed_in
from campaigns.membership import new_campaigns
from campaigns.membership.belongings import OwnCharacter, characters_at
from core.models import Role
from core.seats import Seat, all_seats
from core.web.bodies import form_body, retry_of
from rules.registry import GAMES


def _characters_by_campaign(seats: list[Seat]) -> dict[str, list[OwnCharacter]]:
    """Returns the user's characters by campaign id. Archived characters are listed only for a campaign in the bin."""
    present_seats = [seat for seat in seats if not seat.campaign.binned]
    binned_seats = [seat for seat in seats if seat.campaign.binned]
    characters = characters_at(present_seats) + characters_at(binned_seats, with_archived=True)

    by_campaign: dict[str, list[OwnCharacter]] = {seat.campaign.id: [] for seat in seats}
    for character in characters:
        by_campaign[character.campaign].append(character)
    return by_campaign


def home(request: HttpRequest) -> HttpResponse:
    """Shows the user's campaigns, newest first, each with the characters that they have there."""
    seats = all_seats(request)[::-1]
    characters_by_campaign = _characters_by_campaign(seats)

    active = []
    archived = []
    binned = []
    vault_by_game = {}
    for seat in seats:
        campaign = seat.campaign
        characters = characters_by_campaign[campaign.id]
        if campaign.vault_of_id:
            # A vault is stored as a campaign that holds one user's own characters for one game.
            vault_by_game[campaign.system] = characters
        elif campaign.binned:
            # A deleted campaign matters only to its GM, who can restore it, and to those who have characters in it.
            if characters or seat.role == Role.GM:
                binned.append((seat, characters))
        elif campaign.archived:
            archived.append((seat, characters))
        else:
            active.append((seat, characters))

    context = {
        "tables": active,
        "archived": archived,
        "binned": binned,
        "vaults": [(game, vault_by_game.get(game.id)) for game in GAMES.values()],
        "games": GAMES.values(),
        "held": is_campaign_only(request),
    }
    return render(request, "campaigns/home.html", context)


@require_POST
def start_campaign(request: HttpRequest) -> HttpResponse:
    """Starts a campaign with the user as its GM. A demo is ready to play, so it opens at the table."""
    new_campaign = new_campaigns.NewCampaign.model_validate(form_body(request.POST))
    campaign = new_campaigns.start_campaign(signed_in(request), new_campaign, retry_of(request))
    first_page = "table" if new_campaign.demo else "campaign"
    return HttpResponseClientRedirect(reverse(first_page, args=[campaign.id]))
