"""Finds a person's vaults. They have one for each game, which is made when it is first needed."""

import json

from django.db import transaction
from django.http import HttpRequest

from accounts.models import User
from accounts.sessions import check_full_session
from core.models import Campaign, Membership, Role
from core.seats import Seat, all_seats, seat_for_record, token_of
from core.storage import formats
from core.web.language import current_language
from rules.core.ruleset import pick
from rules.core.text import say
from rules.errors import ForbiddenError, MissingError
from rules.registry import GAMES


@transaction.atomic
def get_or_create_vault(user: User, system: str) -> Seat:
    """Returns the user's seat in their vault for the game whose id is `system`."""
    game = pick(GAMES, system, "system")
    fields = {
        "name": say(game.name, current_language()),
        "house_rules": json.dumps(game.opening_rules),
        "house_format": formats.current_version(),
    }
    vault, is_new = Campaign.objects.get_or_create(vault_of=user, system=game.id, defaults=fields)
    if is_new:
        Membership.objects.create(campaign=vault, user=user, role=Role.PLAYER)
    return Seat(vault, user, Role.PLAYER)


def check_may_reach_vaults(request: HttpRequest) -> None:
    """Raises ForbiddenError for a session or a token that is limited to a campaign, as every bot's token is."""
    check_full_session(request)
    token = token_of(request)
    if token and token.campaign:
        raise ForbiddenError("other_campaign")


def vault_seats(request: HttpRequest) -> list[Seat]:
    """Returns the caller's seat in each of their vaults."""
    return [seat for seat in all_seats(request) if seat.campaign.vault_of_id]


def vault_holding(request: HttpRequest, character_id: str) -> Seat:
    """Returns the caller's seat in the vault that holds this character. Raises MissingError if none of theirs does."""
    seat = seat_for_record(request, character_id, "character")
    if not seat.campaign.vault_of_id:
        raise MissingError
    # This raises MissingError for a character that is in the bin.
    seat.snapshot.character(character_id, seat.viewer)
    return seat
