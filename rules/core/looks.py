"""The colour and the portrait that tell one speaker from another in the conversation."""

from typing import Annotated, Literal, get_args
from zlib import crc32

from pydantic import Field

from rules.core.base import Frozen, Key, Typed, View

Colour = Literal["amber", "coral", "rose", "violet", "indigo", "sky", "teal", "green", "olive", "slate"]
COLOURS: tuple[Colour, ...] = get_args(Colour)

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


def usual_colour(name: str) -> Colour:
    """Returns the colour for a speaker who has chosen none. The same name always gets the same colour."""
    # Python's own `hash` would differ from one process to the next.
    checksum = crc32(name.encode())
    return COLOURS[checksum % len(COLOURS)]


class Voice(View):
    """A speaker as a page shows them: a name, a colour and a portrait."""

    id: str | None = None
    """The character's id, if the speaker is a character."""
    name: str
    colour: Colour
    portrait: str | None
    crop: Crop | None

    @classmethod
    def of(cls, name: str, look: Look, id: str | None = None) -> "Voice":
        """Returns the voice of a speaker with this look. If the look has no colour, the name decides it."""
        colour = look.colour or usual_colour(name)
        return cls(id=id, name=name, colour=colour, portrait=look.portrait, crop=look.crop)
