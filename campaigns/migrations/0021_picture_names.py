"""Gives a picture the name of its file, by which a pasted note finds it."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0020_index_the_journal"),
    ]

    operations = [
        migrations.AddField(
            model_name="image",
            name="name",
            field=models.CharField(
                blank=True, default="", help_text="The path of the GM's file. A secret.", max_length=500
            ),
        ),
    ]
