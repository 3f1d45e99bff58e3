"""This module configures the `campaigns` app."""

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class CampaignsConfig(AppConfig):
    """The app ends a live stream with the session or the token that opened it, and gives new members read marks."""

    name = "campaigns"

    def ready(self) -> None:
        from campaigns.log import read_marks
        from core.live import sign_outs

        post_delete.connect(sign_outs.session_ended, "sessions.Session")
        post_delete.connect(sign_outs.token_revoked, "accounts.ApiToken")
        post_save.connect(sign_outs.user_saved, "accounts.User")
        post_save.connect(read_marks.member_saved, "campaigns.Membership")
