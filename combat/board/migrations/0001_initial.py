from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0006_sort_the_log"),
    ]

    operations = [
        migrations.CreateModel(
            name="Board",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
    ]
