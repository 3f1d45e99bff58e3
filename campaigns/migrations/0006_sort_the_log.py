"""Puts each entry that is already in a log under its channel."""

from typing import Any

from django.db import migrations

from rules.channels import channel_of
from rules.events import Event
from rules.registry import GAMES

BATCH = 500


def sort(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("campaigns", "Entry").objects.using(schema_editor.connection.alias)
    last = 0
    while rows := list(
        entries.filter(id__gt=last).order_by("id").values_list("id", "campaign__system", "events")[:BATCH]
    ):
        by_channel: dict[str, list[int]] = {}
        for key, system, events in rows:
            channel = channel_of([Event.model_construct(**event) for event in events], GAMES[system].story)
            by_channel.setdefault(channel, []).append(key)
        for name, keys in by_channel.items():
            entries.filter(id__in=keys).update(channel=name)
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_conversation")]

    operations = [migrations.RunPython(sort, migrations.RunPython.noop)]
