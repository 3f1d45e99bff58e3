import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_everything_read(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Browsers kept the marks until now, so everyone starts with nothing unread."""
    database = schema_editor.connection.alias
    ReadMark = apps.get_model("campaigns", "ReadMark")
    members = apps.get_model("campaigns", "Membership").objects.using(database)
    marks = []
    for member_id, revision in members.values_list("id", "campaign__revision"):
        for channel in ("main", "aside", "whisper", "game"):
            marks.append(ReadMark(member_id=member_id, channel=channel, revision=revision))
    ReadMark.objects.using(database).bulk_create(marks, batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0016_groups")]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="quotes",
            field=models.PositiveIntegerField(help_text="The revision of the line that it answers.", null=True),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(condition=models.Q(quotes__isnull=False), fields=["campaign"], name="quoting"),
        ),
        migrations.CreateModel(
            name="ReadMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("channel", models.CharField(max_length=24)),
                ("revision", models.PositiveIntegerField()),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.membership",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="readmark",
            constraint=models.UniqueConstraint(fields=("member", "channel"), name="one_mark_a_channel"),
        ),
        migrations.RunPython(mark_everything_read, migrations.RunPython.noop),
    ]
