"""Ids that cannot be guessed, and secrets that are stored only as digests."""

import hashlib
import secrets

from rules.dice.source import Dice


def new_id() -> str:
    return Dice(secrets.SystemRandom()).new_id()


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def new_secret_key() -> str:
    return secrets.token_urlsafe(48)


def digest(secret: str) -> str:
    """A plain hash is enough: these secrets are random, so there is nothing to guess from."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class IdConverter:
    regex = "[A-Za-z0-9_-]{1,100}"

    def to_python(self, value: str) -> str:
        return value

    def to_url(self, value: str) -> str:
        return value
