"""Keeps secrets out of the server's log. Some addresses are secrets, and Django puts the address in its messages."""

import logging
import re

SECRETS = re.compile(r"(/(?:join|invites|invitations|sign-in|first-start|shared|webhooks)/|\bat_)[\w/-]+")
"""This finds the rest of an address after one of these words, and an API token, which starts with `at_`."""


def redact(text: str) -> str:
    """Returns the text with each secret replaced by "[removed]"."""
    return SECRETS.sub(r"\1[removed]", text)


class Redacting(logging.Formatter):
    """Formats a log record without its secrets."""

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))
