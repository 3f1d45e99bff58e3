"""This module configures the `notifications` app."""

from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    """The app keeps a device's notifications on when its session gets a new key."""

    name = "campaigns.notifications"

    def ready(self) -> None:
        from accounts.sessions import session_rekeying
        from campaigns.notifications import devices

        session_rekeying.connect(devices.follow_session)
