"""Identifies the API's caller by a bearer token, and limits how often each token is used."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts import limits, tokens
from accounts.models import ApiToken, User
from rules.errors import BusyError, ForbiddenError


class BearerToken(BaseAuthentication):
    """Authenticates a request by its `Authorization: Bearer …` header."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        """Returns the token's user and the token, or None if the request has no bearer token.

        Raises AuthenticationFailed if the token is unknown or its user is shut out.
        Raises ForbiddenError if a read-only token tries to write.
        """
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = tokens.find(secret.strip())
        if token is None or not token.user.is_active:
            raise AuthenticationFailed
        if token.read_only and request.method not in SAFE_METHODS:
            raise ForbiddenError("read_only")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class PerTokenRate(BaseThrottle):
    """Applies the request limit to each API token. The counting is left to `accounts.limits`."""

    def allow_request(self, request: Request, view: object) -> bool:
        limit = limits.request_limit()
        if limit is None or not isinstance(request.auth, ApiToken):
            return True
        try:
            limit.count(f"token-{request.auth.id}")
        except BusyError:
            return False
        return True

    def wait(self) -> float | None:
        """Returns the seconds for the `Retry-After` header, which are the limit's whole period."""
        limit = limits.request_limit()
        if limit is None:
            return None
        return limit.seconds
