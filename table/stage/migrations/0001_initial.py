from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0005_conversation"),
    ]

    operations = [
        migrations.CreateModel(
            name="Scene",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
    ]
