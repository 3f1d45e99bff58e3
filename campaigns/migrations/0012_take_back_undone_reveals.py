from typing import Any

from django.db import migrations

from core.storage import undone_reveals


def take_back_reveals(apps: Any, schema_editor: Any) -> None:
    """Takes the names of scenes, places and foes whose showing was undone out of the players' log."""
    entries = apps.get_model("campaigns", "Entry").objects.using(schema_editor.connection.alias)
    for campaign_id in list(entries.filter(kind="undo").values_list("campaign", flat=True).distinct()):
        undone_reveals.take_back_old_reveals(entries.filter(campaign=campaign_id))


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0011_discord_messages")]
    operations = [migrations.RunPython(take_back_reveals, migrations.RunPython.noop)]
