from django.apps import AppConfig
from django.db.models.signals import post_delete


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.live import endings

        post_delete.connect(endings.session_ended, "sessions.Session")
        post_delete.connect(endings.token_revoked, "accounts.ApiToken")
