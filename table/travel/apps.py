"""Configures the app for travel."""

from django.apps import AppConfig


class TravelConfig(AppConfig):
    """Gives the app a label that differs from its package's name."""

    name = "table.travel"
    # Databases record their migrations under this label.
    label = "route"
