"""The members page: who sits at the table, and the links that bring more."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.addresses import is_local_only, shareable
from accounts.sessions import check_full_session
from campaigns.membership import bots, campaign_details, former_members, invitation_links, members
from campaigns.regions import frame_regions
from core.live.pages import live_page, render_live
from core.live.parts import Regions
from core.live.renderer import Renderer
from core.models import Role
from core.seats import Seat, seat_in
from core.web.bodies import form_body, retry_of


@live_page
def members_page(drawing: Renderer, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    party = [each for each in snapshot.collection("party") if viewer.knows(each)]
    rows = [
        {
            "id": each.user_id,
            "name": snapshot.names[each.user_id],
            "needs_link": viewer.gm and each.user.relies_on_link,
            "role": each.role,
            "bot": each.user.bot,
            "me": each.user_id == viewer.id,
            "plays": [character.name for character in party if character.owner == each.user_id],
        }
        for each in snapshot.members
    ]
    roles = {role.value: str(role.label) for role in Role}
    listed = drawing.render("campaigns/members.html#members", members=rows, roles=roles)
    former = drawing.render(
        "campaigns/former_members.html",
        waiting=tuple(former_members.waiting(snapshot)) if viewer.gm else (),
        players=tuple(snapshot.players.items()),
    )
    linkable = drawing.render(
        "campaigns/bots.html#links", bots=bots.bots_in(snapshot, viewer), names=tuple(snapshot.names.items())
    )
    return frame_regions(drawing) | {"members": listed, "former": former, "bots": linkable}


def _invitations(request: HttpRequest, seat: Seat) -> dict[str, object]:
    found = seat.campaign.invitations.all() if seat.viewer.gm else []
    return {
        "invitations": [(each, shareable(request, reverse("join", args=[each.code]))) for each in found],
        "local_only": is_local_only(request),
    }


def _invitations_partial(request: HttpRequest, seat: Seat, replaced: bool = False) -> HttpResponse:
    context = {"campaign": seat.campaign, "replaced": replaced, **_invitations(request, seat)}
    return render(request, "campaigns/members.html#invitations", context)


def member_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return render_live(
        request, seat, members_page, "campaigns/members.html", "", tab="members", **_invitations(request, seat)
    )


@require_POST
def invite(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    invitation_links.invite(seat, members.RoleChoice.model_validate(form_body(request.POST)).role, retry_of(request))
    return _invitations_partial(request, seat)


@require_POST
def revoke(request: HttpRequest, campaign_id: str, code: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    invitation_links.revoke(seat, code)
    return _invitations_partial(request, seat)


@require_POST
def change_member(request: HttpRequest, campaign_id: str, user_id: str) -> HttpResponse:
    seat, body = seat_in(request, campaign_id), form_body(request.POST)
    role = members.RoleChoice.model_validate(body).role if body else None
    replacements = members.change_member(seat, user_id, role)
    if replacements:
        return _invitations_partial(request, seat, replaced=True)
    if user_id == seat.user.id and role is None:
        return HttpResponseClientRedirect(reverse("home"))
    return HttpResponse(status=204)


@require_POST
def rename(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign_details.rename(
        seat_in(request, campaign_id).as_gm(), campaign_details.Renaming.model_validate(form_body(request.POST)).name
    )
    return HttpResponseClientRefresh()


@require_POST
def way_back_in(request: HttpRequest, campaign_id: str, user_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    # A held session ends when its link's maker stops being a GM, so it must make nothing that would outlast it.
    check_full_session(request)
    address = shareable(request, members.way_back_in(seat, user_id))
    return render(request, "campaigns/way_back.html", {"address": address, "player": seat.snapshot.names[user_id]})


@require_POST
def match_former(request: HttpRequest, campaign_id: str, former_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    if "_forget" in request.POST:
        former_members.forget(seat, former_id)
    else:
        former_members.match(seat, former_id, former_members.Match.model_validate(form_body(request.POST)).user)
    return HttpResponse(status=204)


@require_POST
def make_bot(request: HttpRequest, campaign_id: str) -> HttpResponse:
    check_full_session(request)
    made = bots.make(seat_in(request, campaign_id).as_gm(), bots.NewBot.model_validate(form_body(request.POST)))
    return render(request, "campaigns/bots.html#token", {"bot": made, "campaign": campaign_id})


@require_POST
def link_bot(request: HttpRequest, campaign_id: str, user_id: str) -> HttpResponse:
    bots.link(seat_in(request, campaign_id), user_id, bots.Linking.model_validate(form_body(request.POST)))
    return HttpResponse(status=204)
