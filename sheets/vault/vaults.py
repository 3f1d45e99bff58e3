"""Finding a person's vault, which is made when it is first wanted."""

import json

from django.db import transaction
from django.http import HttpRequest

from accounts.models import User
from accounts.sessions import check_not_held
from core.models import Campaign, Membership, Role
from core.seats import Seat, all_seats, seat_at, token_of
from core.storage import formats
from core.web.language import current_language
from rules.core.ruleset import pick
from rules.core.text import say
from rules.errors import ForbiddenError, MissingError
from rules.registry import GAMES


@transaction.atomic
def vault_of(user: User, system: str) -> Seat:
    game = pick(GAMES, system, "system")
    fields = {
        "name": say(game.name, current_language()),
        "house_rules": json.dumps(game.opening_rules),
        "house_format": formats.current(),
    }
    vault, is_new = Campaign.objects.get_or_create(vault_of=user, system=game.id, defaults=fields)
    if is_new:
        Membership.objects.create(campaign=vault, user=user, role=Role.PLAYER)
    return Seat(vault, user, Role.PLAYER)


def check_is_the_person(request: HttpRequest) -> None:
    """A session or a token that is held to a campaign, as every bot's is, does not reach a vault."""
    check_not_held(request)
    if (token := token_of(request)) and token.campaign:
        raise ForbiddenError("other_campaign")


def vaults(request: HttpRequest) -> list[Seat]:
    return [seat for seat in all_seats(request) if seat.campaign.vault_of_id]


def vault_with(request: HttpRequest, key: str) -> Seat:
    seat = seat_at(request, key, "character")
    if not seat.campaign.vault_of_id:
        raise MissingError
    seat.snapshot.character(key, seat.viewer)
    return seat
