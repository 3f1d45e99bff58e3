"""How the API knows its caller."""

from typing import Any

from django.conf import settings
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from accounts import limits, tokens
from accounts.models import ApiToken, User
from rules.errors import BusyError, ForbiddenError


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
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


class BearerTokenSchema(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    match_subclasses = True
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class PerTokenRate(SimpleRateThrottle):
    def get_rate(self) -> str | None:
        return None if settings.API_RATE == "off" else settings.API_RATE

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        return f"rate-{request.auth.id}" if isinstance(request.auth, ApiToken) else None

    def allow_request(self, request: Request, view: Any) -> bool:
        limit, key = limits.requests(), self.get_cache_key(request, view)
        try:
            if limit and key:
                limit.count(key)
        except BusyError:
            return False
        return True

    def wait(self) -> float | None:
        limit = limits.requests()
        return 60 * limit.minutes if limit else None
