"""Makes and checks the links that sign someone in.

A one-time link lasts a day. It serves the server's first start, a lost password, or a GM who lets a guest back in.
A personal link can be used again and again. It is how a guest with no password signs in on another device.
"""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.keys import digest, new_id, new_secret
from accounts.models import ApiToken, OneTimeLink, User

ONE_TIME_LINK_LIFETIME = timedelta(days=1)
SIGNATURE_LENGTH = 32


def _issue_secret(user: User | None, campaign_id: str = "", gm_id: str = "") -> str:
    """Stores a one-time link and returns its secret. It replaces any link for the same user and campaign."""
    secret = new_secret()
    OneTimeLink.objects.filter(user=user, campaign=campaign_id).delete()
    OneTimeLink.objects.create(
        user=user,
        campaign=campaign_id,
        made_by=gm_id,
        digest=digest(secret),
        expires=timezone.now() + ONE_TIME_LINK_LIFETIME,
    )
    return secret


def issue_first_start_link() -> str | None:
    """Returns the path of a new link that makes the owner's account, or None if the server has an owner."""
    if User.objects.filter(owner=True).exists():
        return None
    return reverse("first_start", args=[_issue_secret(None)])


def issue_one_time_link(user: User) -> str:
    """Returns the path of a new one-time link that signs the user in to their whole account."""
    return reverse("one_time_link", args=[_issue_secret(user)])


def issue_campaign_link(guest: User, campaign_id: str, gm: User) -> str:
    """Returns the path of a new one-time link that signs the guest in for this campaign and nothing else."""
    return reverse("one_time_link", args=[_issue_secret(guest, campaign_id, gm.id)])


def find_one_time_link(secret: str) -> OneTimeLink | None:
    """Returns the link with this secret, or None if it is unknown, used or expired."""
    return OneTimeLink.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()


def use_up(link: OneTimeLink) -> bool:
    """Deletes a one-time link. Returns False if another request has used it first."""
    deleted_count, _ = OneTimeLink.objects.filter(pk=link.pk).delete()
    return deleted_count == 1


def _personal_signature(user: User) -> str:
    signature = salted_hmac("personal link", user.id + user.link_salt, algorithm="sha256")
    return signature.hexdigest()[:SIGNATURE_LENGTH]


def personal_link_path(user: User) -> str:
    return reverse("personal_link", args=[user.id, _personal_signature(user)])


def user_of_personal_link(user_id: str, signature: str) -> User | None:
    """Returns the guest whom a personal link signs in, or None. The link stops working once they set a password."""
    user = User.objects.filter(id=user_id).first()
    if user is None or not user.relies_on_link:
        return None
    if not constant_time_compare(signature, _personal_signature(user)):
        return None
    return user


def replace_personal_link(user: User) -> None:
    """Gives a guest a new personal link, and ends all their sessions, one-time links and API tokens."""
    user.link_salt = new_id()
    # Django ties each session to the password. Every unusable password is different, so this ends the sessions.
    user.set_unusable_password()
    user.save(update_fields=["link_salt", "password"])
    # Whoever had the old link could have made these.
    OneTimeLink.objects.filter(user=user).delete()
    ApiToken.objects.filter(user=user).delete()
