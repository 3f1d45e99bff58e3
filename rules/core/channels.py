"""The four tabs of the conversation, and how an entry of the log is sorted into one of them."""

from collections.abc import Container, Sequence
from typing import Literal, get_args

from rules.core.events import NIGHT_BEGAN, Event

Channel = Literal["main", "aside", "whisper", "game"]
"""`main` has the story, `aside` the talk outside it, `whisper` the private talk, and `game` the bookkeeping."""
CHANNELS: tuple[Channel, ...] = get_args(Channel)

SPOKEN = frozenset({"said", "whispered"})
"""The codes of the events that are chat lines."""
TALK = SPOKEN | {"retracted"}
"""The codes of chat lines, including those that have been taken back."""

STORY = TALK | {
    # Scenes and time
    NIGHT_BEGAN,
    "scene_shown",
    "scene_resumed",
    "handout_shown",
    "page_opened",
    "time_passed",
    # Rolls and checks
    "rolled",
    "rolled_choice",
    "rolled_tally",
    "rolled_open_ended",
    "table_rolled",
    "check_called",
    "check_asked",
    "passed_on_check",
    "checked",
    # Fights and the board
    "map_shown",
    "encounter_opened",
    "round_began",
    "revealed",
    "attacked",
    "acted",
    "encounter_closed",
    "looted",
    "opened_door",
    "door_opened",
    "stopped_by_foe",
    "trap_sprung",
    "went_on",
    # Splitting the party
    "party_split",
    "group_formed",
    "joined_group",
    "left_group",
    "group_rejoined",
    "party_rejoined",
    "group_shared",
    # Travel
    "arrived",
    "halted",
    "camped",
    "place_revealed",
    "leg_revealed",
    # Abilities
    "used_ability",
    "used_ability_on",
}
"""The codes of the events that tell the evening's story. Each game adds its own. Every other event is bookkeeping."""


def _is_preparation(event: Event) -> bool:
    """Returns whether the GM is only setting something up, though a replay may name it where the fight begins."""
    if event.code == "encounter_opened":
        return True
    is_for_the_gm_alone = not event.is_open and not event.readers
    return event.code == "revealed" and is_for_the_gm_alone


def _most_widely_read(events: Sequence[Event]) -> Sequence[Event]:
    """Returns the public events. Without any, it returns those that some player can read, or else all of them."""
    public = [event for event in events if event.readers is None]
    if public:
        return public
    open_to_a_group = [event for event in events if event.apart]
    if open_to_a_group:
        return open_to_a_group
    read_by_a_player = [event for event in events if event.readers]
    if read_by_a_player:
        return read_by_a_player
    return events


def channel_of(events: Sequence[Event], story: Container[str]) -> Channel:
    """Returns the tab for a log entry with these events. `story` has the codes that belong in the main tab.

    Only the most widely read events count. Otherwise a secret event could move the entry to another tab, and a player
    would notice that.
    """
    deciding_events = _most_widely_read(events)
    for event in deciding_events:
        chosen_channel = event.values.get("channel")
        if chosen_channel == "aside":
            return "aside"
        is_private_talk = event.code in TALK and not event.is_open
        if chosen_channel == "whisper" or is_private_talk:
            return "whisper"
    for event in deciding_events:
        if event.code in story and not _is_preparation(event):
            return "main"
    return "game"
