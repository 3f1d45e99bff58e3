from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0006_sort_the_log"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="record",
            name="campaigns_r_campaig_c919ec_idx",
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["campaign", "shelf", "stamp"], name="campaigns_r_campaig_f5ebb3_idx"),
        ),
    ]
