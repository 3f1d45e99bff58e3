"""Lets an event take earlier lines out of the story, when what they told is no longer true."""

from rules.core.base import Frozen, Key, Line
from rules.core.events import Event


class Withdrawal(Frozen):
    """Describes the earlier events that a new event withdraws. The new event has it in its values, as `withdraws`."""

    codes: tuple[Key, ...]
    """Only an event with one of these codes is withdrawn."""
    about: Key
    """The event must also have this id in its values, as `about`."""
    since: Key
    """Only the lines after the latest event with this code are searched."""
    name: Line
    """An event from an older version has no `about`, and is recognised by this name instead."""

    def is_about(self, event: Event) -> bool:
        """Returns whether an event concerns the thing that is withdrawn. The caller checks the event's code."""
        if "about" in event.values:
            return bool(event.values["about"] == self.about)
        return bool(event.values.get("name") == self.name)
