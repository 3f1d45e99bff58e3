"""Keeps secrets out of the server's log. Some addresses are secrets, and Django puts the address in its messages."""

import logging
import re

SECRETS = re.compile(r"(/(?:join|invites|invitations|sign-in|first-start|shared|webhooks)/|\bat_)[\w/-]+")
"""This finds the rest of an address after one of these words, and an API token, which starts with `at_`."""


class Redacting(logging.Formatter):
    """Formats a log record with each secret replaced by "[removed]"."""

    def format(self, record: logging.LogRecord) -> str:
        message = super().format(record)
        return SECRETS.sub(r"\1[removed]", message)
