"""These views show the account page and handle its forms."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth import logout
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts import links, signing_out
from accounts.forms import ChangeCredentialsForm, CredentialsForm, NameForm
from accounts.models import Site, User
from accounts.sessions import GUEST_PREFIX, is_campaign_only, keep_signed_in, signed_in
from accounts.views.entering import MAY_RESET_PASSWORD

View = Callable[[HttpRequest], HttpResponse]


def _copy_of_user(request: HttpRequest) -> User:
    """Returns a separate copy of the signed-in user, for a form to work on.

    A form writes into its instance even when it is invalid, and the page must not show those values as saved.
    """
    return User.objects.get(id=signed_in(request).id)


def _credentials_form(request: HttpRequest, data: QueryDict | None = None) -> CredentialsForm:
    """Returns the form for a new user name and password. It asks for the current password where that is needed."""
    user = _copy_of_user(request)
    if user.has_usable_password() and not request.session.get(MAY_RESET_PASSWORD):
        return ChangeCredentialsForm(data, instance=user)
    if user.username.startswith(GUEST_PREFIX):
        # A guest's user name was generated, so they are asked to choose one.
        return CredentialsForm(data, instance=user, initial={"username": ""})
    return CredentialsForm(data, instance=user)


def _post_or_account_page(view: View) -> View:
    """Decorates a view so that any request but a POST is redirected to the account page.

    An invalid form is shown at the URL that it was posted to. Changing the language then opens that URL with a GET.
    """

    @wraps(view)
    def wrapper(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return redirect("account")
        return view(request)

    return wrapper


def _render_account_page(request: HttpRequest, **invalid_forms: BaseForm) -> HttpResponse:
    """Renders the account page. Each of the `invalid_forms` takes the place of the blank form of the same name."""
    user = signed_in(request)
    context = {
        "name_form": NameForm(instance=user),
        "credentials_form": _credentials_form(request),
        "personal_link": signing_out.personal_link_url(request),
        "site": Site.current() if user.owner else None,
        **invalid_forms,
    }
    return render(request, "accounts/account.html", context)


def account(request: HttpRequest) -> HttpResponse:
    """Shows the account page. A campaign-only session is told why it cannot see that page."""
    if is_campaign_only(request):
        return render(request, "accounts/held.html")
    return _render_account_page(request)


@_post_or_account_page
def change_name(request: HttpRequest) -> HttpResponse:
    form = NameForm(request.POST, instance=_copy_of_user(request))
    if not form.is_valid():
        return _render_account_page(request, name_form=form)
    form.save()
    messages.success(request, _("Saved."))
    return redirect("account")


@_post_or_account_page
def change_credentials(request: HttpRequest) -> HttpResponse:
    form = _credentials_form(request, request.POST)
    if not form.is_valid():
        return _render_account_page(request, credentials_form=form)
    request.user = form.save()
    keep_signed_in(request, request.user)
    request.session.pop(MAY_RESET_PASSWORD, None)
    messages.success(request, _("Saved."))
    return redirect("account")


@_post_or_account_page
def renew_personal_link(request: HttpRequest) -> HttpResponse:
    """Gives a guest a new personal link, and signs out every device but this one."""
    user = signed_in(request)
    if user.relies_on_link:
        links.replace_personal_link(user)
        keep_signed_in(request, user)
        messages.success(request, _("The link is replaced, and every other device is signed out."))
    return redirect("account")


def sign_out(request: HttpRequest) -> HttpResponse:
    """Signs the user out on a POST. A GET shows the warning that a guest with no password is sent to first."""
    if request.method != "POST":
        return render(request, "accounts/sign_out.html", {"at_risk": signing_out.guest_at_risk(request)})
    logout(request)
    return redirect("sign_in")


@_post_or_account_page
def switch_sign_up(request: HttpRequest) -> HttpResponse:
    """Lets the server's owner choose whether anyone may make an account."""
    if not signed_in(request).owner:
        raise Http404
    Site.objects.update_or_create(pk=1, defaults={"sign_up_open": "open" in request.POST})
    messages.success(request, _("Saved."))
    return redirect("server")
