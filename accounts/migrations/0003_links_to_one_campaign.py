from typing import Any

from django.db import migrations, models


def cancel_guests_links(apps: Any, schema_editor: Any) -> None:
    """Deletes guests' one-time links, because one that a GM made earlier would open the guest's whole account."""
    links = apps.get_model("accounts", "OneTimeLink").objects.using(schema_editor.connection.alias)
    links.filter(user__guest=True).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_standing_and_tallies"),
    ]

    operations = [
        migrations.AddField(
            model_name="apitoken",
            name="made_by",
            field=models.CharField(blank=True, help_text="For a bot's token, the GM who was shown it.", max_length=16),
        ),
        migrations.AddField(
            model_name="onetimelink",
            name="campaign",
            field=models.CharField(blank=True, help_text="For a GM's link, the one campaign it opens.", max_length=16),
        ),
        migrations.AddField(
            model_name="onetimelink",
            name="made_by",
            field=models.CharField(blank=True, help_text="For a GM's link, the id of that GM.", max_length=16),
        ),
        migrations.RunPython(cancel_guests_links, migrations.RunPython.noop),
    ]
