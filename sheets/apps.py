"""Configures the app for characters."""

from django.apps import AppConfig


class SheetsConfig(AppConfig):
    """Connects the app's signal handlers when Django starts."""

    name = "sheets"

    def ready(self) -> None:
        # These modules import models, so they cannot be imported until the apps are loaded.
        from campaigns.membership.signals import member_matched
        from sheets import private_notes

        member_matched.connect(private_notes.restore_to_member)
