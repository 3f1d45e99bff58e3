from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0001_initial"),
        ("campaigns", "0014_longer_collection_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Trail",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
    ]
