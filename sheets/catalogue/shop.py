"""In a campaign whose game has no catalogue, none of this app is there."""

from django.http import HttpRequest

from core.models import Campaign
from core.seats import Seat, seat_in
from rules.core.catalogue import Catalogue
from rules.errors import MissingError


def seat_with_catalogue(request: HttpRequest, campaign_id: str) -> Seat:
    seat = seat_in(request, campaign_id)
    catalogue_of(seat.campaign)
    return seat


def catalogue_of(campaign: Campaign) -> Catalogue:
    if campaign.game.catalogue is None:
        raise MissingError
    return campaign.game.catalogue
