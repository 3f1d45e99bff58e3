from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_kinds"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="channel",
            field=models.CharField(default="game", help_text="Follows from its events.", max_length=7),
        ),
        migrations.AddField(
            model_name="entry",
            name="omitted",
            field=models.BooleanField(default=False, help_text="The GM has struck it from the replay."),
        ),
        migrations.AddField(
            model_name="page",
            name="readers",
            field=models.TextField(
                blank=True, default="", help_text="The ids of the players to whom a GM's page is open."
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="talk",
            field=models.BooleanField(default=False, help_text="The main channel's public talk is posted too."),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["campaign", "channel", "revision"], name="channels"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("in_force", True)), fields=["campaign", "revision"], name="in_force"
            ),
        ),
    ]
