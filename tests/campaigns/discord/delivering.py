"""Runs the courier by hand."""

from campaigns.discord.courier import Courier


def deliver():
    """Posts all that is due, as a process that has just started would."""
    courier = Courier()
    while courier.start_due():
        while courier.busy_webhook_ids:
            courier.record_answers(wait_seconds=None)
