"""The pins of a map, as one viewer may see them."""

import re
from collections.abc import Container
from typing import Literal

from pydantic import Field

from rules.board import pins
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.state import Destination, Pin
from rules.core.base import View, half_width

PinKind = Literal["room", "note", "trap", "way_out"]

ROOM_NUMBER = re.compile(r"([A-Za-z]?[0-9]{1,3}[a-z]?)(?![A-Za-z0-9])[\s.:、]*")
"""This matches the start of a title such as "12", "3. Kitchen" or "B2 地窖"."""


class PinView(View):
    """A pin marks a cell."""

    id: str
    cell: Cell
    title: str
    kind: PinKind
    page: str | None = Field(description="This is null unless the pin has a page that the caller may read.")
    sprung: bool
    secret: bool | None = Field(None, description="This and `leads_to` are null for everyone but the GM.")
    leads_to: Destination | None = None

    @property
    def number(self) -> str:
        """Returns the room number with which the title begins, or an empty text."""
        return _split_title(self.title)[0] if self.kind == "room" else ""

    @property
    def caption(self) -> str:
        """Returns the title without its room number."""
        return _split_title(self.title)[1] if self.kind == "room" else self.title


def _split_title(title: str) -> tuple[str, str]:
    """Returns a title's room number, which is empty if it has none, and the rest of it."""
    match = ROOM_NUMBER.match(half_width(title))
    if match is None:
        return "", title
    return match[1], title[match.end() :]


def _kind_of(pin: Pin) -> PinKind:
    if pin.trap:
        return "trap"
    if pin.way_out:
        return "way_out"
    number, _ = _split_title(pin.title)
    return "room" if number else "note"


def show_pins(board_state: BoardState, whole: bool, readable_pages: Container[str] = ()) -> tuple[PinView, ...]:
    """Returns the pins of the GM's `whole` view, or else those that the party knows of.

    The rules know nothing of the journal, so the caller gives the ids of the pages that the viewer may read.
    """
    views = []
    for pin in pins.visible_pins(board_state, whole):
        view = PinView(
            id=pin.id,
            cell=pin.cell,
            title=pin.title,
            kind=_kind_of(pin),
            page=pin.page if pin.page and pin.page in readable_pages else None,
            sprung=pins.is_sprung(board_state, pin) if whole else pins.seems_sprung(board_state, pin),
            secret=pin.secret if whole else None,
            leads_to=pin.leads_to if whole else None,
        )
        views.append(view)
    return tuple(views)
