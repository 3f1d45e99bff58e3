"""Finds a campaign's catalogue. If the campaign's game has none, every page of this app is missing."""

from django.http import HttpRequest

from core.models import Campaign
from core.seats import Seat, seat_in
from core.storage.snapshot import Snapshot
from rules.core.parts.catalogue import Catalogue
from rules.core.parts.films import FILM
from rules.errors import MissingError


def catalogue_of(campaign: Campaign) -> Catalogue:
    """Returns the part of the campaign's game that prices entries. Raises `MissingError` if the game has none."""
    if campaign.game.catalogue is None:
        raise MissingError
    return campaign.game.catalogue


def seat_with_catalogue(request: HttpRequest, campaign_id: str) -> Seat:
    """Returns the visitor's seat in a campaign. Raises `MissingError` if its game has no catalogue."""
    seat = seat_in(request, campaign_id)
    catalogue_of(seat.campaign)
    return seat


def film_is_running(snapshot: Snapshot) -> bool:
    """Returns whether the team is away in a film, and so cannot buy. A game without films is never away."""
    films = snapshot.game.films
    return films is not None and films.is_running(snapshot.singles.get(FILM))
