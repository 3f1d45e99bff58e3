from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0004_kinds"),
    ]

    operations = [
        migrations.CreateModel(
            name="Cards",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
        migrations.CreateModel(
            name="Encounter",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
    ]
