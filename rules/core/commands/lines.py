"""The commands that amend, retract or strike a line that is already in the log.

They change no game state, so they have no `run`. The storage code loads the line, passes it to `rewrite`, and saves
what comes back.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import Message, Typed
from rules.core.channels import SPOKEN, TALK
from rules.core.commands.base import Command
from rules.core.commands.talk import speech_values
from rules.core.events import GM_ONLY, Event
from rules.errors import ForbiddenError, RuleError


@dataclass(frozen=True)
class LoggedLine:
    """The parts of a log entry that these commands read and change."""

    events: tuple[Event, ...]
    author: str | None
    """The id of the user who sent it."""
    omitted: bool = False
    """Whether the replay leaves it out."""

    def _talk_event(self) -> Event:
        """Returns the line's only event. Raises `RuleError` if the line is anything but talk, such as a roll."""
        if len(self.events) != 1 or self.events[0].code not in TALK:
            raise RuleError("not_talk")
        return self.events[0]

    def spoken_event(self) -> Event:
        """Returns the event with the line's words. Raises `RuleError` if the line is not talk, or is retracted."""
        event = self._talk_event()
        if event.code not in SPOKEN:
            raise RuleError("line_retracted")
        return event

    def retracted_event(self) -> Event:
        """Returns the event that stands in for a retracted line. Raises `RuleError` if the line is not retracted."""
        event = self._talk_event()
        if event.code != "retracted":
            raise RuleError("line_stands")
        return event


class LineCommand(Command):
    """The base of the commands that change one line of the log. The line is named by its `revision`."""

    revision: Annotated[int, Field(ge=0, lt=2**31), Typed]

    def rewrite(self, line: LoggedLine, by: Viewer) -> tuple[LoggedLine, str]:
        """Returns the changed line, and the code of the event that reports the change. `by` is the sender."""
        raise NotImplementedError


class Amend(LineCommand):
    """Replaces the words of the sender's own line of talk. The old words are not kept."""

    type: Literal["amend"] = "amend"
    text: Message

    def rewrite(self, line: LoggedLine, by: Viewer) -> tuple[LoggedLine, str]:
        if line.author != by.id:
            raise ForbiddenError("not_your_line")
        event = line.spoken_event()
        if event.values.get("manner") == "narration":
            # Narration has no speaker, so `/me` does not turn it into an emote.
            new_values = {"text": self.text}
        else:
            new_values = speech_values(self.text)
        amended = event.but(values=event.values | new_values | {"amended": True})
        return replace(line, events=(amended,)), "line_amended"


class Retract(LineCommand):
    """Takes back a line of talk. A player can take back their own lines, and the GM anyone's.

    The words are kept where only the GM can read them, so that the line can be put back.
    """

    type: Literal["retract"] = "retract"
    retracted: bool = Field(
        True, description="False puts the line back. Only the GM can put back a line that the GM retracted."
    )

    def rewrite(self, line: LoggedLine, by: Viewer) -> tuple[LoggedLine, str]:
        if not by.gm and line.author != by.id:
            raise ForbiddenError("not_your_line")
        if self.retracted:
            return _retract(line, by), "line_retracted"
        return _put_back(line, by), "line_put_back"


def _retract(line: LoggedLine, by: Viewer) -> LoggedLine:
    """Returns the line with a placeholder instead of its event. The placeholder keeps that event in its details."""
    event = line.spoken_event()
    values = {}
    if "channel" in event.values:
        # The placeholder stays in the same tab.
        values["channel"] = event.values["channel"]
    values["speaker"] = None
    values["by_gm"] = line.author != by.id

    # The readers are kept on the placeholder and not in the copy, because an undo may change them in the meantime.
    original = event.model_dump(mode="json", exclude={"readers", "taken_back", "apart"}, exclude_defaults=True)
    placeholder = Event(
        code="retracted",
        values=values,
        readers=event.readers,
        details=original,
        detail_readers=GM_ONLY,
        taken_back=event.taken_back,
        apart=event.apart,
    )
    return replace(line, events=(placeholder,))


def _put_back(line: LoggedLine, by: Viewer) -> LoggedLine:
    """Returns a retracted line with its original event, which is rebuilt from the placeholder's details."""
    placeholder = line.retracted_event()
    if placeholder.values["by_gm"] and not by.gm:
        raise ForbiddenError("gm_only")
    original = Event(readers=placeholder.readers, taken_back=placeholder.taken_back, **placeholder.details)
    return replace(line, events=(original.but(apart=placeholder.apart),))


class Strike(LineCommand):
    """Leaves a line of any kind out of the replay. The line stays in the log."""

    gm_only = True
    type: Literal["strike"] = "strike"
    struck: bool = Field(True, description="False puts the line back into the replay.")

    def rewrite(self, line: LoggedLine, by: Viewer) -> tuple[LoggedLine, str]:
        code = "line_struck" if self.struck else "line_unstruck"
        return replace(line, omitted=self.struck), code


COMMANDS = (Amend, Retract, Strike)
