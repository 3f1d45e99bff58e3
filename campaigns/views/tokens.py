"""This is the page for API tokens. It is not in `accounts`, because a token can be limited to one campaign."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts import tokens
from accounts.sessions import signed_in
from core.seats import seat_in, seats
from core.web.bodies import form_body, retry_of
from rules.core.base import Frozen, Key, Label


class NewToken(Frozen):
    """This is the form for a new token. A token without a campaign works in all the user's campaigns."""

    label: Label
    read_only: bool = False
    campaign: Key | None = None


def _render_tokens(request: HttpRequest, template_name: str, secret: str | None = None) -> HttpResponse:
    campaign_names = {seat.campaign.id: seat.campaign.name for seat in seats(request)}
    context = {"tokens": signed_in(request).tokens.all(), "campaigns": campaign_names, "secret": secret}
    return render(request, template_name, context)


def token_list(request: HttpRequest) -> HttpResponse:
    return _render_tokens(request, "campaigns/tokens.html")


@require_POST
def issue(request: HttpRequest) -> HttpResponse:
    """Makes a token, and answers with the list and the new token's secret. The secret is shown only this once."""
    new_token = NewToken.model_validate(form_body(request.POST))
    campaign_id = ""
    if new_token.campaign:
        # Looking up the seat refuses a campaign that the user is not in.
        campaign_id = seat_in(request, new_token.campaign).campaign.id

    user = signed_in(request)
    retry = retry_of(request)
    retry_key = retry.sent_by(user.id) if retry else ""
    secret = tokens.issue(user, new_token.label, new_token.read_only, campaign_id, retry_key)
    return _render_tokens(request, "campaigns/tokens.html#tokens", secret)


@require_POST
def revoke(request: HttpRequest, token_id: str) -> HttpResponse:
    """Deletes one of the user's tokens, and answers with the list."""
    signed_in(request).tokens.filter(id=token_id).delete()
    return _render_tokens(request, "campaigns/tokens.html#tokens")
