from django.apps import AppConfig
from django.db.models.signals import post_delete


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from core.live import sign_outs

        post_delete.connect(sign_outs.session_ended, "sessions.Session")
        post_delete.connect(sign_outs.token_revoked, "accounts.ApiToken")
