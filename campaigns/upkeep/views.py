"""The pages for a campaign's storage, for the end of an account, and for the server's owner."""

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.addresses import shareable
from accounts.limits import WRONG_PASSWORDS
from accounts.sessions import signed_in
from campaigns.regions import render_framed
from campaigns.upkeep import bin, deletion, server, storage_use
from core.seats import seat_in, seat_in_the_bin
from core.storage import quotas
from core.web.bodies import form_body
from rules.core.ruleset import pick
from rules.errors import InvalidError

ACTS = {"put": bin.put, "restore": bin.restore, "erase": bin.erase}


def storage(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """A player gets only their own part of the bin: the sizes would tell of what is secret."""
    seat = seat_in(request, campaign_id)
    if request.method == "POST":
        pick(ACTS, request.POST.get("_act", ""), "_act")(seat, bin.Thing.model_validate(form_body(request.POST)))
        return HttpResponseClientRedirect(reverse("storage", args=[campaign_id]))
    campaign, context = seat.campaign, {"binned": bin.contents(seat)}
    if not (seat.viewer.gm or campaign.vault_of_id):
        return render_framed(request, seat, "campaigns/upkeep/storage.html", **context)
    sizes, on_show = storage_use.measure(campaign), storage_use.images_on_show(campaign)
    images = campaign.images.filter(binned=None).annotate(size=storage_use.Bytes("webp")).order_by("-size", "id")
    spare = [row for row in images.values_list("id", "size") if seat.viewer.gm and row[0] not in on_show]
    figures = {"sizes": sizes, "limit": quotas.limit_of(campaign), "spare": spare}
    return render_framed(request, seat, "campaigns/upkeep/storage.html", **context, **figures)


@require_POST
def erase_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Its button has asked already."""
    deletion.erase_campaign(seat_in_the_bin(request, campaign=campaign_id), force=True)
    return HttpResponseClientRefresh()


def erase_account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method != "POST":
        return render(request, "campaigns/upkeep/erase_account.html")
    if user.has_usable_password():
        WRONG_PASSWORDS.count(user.id)
        if not user.check_password(request.POST.get("proof", "")):
            raise InvalidError("wrong_password", field="proof")
    elif request.POST.get("proof", "").strip() != user.name:
        raise InvalidError("not_your_name", field="proof")
    deletion.erase_account(user)
    logout(request)
    return HttpResponseClientRedirect(reverse("sign_in"))


def overview(request: HttpRequest) -> HttpResponse:
    server.check_owner(request)
    return render(request, "campaigns/upkeep/server.html", {"server": server.overview()})


@require_POST
def edit_person(request: HttpRequest, user_id: str) -> HttpResponse:
    server.check_owner(request)
    server.edit_person(server.find_person(user_id), server.PersonEdit.model_validate(form_body(request.POST)))
    return HttpResponse(status=204)


@require_POST
def person_link(request: HttpRequest, user_id: str) -> HttpResponse:
    server.check_owner(request)
    person = server.find_person(user_id)
    context = {"address": shareable(request, server.way_back_in(person)), "name": person.name}
    return render(request, "campaigns/upkeep/server.html#link", context)
