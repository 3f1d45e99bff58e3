import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0018_sounds"),
    ]

    operations = [
        migrations.AddField(
            model_name="page",
            name="folder",
            field=models.TextField(
                blank=True, default="", help_text="A path with slashes, which only the GM is shown."
            ),
        ),
        migrations.CreateModel(
            name="PageLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(
                        help_text="A name and every link that may lead to it have the same key.", max_length=80
                    ),
                ),
                ("title", models.TextField(help_text="Folded.")),
                ("public", models.BooleanField(help_text="A player who reads the page may know it.")),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="campaigns.page"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["campaign", "key"], name="pagelink_by_key")],
            },
        ),
        migrations.CreateModel(
            name="PageName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(
                        help_text="A name and every link that may lead to it have the same key.", max_length=80
                    ),
                ),
                ("title", models.TextField(help_text="Folded.")),
                ("public", models.BooleanField(help_text="A player who reads the page may know it.")),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="names", to="campaigns.page"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["campaign", "key"], name="pagename_by_key")],
            },
        ),
    ]
