"""Some addresses are secrets, and Django puts the address in its messages."""

import logging
import re

SECRETS = re.compile(r"(/(?:join|invites|invitations|sign-in|first-start|shared|webhooks)/|\bat_)[\w/-]+")


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub(r"\1[removed]", super().format(record))
