import django.db.models.deletion
from django.db import migrations, models

import accounts.keys


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerMember",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=accounts.keys.new_id, editable=False, max_length=16, primary_key=True, serialize=False
                    ),
                ),
                ("old_id", models.CharField(help_text="The id by which the imported log knows them.", max_length=16)),
                ("name", models.CharField(max_length=40)),
                ("characters", models.JSONField(default=list)),
                ("pages", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["name", "old_id"],
            },
        ),
        migrations.AddField(
            model_name="campaign",
            name="house_stamp",
            field=models.PositiveIntegerField(default=0, help_text="The revision that gave it these house rules."),
        ),
        migrations.AddField(
            model_name="campaign",
            name="key",
            field=models.CharField(
                blank=True, help_text="A digest of the request that made it, for a retry.", max_length=64
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="edition",
            field=models.PositiveIntegerField(default=0, help_text="Raised whenever its events are rewritten."),
        ),
        migrations.AddField(
            model_name="entry",
            name="struck",
            field=models.BooleanField(
                default=False, help_text="It was taken back, though it has no states to restore."
            ),
        ),
        migrations.AddField(
            model_name="pageversion",
            name="withdrawn",
            field=models.BooleanField(default=False, help_text="The players' history has started again since."),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True), fields=("key",), name="one_campaign_a_key"
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="former_members", to="campaigns.campaign"
            ),
        ),
    ]
