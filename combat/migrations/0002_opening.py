from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Opening",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("campaigns.record",),
        ),
    ]
