"""The page for API tokens. It is here and not in `accounts` because a token can be held to a campaign."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts import tokens
from accounts.sessions import signed_in
from core.seats import seat_in, seats
from core.web.bodies import form_body, retry_of
from rules.core.base import Frozen, Key, Label


class NewToken(Frozen):
    label: Label
    read_only: bool = False
    campaign: Key | None = None


def _page(request: HttpRequest, partial: str = "", secret: str | None = None) -> HttpResponse:
    campaigns = {seat.campaign.id: seat.campaign.name for seat in seats(request)}
    context = {"tokens": signed_in(request).tokens.all(), "campaigns": campaigns, "secret": secret}
    return render(request, f"campaigns/tokens.html{partial}", context)


def token_list(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
def issue(request: HttpRequest) -> HttpResponse:
    wanted = NewToken.model_validate(form_body(request.POST))
    campaign = seat_in(request, wanted.campaign).campaign.id if wanted.campaign else ""
    user, retry = signed_in(request), retry_of(request)
    secret = tokens.issue(user, wanted.label, wanted.read_only, campaign, retry.sent_by(user.id) if retry else "")
    return _page(request, "#tokens", secret)


@require_POST
def revoke(request: HttpRequest, token_id: str) -> HttpResponse:
    signed_in(request).tokens.filter(id=token_id).delete()
    return _page(request, "#tokens")
