"""These views let someone in: by a password, by a new account, or by a link.

A link signs nobody in until its button is pressed, because chat apps open links to preview them.
"""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from accounts import links
from accounts.forms import CredentialsForm, SignInForm
from accounts.limits import NEW_ACCOUNTS, address_of
from accounts.models import Site, User
from accounts.sessions import sign_in, sign_in_to_one_campaign
from accounts.signing_out import guest_at_risk

MAY_RESET_PASSWORD = "may_reset_password"
"""A session with this key may set a new password without giving the old one."""


def _spent_link_page(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", status=404)


def _shut_out_page(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/shut_out.html", status=403)


def _confirmation_page(request: HttpRequest, person: User, one_campaign: bool = False) -> HttpResponse:
    context = {"person": person, "one_campaign": one_campaign, "at_risk": guest_at_risk(request, person)}
    return render(request, "accounts/confirm_link.html", context)


@login_not_required
def sign_in_page(request: HttpRequest) -> HttpResponseBase:
    context = {
        "sign_up_open": Site.current().sign_up_open,
        "unowned": not User.objects.filter(owner=True).exists(),
        "at_risk": guest_at_risk(request),
    }
    view = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm, extra_context=context)
    return view(request)


@login_not_required
def first_start(request: HttpRequest, secret: str) -> HttpResponse:
    """Makes the owner's account, from the link that a new server prints when it starts."""
    link = links.find_one_time_link(secret)
    # A link that belongs to a user is a sign-in link, which must not make an owner.
    if link is None or link.user:
        return _spent_link_page(request)
    form = CredentialsForm(request.POST or None, instance=User(owner=True))
    if not form.is_valid():
        context = {"form": form, "first": True, "at_risk": guest_at_risk(request)}
        return render(request, "accounts/sign_up.html", context)
    with transaction.atomic():
        if not links.use_up(link):
            return _spent_link_page(request)
        sign_in(request, form.save())
    return redirect("home")


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    """Makes an account for anyone, if the server's owner allows that."""
    if not Site.current().sign_up_open:
        raise Http404
    form = CredentialsForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/sign_up.html", {"form": form, "at_risk": guest_at_risk(request)})
    NEW_ACCOUNTS.count(address_of(request))
    sign_in(request, form.save())
    return redirect("home")


@login_not_required
def one_time_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Signs in the user of a one-time link, once they confirm."""
    link = links.find_one_time_link(secret)
    if link is None or link.user is None:
        return _spent_link_page(request)
    if not link.user.is_active:
        return _shut_out_page(request)
    if request.method != "POST":
        return _confirmation_page(request, link.user, one_campaign=bool(link.campaign))
    if not links.use_up(link):
        return _spent_link_page(request)

    if link.campaign:
        sign_in_to_one_campaign(request, link.user, link)
        return redirect("home")
    sign_in(request, link.user)
    if link.user.relies_on_link:
        return redirect("home")
    # Anyone else needs a link only because they have no password that they know, so they are sent to set one.
    request.session[MAY_RESET_PASSWORD] = True
    return redirect("account")


@login_not_required
def personal_link(request: HttpRequest, user_id: str, signature: str) -> HttpResponse:
    """Signs in the guest whose personal link this is, once they confirm."""
    user = links.user_of_personal_link(user_id, signature)
    if user is None:
        return _spent_link_page(request)
    if not user.is_active:
        return _shut_out_page(request)
    if request.method != "POST":
        return _confirmation_page(request, user)
    sign_in(request, user)
    return redirect("home")
