"""Puts each entry that is already in a log under its channel. The codes are those that a log could hold by then."""

from typing import Any

from django.db import migrations

BATCH = 500
SPOKEN = {"said", "whispered"}
STORY = SPOKEN | {
    *("night_began", "handout_shown", "time_passed", "rolled", "rolled_choice", "rolled_tally", "rolled_open_ended"),
    *("check_called", "passed_on_check", "checked", "checked_against", "contested", "won_contest", "triggered"),
    *("encounter_opened", "round_began", "revealed", "attacked", "acted", "encounter_closed"),
    *("damaged", "healed", "at_zero", "wounded", "wounded_in_part", "slain", "resisted", "used_power", "reeled"),
    *("gave_first_aid", "now_ok", "now_reeling", "now_unconscious", "now_dying", "now_stable", "now_dead"),
    *("now_destroyed", "contest_began", "test_began", "redeemed", "contest_won", "showed"),
}


def _channel(events: list[dict[str, Any]]) -> str:
    public = [event for event in events if event.get("readers") is None]
    known = public or [event for event in events if event["readers"]] or events
    codes = {event["code"] for event in known}
    if not public and codes & SPOKEN:
        return "whisper"
    return "main" if codes & STORY else "game"


def sort(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("campaigns", "Entry").objects.using(schema_editor.connection.alias)
    last = 0
    while rows := list(entries.filter(id__gt=last).order_by("id").values_list("id", "events")[:BATCH]):
        by_channel: dict[str, list[int]] = {}
        for key, events in rows:
            by_channel.setdefault(_channel(events), []).append(key)
        for name, keys in by_channel.items():
            entries.filter(id__in=keys).update(channel=name)
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_conversation")]

    operations = [migrations.RunPython(sort, migrations.RunPython.noop)]
