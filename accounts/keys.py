"""Makes ids and secrets that cannot be guessed, and the digests that are stored in place of secrets."""

import hashlib
import secrets

from rules.dice.source import Dice


def new_id() -> str:
    """Returns a random id of 16 letters and digits, in the same form as the ids that the rules make."""
    return Dice(secrets.SystemRandom()).new_id()


def new_secret() -> str:
    """Returns the secret for a sign-in link or an API token."""
    return secrets.token_urlsafe(32)


def new_secret_key() -> str:
    """Returns a value for Django's SECRET_KEY."""
    return secrets.token_urlsafe(48)


def digest(secret: str) -> str:
    """Returns the SHA-256 hash of a secret. A fast hash is enough, because the secrets are random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class IdConverter:
    """Matches an id or a secret in a URL, for patterns such as `<id:campaign_id>`."""

    regex = "[A-Za-z0-9_-]{1,100}"

    def to_python(self, value: str) -> str:
        return value

    def to_url(self, value: str) -> str:
        return value
