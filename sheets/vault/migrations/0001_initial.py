import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import accounts.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0008_vaults_bins_and_bots"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=accounts.keys.new_id, editable=False, max_length=16, primary_key=True, serialize=False
                    ),
                ),
                ("file", models.TextField(help_text="As a character is exported in JSON.")),
                (
                    "followed_by",
                    models.CharField(blank=True, help_text="The campaign that the next one came from.", max_length=80),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.record",
                        to_field="key",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Origin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.record",
                        to_field="key",
                    ),
                ),
                (
                    "kept_as",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.record",
                        to_field="key",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("character", "user"), name="one_origin_each")],
            },
        ),
    ]
