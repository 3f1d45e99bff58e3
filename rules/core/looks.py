"""How a speaker is told from the others: by a colour, and by a part of their portrait."""

from typing import Annotated, Literal, get_args
from zlib import crc32

from pydantic import Field

from rules.core.base import Frozen, Key, Typed, View

Colour = Literal["amber", "coral", "rose", "violet", "indigo", "sky", "teal", "green", "olive", "slate"]
COLOURS: tuple[Colour, ...] = get_args(Colour)

Percent = Annotated[int, Field(ge=0, le=100), Typed]


class Crop(Frozen):
    """A square of a portrait, in per cent of the smallest square that holds the whole, centred."""

    x: Percent = Field(description="Of its centre.")
    y: Percent
    size: Annotated[int, Field(ge=5, le=100), Typed]


class Look(Frozen):
    """Kept with each line, so that a new portrait leaves the old lines as they were."""

    colour: Colour | None = None
    portrait: Key | None = None
    crop: Crop | None = None


def usual_colour(name: str) -> Colour:
    return COLOURS[crc32(name.encode()) % len(COLOURS)]


class Voice(View):
    """A speaker as they are drawn."""

    id: str | None = None
    name: str
    colour: Colour
    portrait: str | None
    crop: Crop | None

    @classmethod
    def of(cls, name: str, look: Look, id: str | None = None) -> "Voice":
        return cls(id=id, name=name, colour=look.colour or usual_colour(name), portrait=look.portrait, crop=look.crop)
