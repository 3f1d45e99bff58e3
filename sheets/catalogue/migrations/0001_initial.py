from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0007_shelves_by_stamp"),
    ]

    operations = [
        migrations.CreateModel(
            name="Ware",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
    ]
