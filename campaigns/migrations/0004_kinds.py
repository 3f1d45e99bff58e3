from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_withdraw_hidden_text"),
    ]

    operations = [
        migrations.CreateModel(
            name="Clock",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
        migrations.CreateModel(
            name="Stash",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
        # The column keeps its name.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField(model_name="entry", old_name="live", new_name="in_force"),
                migrations.AlterField(
                    model_name="entry",
                    name="in_force",
                    field=models.BooleanField(
                        db_column="live", default=False, help_text="It changed states, and is not undone."
                    ),
                ),
            ]
        ),
    ]
