from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField()),
                ("until", models.FloatField(help_text="In seconds since 1970.")),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="bot",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="hosts",
            field=models.BooleanField(
                blank=True, help_text="The owner's word on whether they may start campaigns.", null=True
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="is_active",
            field=models.BooleanField(default=True, help_text="Otherwise the owner has shut them out."),
        ),
    ]
