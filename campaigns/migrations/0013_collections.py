from django.db import migrations, models


class Migration(migrations.Migration):
    """Gives a field an ordinary name. The table does not change."""

    dependencies = [("campaigns", "0012_take_back_undone_reveals")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("record", "campaigns_r_campaig_f5ebb3_idx"),
                migrations.RenameField("record", "shelf", "collection"),
                migrations.AlterField(
                    "record",
                    "collection",
                    models.CharField(
                        db_column="shelf",
                        help_text="Follows from the state, so that lists need not read it all.",
                        max_length=12,
                    ),
                ),
                migrations.AddIndex(
                    "record",
                    models.Index(fields=["campaign", "collection", "stamp"], name="campaigns_r_campaig_f5ebb3_idx"),
                ),
            ]
        )
    ]
