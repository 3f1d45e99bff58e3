"""The account page and its forms."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import addresses, links
from accounts.forms import ChangeCredentialsForm, CredentialsForm, NameForm
from accounts.keys import new_id
from accounts.models import Site, User
from accounts.sessions import signed_in
from accounts.views.entering import MAY_RESET


def _own_copy(request: HttpRequest) -> User:
    """A form writes into its instance even when it is refused, and the page must not show that as saved."""
    return User.objects.get(id=signed_in(request).id)


def _credentials_form(request: HttpRequest, data: Any = None) -> CredentialsForm:
    user = _own_copy(request)
    if user.has_usable_password() and not request.session.get(MAY_RESET):
        return ChangeCredentialsForm(data, instance=user)
    return CredentialsForm(data, instance=user, initial={"username": ""} if user.username.startswith("guest-") else {})


def _page(request: HttpRequest, **forms: object) -> HttpResponse:
    user = signed_in(request)
    context = {
        "name_form": NameForm(instance=user),
        "credentials_form": _credentials_form(request),
        "personal_link": addresses.shareable(request, links.personal(user)) if user.guest else None,
        "site": Site.current() if user.owner else None,
    }
    return render(request, "accounts/account.html", context | forms)


def _saved(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("account")


def account(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
def change_name(request: HttpRequest) -> HttpResponse:
    form = NameForm(request.POST, instance=_own_copy(request))
    if not form.is_valid():
        return _page(request, name_form=form)
    form.save()
    return _saved(request)


@require_POST
def change_credentials(request: HttpRequest) -> HttpResponse:
    form = _credentials_form(request, request.POST)
    if not form.is_valid():
        return _page(request, credentials_form=form)
    request.user = form.save()
    update_session_auth_hash(request, request.user)
    request.session.pop(MAY_RESET, None)
    return _saved(request)


@require_POST
def renew_personal_link(request: HttpRequest) -> HttpResponse:
    User.objects.filter(id=signed_in(request).id).update(link_salt=new_id())
    return _saved(request)


@require_POST
def switch_sign_up(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).owner:
        raise Http404
    Site.objects.update_or_create(pk=1, defaults={"sign_up_open": "open" in request.POST})
    return _saved(request)
