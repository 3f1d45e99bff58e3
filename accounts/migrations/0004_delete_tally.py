from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_links_to_one_campaign"),
    ]

    operations = [
        migrations.DeleteModel(name="Tally"),
    ]
