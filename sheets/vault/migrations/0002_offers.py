import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("vault", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Offer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "character",
                    models.CharField(
                        help_text="Its id at the table, where it may since have been deleted.", max_length=24
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("system", models.CharField(max_length=20)),
                ("campaign_name", models.CharField(max_length=80)),
                ("file", models.TextField(help_text="As a character is exported in JSON.")),
                ("until", models.DateTimeField()),
                (
                    "taken",
                    models.BooleanField(default=False, help_text="It is no longer listed, but a retry still finds it."),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("user", "character"), name="one_offer_each")],
            },
        ),
    ]
