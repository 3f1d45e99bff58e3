"""The colour and the portrait that tell one speaker from another in the conversation."""

from typing import Annotated, Literal, get_args
from zlib import crc32

from pydantic import Field

from rules.core.base import Frozen, Key, Typed, View

Colour = Literal["amber", "coral", "rose", "violet", "indigo", "sky", "teal", "green", "olive", "slate"]
COLOURS: tuple[Colour, ...] = get_args(Colour)
HUES: dict[str, int] = {
    "amber": 38,
    "coral": 14,
    "rose": 340,
    "violet": 275,
    "indigo": 235,
    "sky": 200,
    "teal": 170,
    "green": 120,
    "olive": 68,
    "slate": 215,
}
"""These are the hues of the speakers' colours, in degrees."""

STRANGERS = ("stranger", "passerby", "neighbour")
"""These drawings say nothing about whoever wears them."""
CREATURE = "creature"
"""This is the drawing for a foe of no known kind."""

Percent = Annotated[int, Field(ge=0, le=100), Typed]


class Crop(Frozen):
    """The square part of a portrait that is shown beside a speaker's lines.

    Imagine the portrait centred in the smallest square that holds all of it. The numbers are percentages of that.
    """

    x: Percent = Field(description="`x` and `y` give the centre of the part that is shown.")
    y: Percent
    size: Annotated[int, Field(ge=5, le=100), Typed]


class Look(Frozen):
    """A speaker's colour and portrait. Each chat line stores its own, so a new portrait does not change old lines."""

    colour: Colour | None = None
    portrait: Key | None = None
    crop: Crop | None = None
    drawing: Key | None = None


def usual_colour(name: str) -> Colour:
    """Returns the colour for a speaker who has chosen none. The same name always gets the same colour."""
    # Python's own `hash` would differ from one process to the next.
    checksum = crc32(name.encode())
    return COLOURS[checksum % len(COLOURS)]


def usual_drawing(name: str) -> str:
    """Returns the drawing for someone of whom only the name is known. The same name always gets the same one."""
    checksum = crc32(name.encode())
    return STRANGERS[checksum % len(STRANGERS)]


class Voice(View):
    """A speaker as a page shows them: a name, a colour and a portrait."""

    id: str | None = None
    """The character's id, if the speaker is a character."""
    name: str
    colour: Colour
    portrait: str | None
    crop: Crop | None
    drawing: str
    """This is shown if there is no portrait."""

    @classmethod
    def of(cls, name: str, look: Look, id: str | None = None) -> "Voice":
        """Returns the voice of a speaker with this look. The name decides a colour or a drawing that it lacks."""
        colour = look.colour or usual_colour(name)
        drawing = look.drawing or usual_drawing(name)
        return cls(id=id, name=name, colour=colour, portrait=look.portrait, crop=look.crop, drawing=drawing)
