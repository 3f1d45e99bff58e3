"""The four tabs of the conversation, and which of them an entry of the log is found under."""

from collections.abc import Container, Sequence
from typing import Literal, get_args

from rules.core.events import NIGHT_BEGAN, Event

Channel = Literal["main", "aside", "whisper", "game"]
CHANNELS: tuple[Channel, ...] = get_args(Channel)

SPOKEN = frozenset({"said", "whispered"})
TALK = SPOKEN | {"retracted"}
STORY = TALK | {
    *(NIGHT_BEGAN, "scene_shown", "scene_resumed", "handout_shown", "page_opened", "time_passed"),
    *("rolled", "rolled_choice", "rolled_tally", "rolled_open_ended", "table_rolled"),
    *("check_called", "check_asked", "passed_on_check", "checked"),
    *("encounter_opened", "round_began", "revealed", "attacked", "acted", "encounter_closed"),
    *("opened_door", "door_opened"),
    *("arrived", "halted", "camped", "place_revealed", "leg_revealed", "looted", "used_ability", "used_ability_on"),
}
"""What a reader of the evening's story would miss. Each game adds its own; all the rest is bookkeeping."""


def _most_read(events: Sequence[Event]) -> Sequence[Event]:
    public = [event for event in events if event.readers is None]
    return public or [event for event in events if event.readers] or events


def channel_of(events: Sequence[Event], story: Container[str]) -> Channel:
    """Judged by what the most people can read, so that a secret never moves a line from one tab to another."""
    known = _most_read(events)
    for event in known:
        if event.values.get("channel") == "aside":
            return "aside"
        if event.values.get("channel") == "whisper" or (event.code in TALK and event.readers is not None):
            return "whisper"
    return "main" if any(event.code in story for event in known) else "game"
