from django.apps import AppConfig


class SheetsConfig(AppConfig):
    name = "sheets"

    def ready(self) -> None:
        from campaigns.membership.signals import member_matched
        from sheets import private_notes

        member_matched.connect(private_notes.follow_member)
