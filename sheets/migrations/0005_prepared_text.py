from typing import Any

from django.db import migrations, models


def keep_players_texts_out_of_adventures(apps: Any, schema_editor: Any) -> None:
    """Nothing says who wrote the texts of a character that a player has, so none of them counts as prepared."""
    notes = apps.get_model("sheets", "Note").objects.using(schema_editor.connection.alias)
    notes.filter(character__state__contains='"owner"').update(prepared_text="")


class Migration(migrations.Migration):
    dependencies = [("sheets", "0004_volume")]

    operations = [
        migrations.AddField(
            model_name="note",
            name="prepared_text",
            field=models.TextField(
                help_text="The text from before a player had the character, if it has changed since.", null=True
            ),
        ),
        migrations.RunPython(keep_players_texts_out_of_adventures, migrations.RunPython.noop),
    ]
