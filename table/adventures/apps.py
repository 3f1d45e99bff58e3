"""Configures the app for adventures."""

from django.apps import AppConfig


class AdventuresConfig(AppConfig):
    """Connects the app's signal handlers, and declares the histories that a campaign's file carries."""

    name = "table.adventures"

    def ready(self) -> None:
        # These modules import models, so they cannot be imported until the apps are loaded.
        from campaigns.membership.new_campaigns import demo_wanted
        from core.storage.kinds import KINDS, Kind
        from table.adventures import carried_histories, demos, histories, history_export

        demo_wanted.connect(demos.set_up_demo)
        KINDS[carried_histories.KIND] = Kind(
            carried_histories.KIND,
            carried_histories.CarriedHistory,
            collection=lambda history: carried_histories.COLLECTION,
            images=lambda history: history.images,
            for_file=history_export.histories_for_file,
            check_imported=histories.read_histories,
            subject_field="subject",
        )
