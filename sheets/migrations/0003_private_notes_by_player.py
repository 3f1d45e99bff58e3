import json
from typing import Any

from django.db import migrations, models


def record_players(apps: Any, schema_editor: Any) -> None:
    """Gives each character's private notes to its player, or to the one whom an imported character waits for."""
    database = schema_editor.connection.alias
    waited_for = {}
    for former in apps.get_model("campaigns", "FormerMember").objects.using(database):
        for key in former.characters:
            waited_for[key] = former.old_id

    private = apps.get_model("sheets", "Note").objects.using(database).filter(kind="notes")
    rows = private.values_list("id", "character__key", "character__state", "character__campaign__vault_of")
    for note_id, key, stored, vault_owner in list(rows):
        state = json.loads(stored or "{}")
        player = state.get("owner") or waited_for.get(key) or vault_owner
        if not player and not state.get("npc"):
            # They may be those of a player who has left, so they wait for the GM to hand them over.
            player = "?"
        private.filter(id=note_id).update(player=player or "")


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_former_members_by_id"),
        ("sheets", "0002_kinds"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="note",
            name="one_note_of_a_kind",
        ),
        migrations.AddField(
            model_name="note",
            name="player",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Whose private notes these are. Empty if the GM wrote them for whoever plays it.",
                max_length=16,
            ),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.UniqueConstraint(fields=("character", "kind", "player"), name="one_note_each"),
        ),
        migrations.RunPython(record_players, migrations.RunPython.noop),
    ]
