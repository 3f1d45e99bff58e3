"""These views show a campaign's storage and its bin, and delete a campaign or an account."""

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.limits import PASSWORD_CONFIRMATIONS
from accounts.models import User
from accounts.sessions import signed_in
from campaigns.regions import render_framed
from campaigns.upkeep import bin, deletion, storage_use
from core.models import Campaign
from core.seats import seat_in, seat_in_the_bin
from core.storage import quotas
from core.web.bodies import form_body
from core.web.handling import slow
from rules.core.ruleset import pick
from rules.errors import InvalidError

BIN_ACTIONS = {"put": bin.put, "restore": bin.restore, "erase": bin.erase}
STORAGE_TEMPLATE = "campaigns/upkeep/storage.html"


def _unused_images(campaign: Campaign) -> list[tuple[str, int]]:
    """Returns the id and the size in bytes of each image that could go in the bin, the largest first."""
    used_ids = storage_use.images_in_use(campaign)
    images = campaign.images.filter(binned=None).annotate(size=storage_use.ByteLength("webp"))
    unused = []
    for image_id, size in images.order_by("-size", "id").values_list("id", "size"):
        if image_id not in used_ids:
            unused.append((image_id, size))
    return unused


@slow
def storage(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the bin and what the campaign stores. A POST puts something in the bin, restores it or erases it."""
    seat = seat_in(request, campaign_id)
    if request.method == "POST":
        action = pick(BIN_ACTIONS, request.POST.get("_act", ""), "_act")
        thing = bin.Thing.model_validate(form_body(request.POST))
        action(seat, thing)
        return HttpResponseClientRedirect(reverse("storage", args=[campaign_id]))

    campaign = seat.campaign
    binned = bin.contents(seat)
    if not seat.viewer.gm and not campaign.vault_of_id:
        # A player gets only their own part of the bin, because the sizes would hint at the GM's secrets.
        return render_framed(request, seat, STORAGE_TEMPLATE, binned=binned)
    sizes = storage_use.measure(campaign)
    spare_images = _unused_images(campaign) if seat.viewer.gm else []
    limit = quotas.limit_of(campaign)
    return render_framed(request, seat, STORAGE_TEMPLATE, binned=binned, sizes=sizes, limit=limit, spare=spare_images)


@slow
@require_POST
def erase_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Permanently deletes a campaign that is in the bin."""
    seat = seat_in_the_bin(request, campaign=campaign_id)
    # The button has already asked the GM to confirm.
    deletion.erase_campaign_early(seat, force=True)
    return HttpResponseClientRefresh()


def _check_proof(user: User, proof: str) -> None:
    """Raises InvalidError unless the proof is the user's password or, if they have none, their name."""
    if user.has_usable_password():
        PASSWORD_CONFIRMATIONS.count(user.id)
        if not user.check_password(proof):
            raise InvalidError("wrong_password", field="proof")
    elif proof.strip() != user.name:
        raise InvalidError("not_your_name", field="proof")


@slow
def erase_account(request: HttpRequest) -> HttpResponse:
    """Asks the user to confirm that their account should be deleted, and deletes it on a POST."""
    user = signed_in(request)
    if request.method != "POST":
        return render(request, "campaigns/upkeep/erase_account.html")
    _check_proof(user, request.POST.get("proof", ""))
    deletion.erase_account(user)
    logout(request)
    return HttpResponseClientRedirect(reverse("sign_in"))
