from django.apps import AppConfig


class VaultConfig(AppConfig):
    name = "vault"

    def ready(self) -> None:
        from campaigns.membership.signals import losing_characters
        from vault import offers

        losing_characters.connect(offers.make_offers)
