"""Configures the app for adventures."""

from django.apps import AppConfig


class AdventuresConfig(AppConfig):
    """Connects the app's signal handlers when Django starts."""

    name = "table.adventures"

    def ready(self) -> None:
        # These modules import models, so they cannot be imported until the apps are loaded.
        from campaigns.membership.new_campaigns import demo_wanted
        from table.adventures import demos

        demo_wanted.connect(demos.set_up_demo)
