from typing import Any

from django.db import migrations

from campaigns.journal import old_results


def withdraw_results(apps: Any, schema_editor: Any) -> None:
    """Takes the results of rollable tables that have become secret out of the players' log."""
    database = schema_editor.connection.alias
    for campaign in list(apps.get_model("campaigns", "Campaign").objects.using(database).only("id")):
        entries = apps.get_model("campaigns", "Entry").objects.using(database).filter(campaign=campaign)
        old_results.withdraw(entries, campaign.pages.all())


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0014_longer_collection_names")]
    operations = [migrations.RunPython(withdraw_results, migrations.RunPython.noop)]
