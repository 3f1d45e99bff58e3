"""API tokens. One is shown once, when it is made."""

from accounts.keys import digest, new_id, new_secret
from accounts.models import ApiToken, User


def issue(user: User, label: str, read_only: bool = False, campaign: str = "", request: str = "") -> str:
    """The same `request` again replaces the token that it made, whose secret never arrived."""
    secret = f"at_{new_secret()}"
    fields = {"label": label, "digest": digest(secret), "read_only": read_only, "campaign": campaign}
    ApiToken.objects.update_or_create(id=request[:16] or new_id(), user=user, defaults=fields)
    return secret


def find(secret: str) -> ApiToken | None:
    """In plain SQL, since every request of the API begins here, and building the join took longer than running it."""
    for token in ApiToken.objects.raw("SELECT * FROM accounts_apitoken WHERE digest = %s", [digest(secret)]):
        token.user = User.objects.raw("SELECT * FROM accounts_user WHERE id = %s", [token.user_id])[0]
        return token
    return None
