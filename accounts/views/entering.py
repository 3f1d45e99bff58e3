"""The ways in. A link signs nobody in until its button is pressed, since chat apps open links to preview them."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import links
from accounts.forms import CredentialsForm, SignInForm
from accounts.limits import NEW_ACCOUNTS, address_of
from accounts.models import Site, User
from accounts.sessions import sign_in, sign_in_to_one_campaign
from accounts.signing_out import guest_at_risk

MAY_RESET = "may_reset_password"


@login_not_required
def sign_in_page(request: HttpRequest) -> HttpResponse:
    context = {
        "sign_up_open": Site.current().sign_up_open,
        "unowned": not User.objects.filter(owner=True).exists(),
        "at_risk": guest_at_risk(request),
    }
    view = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm, extra_context=context)
    return view(request)  # type: ignore[return-value]


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", status=404)


def _shut_out(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/shut_out.html", status=403)


def _ask_to_confirm(request: HttpRequest, person: User, one_campaign: bool = False) -> HttpResponse:
    context = {"person": person, "one_campaign": one_campaign, "at_risk": guest_at_risk(request, person)}
    return render(request, "accounts/confirm_link.html", context)


@login_not_required
def first_start(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find(secret)
    if link is None or link.user:
        return _spent(request)
    form = CredentialsForm(request.POST or None, instance=User(owner=True))
    if form.is_valid():
        with transaction.atomic():
            if not links.use_up(link):
                return _spent(request)
            sign_in(request, form.save())
        return redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form, "first": True, "at_risk": guest_at_risk(request)})


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if not Site.current().sign_up_open:
        raise Http404
    form = CredentialsForm(request.POST or None)
    if form.is_valid():
        NEW_ACCOUNTS.count(address_of(request))
        sign_in(request, form.save())
        return redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form, "at_risk": guest_at_risk(request)})


@login_not_required
def one_time_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find(secret)
    if link is None or link.user is None:
        return _spent(request)
    if not link.user.is_active:
        return _shut_out(request)
    if request.method != "POST":
        return _ask_to_confirm(request, link.user, one_campaign=bool(link.campaign))
    if not links.use_up(link):
        return _spent(request)
    if link.campaign:
        sign_in_to_one_campaign(request, link.user, link)
        return redirect("home")
    sign_in(request, link.user)
    if link.user.relies_on_link:
        return redirect("home")
    request.session[MAY_RESET] = True
    return redirect("account")


@login_not_required
def personal_link(request: HttpRequest, user_id: str, signature: str) -> HttpResponse:
    user = links.personal_user(user_id, signature)
    if user is None:
        return _spent(request)
    if not user.is_active:
        return _shut_out(request)
    if request.method != "POST":
        return _ask_to_confirm(request, user)
    sign_in(request, user)
    return redirect("home")
