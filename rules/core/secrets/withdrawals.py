"""An event can take earlier lines out of the story, when what they told is no longer so."""

from rules.core.base import Frozen, Key, Line
from rules.core.events import Event


class Withdrawal(Frozen):
    """Names the lines that an event withdraws. The event has it among its values, under `withdraws`."""

    codes: tuple[Key, ...]
    about: Key
    """An event is withdrawn if it has one of the codes, and this id under `about` among its values."""
    since: Key
    """Only the lines after the latest event with this code are looked at."""
    name: Line
    """Events that were written before they had an `about` are known by this name."""

    def is_about(self, event: Event) -> bool:
        if "about" in event.values:
            return bool(event.values["about"] == self.about)
        return bool(event.values.get("name") == self.name)
