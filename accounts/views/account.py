"""The account page and its forms."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts import links, signing_out
from accounts.forms import ChangeCredentialsForm, CredentialsForm, NameForm
from accounts.models import Site, User
from accounts.sessions import is_held, signed_in
from accounts.views.entering import MAY_RESET

View = Callable[[HttpRequest], HttpResponse]


def _own_copy(request: HttpRequest) -> User:
    """A form writes into its instance even when it is refused, and the page must not show that as saved."""
    return User.objects.get(id=signed_in(request).id)


def _credentials_form(request: HttpRequest, data: Any = None) -> CredentialsForm:
    user = _own_copy(request)
    if user.has_usable_password() and not request.session.get(MAY_RESET):
        return ChangeCredentialsForm(data, instance=user)
    return CredentialsForm(data, instance=user, initial={"username": ""} if user.username.startswith("guest-") else {})


def _account_form(view: View) -> View:
    """A refused form stays at the address it was posted to, which a change of language then opens."""

    @wraps(view)
    def posted(request: HttpRequest) -> HttpResponse:
        return view(request) if request.method == "POST" else redirect("account")

    return posted


def _page(request: HttpRequest, **forms: object) -> HttpResponse:
    user = signed_in(request)
    context = {
        "name_form": NameForm(instance=user),
        "credentials_form": _credentials_form(request),
        "personal_link": signing_out.personal_link(request),
        "site": Site.current() if user.owner else None,
    }
    return render(request, "accounts/account.html", context | forms)


def _saved(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("account")


def account(request: HttpRequest) -> HttpResponse:
    if is_held(request):
        return render(request, "accounts/held.html")
    return _page(request)


@_account_form
def change_name(request: HttpRequest) -> HttpResponse:
    form = NameForm(request.POST, instance=_own_copy(request))
    if not form.is_valid():
        return _page(request, name_form=form)
    form.save()
    return _saved(request)


@_account_form
def change_credentials(request: HttpRequest) -> HttpResponse:
    form = _credentials_form(request, request.POST)
    if not form.is_valid():
        return _page(request, credentials_form=form)
    request.user = form.save()
    update_session_auth_hash(request, request.user)
    request.session.pop(MAY_RESET, None)
    return _saved(request)


@_account_form
def renew_personal_link(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if user.relies_on_link:
        links.replace_personal(user)
        update_session_auth_hash(request, user)
        messages.success(request, _("The link is replaced, and every other device is signed out."))
    return redirect("account")


def sign_out(request: HttpRequest) -> HttpResponse:
    """The account page sends a guest with no password here first, to be warned."""
    if request.method != "POST":
        return render(request, "accounts/sign_out.html", {"at_risk": signing_out.guest_at_risk(request)})
    logout(request)
    return redirect("sign_in")


@_account_form
def switch_sign_up(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).owner:
        raise Http404
    Site.objects.update_or_create(pk=1, defaults={"sign_up_open": "open" in request.POST})
    messages.success(request, _("Saved."))
    return redirect("server")
