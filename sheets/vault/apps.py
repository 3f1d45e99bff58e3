from django.apps import AppConfig


class VaultConfig(AppConfig):
    name = "sheets.vault"

    def ready(self) -> None:
        from campaigns.membership.signals import losing_characters
        from sheets.vault import offers

        losing_characters.connect(offers.make_offers)
