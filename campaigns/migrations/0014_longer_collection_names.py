from django.db import migrations, models


class Migration(migrations.Migration):
    """Makes room for the name of a collection that holds a map's id."""

    dependencies = [
        ("campaigns", "0013_collections"),
    ]

    operations = [
        migrations.AlterField(
            model_name="record",
            name="collection",
            field=models.CharField(
                db_column="shelf",
                help_text="Follows from the state, so that lists need not read it all.",
                max_length=24,
            ),
        ),
    ]
