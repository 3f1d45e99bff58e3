"""Issues and finds API tokens. Only a token's digest is stored, so its secret is shown once, when it is made."""

from django.db import connection

from accounts.keys import digest, new_id, new_secret
from accounts.models import ApiToken, User
from accounts.rows import columns_of, instance_from

TOKEN_ID_LENGTH = 16


def issue(user: User, label: str, read_only: bool = False, campaign: str = "", request: str = "") -> str:
    """Makes a token and returns its secret. Given a `campaign` id, the token reaches only that campaign.

    `request` is a digest that identifies the HTTP request. If the same request is sent again, the first secret
    never arrived, so the new token replaces the first.
    """
    secret = f"at_{new_secret()}"
    token_id = request[:TOKEN_ID_LENGTH] or new_id()
    fields = {"label": label, "digest": digest(secret), "read_only": read_only, "campaign": campaign}
    ApiToken.objects.update_or_create(id=token_id, user=user, defaults=fields)
    return secret


def find(secret: str) -> ApiToken | None:
    """Returns the token with this secret, with its user loaded, or None if there is none."""
    # Every API request begins here, and the ORM would take longer to build the query than the database to run it.
    sql = f"""SELECT {columns_of(ApiToken, "t")}, {columns_of(User, "u")} FROM accounts_apitoken t
        JOIN accounts_user u ON u.id = t.user_id WHERE t.digest = %s"""
    with connection.cursor() as cursor:
        cursor.execute(sql, [digest(secret)])
        row = cursor.fetchone()
    if row is None:
        return None
    token_columns = len(ApiToken._meta.concrete_fields)
    token = instance_from(ApiToken, row[:token_columns])
    token.user = instance_from(User, row[token_columns:])
    return token
