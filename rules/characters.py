"""What every game's characters have in common, and who may see how much of one."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self, get_origin

from pydantic import AwareDatetime, Field

from rules.core.base import Amount, Change, Frozen, Key, Label, Line
from rules.core.calls import Called
from rules.core.effects import Effect
from rules.core.events import Readers
from rules.core.long_text import LongText
from rules.core.looks import Colour, Crop, Look, Voice
from rules.core.text import Language, Name
from rules.core.time.lifetimes import Lasts
from rules.core.time.rests import Rest

MOST_ROWS = 200

Exposure = Literal["hidden", "seen", "open"]
"""To other players: not there at all; a name and a word for its health; the whole sheet."""


class Row(Frozen):
    """An entry in one of a sheet's lists. It has an id so that two people can edit different rows at once."""

    id: Key | None = None
    name: Name


class Gear(Row):
    price: Amount | None = Field(None, description="Of one, in a market.")


class Item(Gear):
    count: Amount = 1
    note: Line = ""


class Sheet(Frozen):
    """What was entered. All the rest is derived on read."""

    money: Amount = 0
    own_numbers: dict[Key, Change] = Field({}, max_length=MOST_ROWS, description="By the ruleset's `own_values`.")
    own_texts: dict[Key, Line] = Field({}, max_length=MOST_ROWS)

    def at_dawn(self) -> Self:
        return self

    def unhurt(self) -> Self:
        """As it was before anything happened to it in a fight."""
        return self

    @classmethod
    def lists(cls) -> list[str]:
        """The names of the fields that hold rows."""
        return [name for name, field in cls.model_fields.items() if get_origin(field.annotation) is tuple]


class Improvement(Frozen):
    day: int
    changes: tuple[Label | LongText, ...]
    reason: Line


class Volume(Frozen):
    """Holds old lines of one of a character's histories, in the field of that history's name. It never changes."""

    id: Key
    character: Key
    """This is the character that it was written for. Copies of that character share it."""
    growth: tuple[Improvement, ...] = ()


class Character(Frozen):
    volume_type: ClassVar[type[Volume]] = Volume

    id: Key
    name: Label
    sheet: Sheet
    effects: tuple[Effect, ...] = ()
    owner: str | None = None
    npc: bool = False
    exposure: Exposure = "open"
    portrait: str | None = None
    crop: Crop | None = None
    colour: Colour | None = None
    encounter: str | None = None
    """The running encounter it is in."""
    extra: bool = False
    """Made from the library for one fight."""
    reserved: bool = False
    """Its player has yet to arrive, and has notes on it: only the GM can hand it over."""
    archived: bool = False
    binned: AwareDatetime | None = None
    erased: bool = False
    """Its time in the bin is over. A blank is left, since old encounters name it."""
    rest: Annotated[Rest | None, Lasts.A_ROUND] = None
    """Any passing of time clears it, and the clock then sets it again for those who rested."""
    called: Called | None = None
    """The oldest check that the GM has called for and the player has yet to answer."""
    called_later: tuple[Called, ...] = ()
    growth: tuple[Improvement, ...] = ()
    last_seen: Self | None = None
    """Of a known NPC who has been in a fight unseen: the character as the players last saw it."""
    volumes: dict[Key, tuple[Key, ...]] = {}
    """For each history, these are the ids of the volumes that hold its older lines, oldest first."""

    def histories(self) -> dict[str, tuple[Frozen, ...]]:
        """Returns the recent lines of each history, by its name. `rules.core.histories` keeps these lists short."""
        return {"growth": self.growth}

    def with_history(self, name: str, lines: tuple[Any, ...]) -> Self:
        """Returns the character with these as the recent lines of one history."""
        return self.but(growth=lines)

    @property
    def calls(self) -> tuple[Any, ...]:
        return (self.called, *self.called_later) if self.called else ()

    def with_calls(self, *calls: Called) -> Self:
        return self.but(called=calls[0] if calls else None, called_later=calls[1:])

    def last_seen_as(self, earlier: Self) -> Self:
        """Returns the character with an earlier state of itself, which the players get until they meet it again."""
        return self.model_copy(update={"last_seen": earlier})

    def as_seen_by(self, viewer: "Viewer") -> Self:
        """Returns the character without whatever has happened to it behind this viewer's back."""
        if self.last_seen is None or viewer.controls(self):
            return self
        seen = self.last_seen
        return self.but(sheet=seen.sheet, effects=seen.effects, growth=seen.growth, volumes=seen.volumes)

    def at_rest(self) -> Self:
        """Without what passes, as a sheet is written out."""
        return self.but(effects=())

    @property
    def look(self) -> Look:
        return Look(colour=self.colour, portrait=self.portrait, crop=self.crop)

    @property
    def voice(self) -> Voice:
        return Voice.of(self.name, self.look, self.id)

    @property
    def unclaimed(self) -> bool:
        return not (self.npc or self.owner or self.reserved)

    @property
    def keepers(self) -> tuple[str, ...]:
        return (self.owner,) if self.owner else ()

    @property
    def known_to(self) -> Readers:
        return self.keepers if self.exposure == "hidden" else None

    @property
    def open_to(self) -> Readers:
        return None if self.exposure == "open" else self.keepers


@dataclass(frozen=True)
class Viewer:
    """Whoever is looking or commanding. Without an id or a GM's rights, that is the shared screen."""

    id: str | None = None
    gm: bool = False
    plays: bool = False
    language: Language = "en"

    def among(self, readers: Readers) -> bool:
        return self.gm or readers is None or self.id in readers

    def knows(self, character: Character) -> bool:
        return self.among(character.known_to)

    def reads(self, character: Character) -> bool:
        return self.among(character.open_to)

    def controls(self, character: Character) -> bool:
        return self.gm or (self.plays and self.id in character.keepers)


GM = Viewer(gm=True, plays=True)
