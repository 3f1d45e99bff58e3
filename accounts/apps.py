from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.urls import register_converter

from accounts.keys import IdConverter


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        register_converter(IdConverter, "id")

        from accounts import sessions

        user_logged_in.connect(sessions.release_hold)
