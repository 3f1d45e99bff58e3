from typing import Any

from django.db import migrations, models


def record_accounts(apps: Any, schema_editor: Any) -> None:
    """Earlier imports knew a former member by the id of their old account."""
    former = apps.get_model("campaigns", "FormerMember").objects.using(schema_editor.connection.alias)
    former.update(account=models.F("old_id"))


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0008_vaults_bins_and_bots"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="former_author",
            field=models.CharField(
                blank=True, default="", help_text="After an import, the `old_id` of whoever wrote it.", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="account",
            field=models.CharField(
                blank=True, help_text="Their id on the server that the file came from.", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="draft",
            field=models.TextField(blank=True, help_text="The character that they were in the middle of making."),
        ),
        migrations.AddField(
            model_name="formermember",
            name="draft_format",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="formermember",
            name="has_namesake",
            field=models.BooleanField(default=True, help_text="Their name alone does not say who they were."),
        ),
        migrations.RunPython(record_accounts, migrations.RunPython.noop),
    ]
