"""API tokens. One is shown once, when it is made."""

from accounts.keys import digest, new_secret
from accounts.models import ApiToken, User


def issue(user: User, label: str, read_only: bool = False, campaign: str = "") -> str:
    secret = f"at_{new_secret()}"
    ApiToken.objects.create(user=user, label=label, digest=digest(secret), read_only=read_only, campaign=campaign)
    return secret


def find(secret: str) -> ApiToken | None:
    return ApiToken.objects.select_related("user").filter(digest=digest(secret)).first()
