"""This module builds the API's answer to a command. That of a roll also has its dice, and a line for a bot to post."""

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

ZERO_WIDTH_SPACE = "\u200b"


class Rolled(View):
    """These are the dice that a command rolled, with a line of text that a bot can post as it is."""

    dice: list[dict[str, Any]]
    line: str = Field(description="It is in the language of the request. Markdown and mentions in it are disarmed.")
    private: bool = Field(
        description="If true, the line is for the caller alone. Otherwise it holds what the whole table reads."
    )


class Answer(Receipt):
    """This is the answer to a command that has been saved."""

    roll: Rolled | None = Field(None, description="It is absent unless dice were rolled.")


def _describe_roll(entry: log.EntryView, viewer: Viewer, private: bool) -> Rolled | None:
    """Returns the rolls that the viewer can read in an entry of the log, or None if there are none."""
    lines = []
    dice = []
    for event in entry.events:
        dice.extend(event.dice)
        working = log.describe_roll(event, viewer)
        if working:
            lines.append(f"{history.event_text(entry, event, viewer)} {working}")
    if not lines:
        return None

    text = inert_markdown("\n".join(lines))
    # A name such as "@everyone" must not notify anyone when a bot posts it.
    text = text.replace("@", "@" + ZERO_WIDTH_SPACE)
    return Rolled(dice=dice, line=text, private=private)


def _roll_at(seat: Seat, revision: int) -> Rolled | None:
    """Returns a revision's roll as the whole table reads it or, if it is hidden from them, as the caller reads it."""
    entry = sql.entry_at(seat.campaign.id, revision)
    if entry is None:
        return None
    words = seat.campaign.game.words
    anyone = Viewer(language=seat.viewer.language)
    public_roll = _describe_roll(log.entry_view(entry, anyone, words), anyone, private=False)
    if public_roll:
        return public_roll
    return _describe_roll(log.entry_view(entry, seat.viewer, words), seat.viewer, private=True)


def answer(seat: Seat, receipt: Receipt) -> Response:
    """Returns the response to a saved command: its receipt, with the roll if it made one."""
    if "total" in receipt.result or "success" in receipt.result:
        roll = _roll_at(seat, receipt.revision)
        if roll:
            return reply(Answer(**dict(receipt), roll=roll))
    return reply(receipt)
