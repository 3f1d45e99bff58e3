"""Second thoughts about a line in the log. These change no state: they are given the line, and rewrite it."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import Message, Typed
from rules.core.channels import SPOKEN, TALK
from rules.core.commands.base import Command
from rules.core.commands.talk import spoken_in
from rules.core.events import GM_ONLY, Event
from rules.errors import ForbiddenError, RuleError


@dataclass(frozen=True)
class Logged:
    events: tuple[Event, ...]
    author: str | None
    omitted: bool = False

    def only(self, *codes: str) -> Event:
        if len(self.events) != 1 or self.events[0].code not in TALK:
            raise RuleError("not_talk")
        if self.events[0].code not in codes:
            raise RuleError("line_retracted" if self.events[0].code == "retracted" else "line_stands")
        return self.events[0]


class LineCommand(Command):
    revision: Annotated[int, Field(ge=0, lt=2**31), Typed]

    def rewrite(self, line: Logged, by: Viewer) -> tuple[Logged, str]:
        """The line as it is to be, and the code of the event that says so."""
        raise NotImplementedError


class Amend(LineCommand):
    """Replaces the words of one's own line of talk. The old ones are gone."""

    type: Literal["amend"] = "amend"
    text: Message

    def rewrite(self, line: Logged, by: Viewer) -> tuple[Logged, str]:
        if line.author != by.id:
            raise ForbiddenError("not_your_line")
        event = line.only(*SPOKEN)
        words = {"text": self.text} if event.values.get("manner") == "narration" else spoken_in(self.text)
        amended = event.but(values=event.values | words | {"amended": True})
        return replace(line, events=(amended,)), "line_amended"


class Retract(LineCommand):
    """Takes back a line of talk: one's own or, for the GM, anyone's. The words are kept for the GM alone."""

    type: Literal["retract"] = "retract"
    retracted: bool = Field(True, description="False puts the line back. What the GM retracted, only the GM puts back.")

    def rewrite(self, line: Logged, by: Viewer) -> tuple[Logged, str]:
        if not by.gm and line.author != by.id:
            raise ForbiddenError("not_your_line")
        if not self.retracted:
            stub = line.only("retracted")
            if stub.values["by_gm"] and not by.gm:
                raise ForbiddenError("gm_only")
            event = Event(readers=stub.readers, taken_back=stub.taken_back, **stub.details)
            return replace(line, events=(event,)), "line_put_back"
        event = line.only(*SPOKEN)
        kept = {"channel": event.values["channel"]} if "channel" in event.values else {}
        stub = Event(
            code="retracted",
            values=kept | {"speaker": None, "by_gm": line.author != by.id},
            readers=event.readers,
            details=event.model_dump(mode="json", exclude={"readers", "taken_back"}, exclude_defaults=True),
            detail_readers=GM_ONLY,
            taken_back=event.taken_back,
        )
        return replace(line, events=(stub,)), "line_retracted"


class Strike(LineCommand):
    """Leaves any line out of the replay. It stays in the log."""

    gm_only = True
    type: Literal["strike"] = "strike"
    struck: bool = Field(True, description="False puts it back.")

    def rewrite(self, line: Logged, by: Viewer) -> tuple[Logged, str]:
        return replace(line, omitted=self.struck), "line_struck" if self.struck else "line_unstruck"


COMMANDS = (Amend, Retract, Strike)
