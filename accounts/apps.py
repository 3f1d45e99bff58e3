"""Sets up the accounts app when Django starts."""

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.urls import register_converter

from accounts.keys import IdConverter


class AccountsConfig(AppConfig):
    """Registers `<id:…>` for URL patterns, and connects the receiver that runs at every sign-in."""

    name = "accounts"

    def ready(self) -> None:
        register_converter(IdConverter, "id")

        # This module imports models, so it can be imported only once the apps are loaded.
        from accounts import sessions

        user_logged_in.connect(sessions.lift_campaign_limit)
