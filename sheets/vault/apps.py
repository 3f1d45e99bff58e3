"""Sets up the vault app when Django starts."""

from django.apps import AppConfig


class VaultConfig(AppConfig):
    """Arranges for a member who loses their characters to be offered copies of them."""

    name = "sheets.vault"

    def ready(self) -> None:
        # Models can be imported only once the apps are loaded.
        from campaigns.membership.signals import losing_characters
        from sheets.vault import offers

        losing_characters.connect(offers.make_offers)
