"""Links that sign someone in: for the first start, for a lost password, and for a guest's other devices."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.keys import digest, new_id, new_secret
from accounts.models import ApiToken, OneTimeLink, User

LIFETIME = timedelta(days=1)


def _new_link(user: User | None, campaign: str = "", made_by: str = "") -> str:
    secret = new_secret()
    OneTimeLink.objects.filter(user=user, campaign=campaign).delete()
    OneTimeLink.objects.create(
        user=user, campaign=campaign, made_by=made_by, digest=digest(secret), expires=timezone.now() + LIFETIME
    )
    return secret


def first_start() -> str | None:
    """The path that makes the owner's account, for as long as there is none."""
    return None if User.objects.filter(owner=True).exists() else reverse("first_start", args=[_new_link(None)])


def one_time(user: User) -> str:
    return reverse("one_time_link", args=[_new_link(user)])


def to_one_campaign(guest: User, campaign_id: str, gm: User) -> str:
    """Returns the path of a one-time link that signs the guest in for this campaign and nothing else."""
    return reverse("one_time_link", args=[_new_link(guest, campaign_id, gm.id)])


def find(secret: str) -> OneTimeLink | None:
    return OneTimeLink.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()


def use_up(link: OneTimeLink) -> bool:
    """False if someone else got there first."""
    return OneTimeLink.objects.filter(pk=link.pk).delete()[0] == 1


def _signature(user: User) -> str:
    return salted_hmac("personal link", user.id + user.link_salt, algorithm="sha256").hexdigest()[:32]


def personal(user: User) -> str:
    return reverse("personal_link", args=[user.id, _signature(user)])


def personal_user(user_id: str, signature: str) -> User | None:
    user = User.objects.filter(id=user_id).first()
    if user and user.relies_on_link and constant_time_compare(signature, _signature(user)):
        return user
    return None


def replace_personal(user: User) -> None:
    """Sessions are bound to the password, and each unusable one is different, so this also ends them all."""
    user.link_salt = new_id()
    user.set_unusable_password()
    user.save(update_fields=["link_salt", "password"])
    # Whoever had the old link could have made these.
    OneTimeLink.objects.filter(user=user).delete()
    ApiToken.objects.filter(user=user).delete()
