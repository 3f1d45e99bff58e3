"""These are the members page with its forms, and the page that an invitation link opens."""

from hashlib import sha256
from typing import TypedDict

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts import arrivals
from accounts.addresses import public_url, shareable, tunnel
from accounts.forms import NameForm
from accounts.limits import NEW_ACCOUNTS, address_of
from accounts.models import User
from accounts.reach import Reach, reach_of_links
from accounts.sessions import check_full_session, sign_in_new_guest, signed_in
from campaigns.membership import bots, former_members, invitation_links, members, ways_back
from campaigns.models import Invitation
from campaigns.regions import frame_regions
from core.live.pages import live_page, render_live
from core.live.parts import Part, Regions
from core.live.renderer import Renderer
from core.models import Role
from core.seats import Seat, seat_in, seats
from core.web.bodies import form_body, retry_of
from rules.errors import MissingError


class MemberRow(TypedDict):
    """This is one member as the list shows them."""

    id: str
    name: str
    needs_link: bool
    """The member has no password, so the GM is offered a button that makes them a sign-in link."""
    role: str
    bot: bool
    me: bool
    plays: list[str]
    """These are the names of their characters."""


def _members(renderer: Renderer) -> Part:
    snapshot = renderer.snapshot
    viewer = renderer.viewer
    party = [character for character in snapshot.collection("party") if viewer.knows(character)]
    rows = []
    for member in snapshot.members:
        row = MemberRow(
            id=member.user_id,
            name=snapshot.names[member.user_id],
            needs_link=viewer.gm and member.user.relies_on_link,
            role=member.role,
            bot=member.user.bot,
            me=member.user_id == viewer.id,
            plays=[character.name for character in party if character.owner == member.user_id],
        )
        rows.append(row)
    role_names = {role.value: str(role.label) for role in Role}
    has_guests = any(row["needs_link"] and not row["me"] for row in rows)
    return renderer.render("campaigns/members.html#members", members=rows, roles=role_names, has_guests=has_guests)


def _former_members(renderer: Renderer) -> Part:
    """Returns the GM's list of those who played before an import, and have yet to be matched to a member."""
    snapshot = renderer.snapshot
    waiting = tuple(former_members.waiting(snapshot)) if renderer.viewer.gm else ()
    return renderer.render("campaigns/former_members.html", waiting=waiting, players=tuple(snapshot.players.items()))


def _bot_links(renderer: Renderer) -> Part:
    snapshot = renderer.snapshot
    bot_views = bots.bots_in(snapshot, renderer.viewer)
    return renderer.render("campaigns/bots.html#links", bots=bot_views, names=tuple(snapshot.names.items()))


@live_page
def members_page(renderer: Renderer, subject: str) -> Regions:
    """Returns the regions of the members page. The invitations are not live, since their links need the request."""
    return {
        **frame_regions(renderer),
        "members": _members(renderer),
        "former": _former_members(renderer),
        "bots": _bot_links(renderer),
    }


def _names_left_behind(request: HttpRequest, seat: Seat) -> list[str]:
    """Returns the names of the guests who signed in at an address that the server no longer has."""
    guest_ids = [guest.id for guest in ways_back.guests_of(seat.snapshot, seat.user)]
    left_behind = arrivals.left_behind(request, guest_ids, seat.campaign.id)
    return [seat.snapshot.names[guest_id] for guest_id in guest_ids if guest_id in left_behind]


def _invitations_context(request: HttpRequest, seat: Seat) -> dict[str, object]:
    """Returns what the list of invitations shows, which only the GM gets."""
    if not seat.viewer.gm:
        return {}
    invitations = []
    for invitation in seat.campaign.invitations.all():
        link = shareable(request, reverse("join", args=[invitation.code]))
        invitations.append((invitation, link))

    reach = reach_of_links(request)
    left_behind = []
    # New links are of no use until there is an address that the guests can open.
    if reach not in (Reach.THIS_COMPUTER, Reach.TUNNEL_DOWN):
        left_behind = _names_left_behind(request, seat)
    context: dict[str, object] = {"invitations": invitations, "reach": reach.value, "left_behind": left_behind}
    if tunnel():
        context["tunnel_digest"] = sha256(f"{reach} {public_url()} {left_behind}".encode()).hexdigest()
    return context


def _render_invitations(request: HttpRequest, seat: Seat, replaced: bool = False) -> HttpResponse:
    context = {"campaign": seat.campaign, "replaced": replaced, **_invitations_context(request, seat)}
    return render(request, "campaigns/members.html#invitations", context)


def member_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    context = _invitations_context(request, seat)
    return render_live(request, seat, members_page, "campaigns/members.html", "", tab="members", **context)


@never_cache
def check_reach(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Answers with the list of invitations, unless what the page shows of the tunnel is still true."""
    seat = seat_in(request, campaign_id).require_gm()
    if _invitations_context(request, seat).get("tunnel_digest") == request.GET.get("shown"):
        return HttpResponse(status=204)
    return _render_invitations(request, seat)


@require_POST
def invite(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Makes an invitation for the chosen role, and answers with the list of invitations."""
    seat = seat_in(request, campaign_id)
    choice = members.RoleChoice.model_validate(form_body(request.POST))
    invitation_links.invite(seat, choice.role, retry_of(request))
    return _render_invitations(request, seat)


@require_POST
def revoke_invitation(request: HttpRequest, campaign_id: str, code: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    invitation_links.revoke(seat, code)
    return _render_invitations(request, seat)


def _accept(user: User, invitation: Invitation) -> HttpResponse:
    """Makes the user a member, and opens the campaign. A spectator has come to watch, and goes to the table."""
    invitation_links.accept(user, invitation)
    first_page = "table" if invitation.role == Role.SPECTATOR else "campaign"
    return redirect(first_page, invitation.campaign_id)


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    """Shows an invitation, and accepts it on a POST. Whoever is not signed in gives a name and joins as a guest."""
    try:
        invitation = invitation_links.find_invitation(code, address_of(request))
    except MissingError:
        return render(request, "accounts/spent_link.html", status=404)

    if request.user.is_authenticated and seats(request, campaign=invitation.campaign):
        return redirect("campaign", invitation.campaign_id)
    check_full_session(request)

    form = None
    if request.user.is_authenticated:
        if request.method == "POST":
            return _accept(signed_in(request), invitation)
    else:
        form = NameForm(request.POST or None)
        if request.method == "POST" and form.is_valid():
            NEW_ACCOUNTS.count(address_of(request))
            guest = sign_in_new_guest(request, form.cleaned_data["name"])
            return _accept(guest, invitation)
    return render(request, "campaigns/join.html", {"invitation": invitation, "form": form})


@require_POST
def change_member(request: HttpRequest, campaign_id: str, user_id: str) -> HttpResponse:
    """Gives a member the role in the form. An empty form removes them, which is also how someone leaves."""
    seat = seat_in(request, campaign_id)
    body = form_body(request.POST)
    role = None
    if body:
        role = members.RoleChoice.model_validate(body).role

    # Invitations that the member could know may be replaced, and the GM is then shown the new ones.
    new_invitations = members.change_member(seat, user_id, role)
    if new_invitations:
        return _render_invitations(request, seat, replaced=True)
    if user_id == seat.user.id and role is None:
        return HttpResponseClientRedirect(reverse("home"))
    return HttpResponse(status=204)


@require_POST
def sign_in_link(request: HttpRequest, campaign_id: str, user_id: str) -> HttpResponse:
    """Shows the GM a link with which a guest who has no password can sign in again."""
    seat = seat_in(request, campaign_id)
    # A session from such a link ends when the link's maker stops being a GM, so it must make nothing that outlasts it.
    check_full_session(request)
    way_back = ways_back.for_one_guest(seat, user_id)
    context = {"address": shareable(request, way_back.path), "player": way_back.name}
    return render(request, "campaigns/way_back.html", context)


@require_POST
def sign_in_links(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the GM such a link for every guest, as is needed when the server's address has changed."""
    seat = seat_in(request, campaign_id)
    check_full_session(request)
    rows = [(way_back, shareable(request, way_back.path)) for way_back in ways_back.for_every_guest(seat)]
    return render(request, "campaigns/ways_back.html", {"ways_back": rows, "site": shareable(request, "/")})


@require_POST
def match_former_member(request: HttpRequest, campaign_id: str, former_id: str) -> HttpResponse:
    """Gives the chosen member what a former member had before the import, or forgets the former member."""
    seat = seat_in(request, campaign_id).require_gm()
    if "_forget" in request.POST:
        former_members.forget(seat, former_id)
    else:
        match = former_members.Match.model_validate(form_body(request.POST))
        former_members.match(seat, former_id, match.user)
    return HttpResponse(status=204)


@require_POST
def make_bot(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Adds a bot to the campaign, and shows its token."""
    check_full_session(request)
    seat = seat_in(request, campaign_id).require_gm()
    new_bot = bots.NewBot.model_validate(form_body(request.POST))
    bot = bots.make(seat, new_bot)
    return render(request, "campaigns/bots.html#token", {"bot": bot, "campaign": campaign_id})


@require_POST
def link_bot(request: HttpRequest, campaign_id: str, user_id: str) -> HttpResponse:
    """Sets the handle by which a bot may act for the sender. `user_id` is the bot's."""
    seat = seat_in(request, campaign_id)
    linking = bots.Linking.model_validate(form_body(request.POST))
    bots.link(seat, user_id, linking)
    return HttpResponse(status=204)
