"""A command's answer. That of a roll also has its dice, and a line that a bot can post as it is."""

from typing import Any

from pydantic import Field
from rest_framework.response import Response

from campaigns.log import history
from core import log
from core.api.helpers import reply
from core.seats import Seat
from core.storage import sql
from core.storage.writes import Receipt
from rules.characters import Viewer
from rules.core.base import View
from rules.core.text import inert_markdown


class Rolled(View):
    dice: list[dict[str, Any]]
    line: str = Field(description="In the language of the request, and inert where Markdown and mentions are read.")
    private: bool = Field(
        description="The line is for the caller alone. Otherwise it holds what the whole table reads."
    )


class Answer(Receipt):
    roll: Rolled | None = Field(None, description="Absent unless dice were rolled.")


def _rolled(seat: Seat, revision: int) -> Rolled | None:
    entry, words, public = (
        sql.entry_at(seat.campaign.id, revision),
        seat.campaign.game.words,
        Viewer(language=seat.viewer.language),
    )
    if entry is None:
        return None
    for viewer in (public, seat.viewer):
        shown = log.entry_view(entry, viewer, words)
        said = [(event, log.describe_roll(event, viewer)) for event in shown.events]
        if lines := [f"{history.event_text(shown, event, viewer)} {working}" for event, working in said if working]:
            line = inert_markdown("\n".join(lines)).replace("@", "@\u200b")
            return Rolled(
                dice=[die for event in shown.events for die in event.dice], line=line, private=viewer is not public
            )
    return None


def answer(seat: Seat, receipt: Receipt) -> Response:
    roll = _rolled(seat, receipt.revision) if receipt.result.keys() & {"total", "success"} else None
    return reply(Answer(**dict(receipt), roll=roll) if roll else receipt)
