"""What the characters of every game have in common, and who may see how much of one.

A `Character` holds a `Sheet`, which is what its player has entered. Each game subclasses both.
A `Viewer` is a person who looks at characters or sends commands.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from sys import intern
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import AwareDatetime, Field

from rules.core.base import Amount, Change, Frozen, Key, Label, Line, Typed
from rules.core.calls import Called
from rules.core.effects import Effect
from rules.core.events import Readers
from rules.core.groups.knowledge import COMMON, Knowledge, KnownInParts
from rules.core.long_text import LongText
from rules.core.looks import CREATURE, Colour, Crop, Look, Voice, usual_drawing
from rules.core.text import Language, Name
from rules.core.time.lifetimes import Lasts
from rules.core.time.rests import Rest

MOST_ROWS = 200
"""The most rows that one list on a sheet may have."""

Exposure = Literal["hidden", "seen", "open"]
"""How much of a character the other players see.

- `hidden`: they do not know that it exists.
- `seen`: they see its name and a word for its health.
- `open`: they can read its whole sheet.
"""


class Row(Frozen):
    """One entry in a list on a sheet. It has an id so that two people can edit different rows at once."""

    id: Key | None = None
    name: Name


class Gear(Row):
    """A row for something that can be bought and sold."""

    price: Amount | None = Field(None, description="The price of one piece in a market.")


class Item(Gear):
    """A row for one or more things of the same kind."""

    count: Amount = 1
    note: Line = ""


class Sheet(Frozen):
    """What has been entered for a character. Every other value is derived from it when it is read."""

    money: Amount = 0
    own_numbers: dict[Key, Change] = Field(
        {}, max_length=MOST_ROWS, description="The campaign's own numbers, by their keys in the ruleset's `own_values`."
    )
    own_texts: dict[Key, Line] = Field({}, max_length=MOST_ROWS)

    def at_dawn(self) -> Self:
        """Returns the sheet after a dawn. A game overrides this to renew whatever comes back each day."""
        return self

    def unhurt(self) -> Self:
        """Returns the sheet without the harm that fights have done. A game overrides this to clear its wounds."""
        return self

    def suited_drawing(self) -> str | None:
        """Returns the key of the drawn portrait that suits this sheet. A game that has drawings overrides this."""
        return None

    @classmethod
    def lists(cls) -> list[str]:
        """Returns the names of the fields that hold rows, such as `weapons`. Every tuple on a sheet holds rows."""
        names = []
        for name, field in cls.model_fields.items():
            if get_origin(field.annotation) is tuple:
                names.append(name)
        return names


class Improvement(Frozen):
    """One line in a character's record of growth. It says what changed, on which day of the campaign, and why."""

    day: int
    changes: tuple[Label | LongText, ...]
    reason: Line


class Volume(Frozen):
    """A batch of old lines from one of a character's histories. It never changes once it is written.

    The lines are in the field that has the history's name. A game with more histories adds a field for each.
    """

    id: Key
    character: Key
    """The id of the character that it was written for. Copies of that character share the volume."""
    growth: tuple[Improvement, ...] = ()


LARGEST_TOKEN = 10
TokenSize = Annotated[int, Field(ge=1, le=LARGEST_TOKEN), Typed]
"""A token covers this many cells a side."""
DarkSight = Annotated[float, Field(ge=0, le=999), Typed]
"""Sight in the dark reaches this many metres."""


class Acquaintance(Knowledge):
    """What one group of a split party knows of a character. Groups differ only about an NPC's name and exposure."""

    name: Label
    exposure: Exposure
    last_seen: Any = None
    """This is stored in the character's `last_seen_apart`, where it has the game's own type."""

    @property
    def closeness(self) -> int:
        """A number that is higher the more of the character is exposed."""
        return get_args(Exposure).index(self.exposure)

    def after_seeing(self, before: "Character", after: "Character") -> Self:
        acquaintance = super().after_seeing(before, after)
        if before.exposure == "hidden" and after.exposure == "seen" and self.exposure != "hidden":
            # Everyone is meeting someone whom this group has met already.
            return acquaintance.but(name=self.name, exposure=self.exposure)
        return acquaintance

    def after_missing(self, before: "Character", after: "Character") -> Self:
        if not after.npc or after.owner:
            return self.but(name=after.name, exposure=after.exposure)
        # A foe's number says in which order one group met it. Any other name is how the next group will meet it.
        is_numbered = after.extra and after.exposure != "hidden"
        if self.exposure == "hidden" and after.name != before.name and not is_numbered:
            return self.but(name=after.name)
        return self

    def pooled_with(self, other: Self, state: "Character") -> Self:
        common = state.apart.get(COMMON)

        def rank(acquaintance: Self) -> tuple[int, bool, bool]:
            """Knowing more counts first, then having learned a new name, and then having seen it last."""
            has_new_name = acquaintance.name != common.name if common else acquaintance.name == state.name
            return acquaintance.closeness, has_new_name, acquaintance.last_seen is None

        best = max(self, other, key=rank)
        is_up_to_date = any(version.exposure != "hidden" and version.last_seen is None for version in (self, other))
        return best.but(last_seen=None) if is_up_to_date else best


OUTSIDE_THE_STORY = ("owner", "reserved")
"""These fields say who plays a character. They are the same for everyone, even while the party is split."""

SEEN_AT_A_GLANCE = ("archived", "binned", "portrait", "crop", "colour", "drawing")
"""A group learns of a change to these fields of an NPC only if it is there. Fog alone does not hide one."""


class Character(KnownInParts):
    """A player character or an NPC: its sheet, and everything else that the campaign knows about it."""

    volume_type: ClassVar[type[Volume]] = Volume
    knowledge_type = Acquaintance

    id: Key
    name: Label
    sheet: Sheet
    effects: tuple[Effect, ...] = ()
    owner: str | None = None
    """The id of the user who plays it."""
    npc: bool = False
    exposure: Exposure = "open"
    portrait: str | None = None
    crop: Crop | None = None
    colour: Colour | None = None
    drawing: Key | None = None
    """The drawn portrait that was chosen for it, or that it brought from the library. It is no secret."""
    token_size: TokenSize = 1
    dark_sight: DarkSight = 0
    """How far it sees without light, on a map where darkness hides."""
    encounter: str | None = None
    """The id of the running encounter that it is in."""
    extra: bool = False
    """Whether it is a foe that was made from the library for a single fight."""
    reserved: bool = False
    """Whether it is kept for a player who has notes on it and has yet to arrive. Only the GM can hand it over."""
    archived: bool = False
    binned: AwareDatetime | None = None
    """When it was put in the bin."""
    erased: bool = False
    """Whether its time in the bin is over. A blank character is left, because old encounters refer to it."""
    rest: Annotated[Rest | None, Lasts.A_ROUND] = None
    """The rest that it is taking. Any passing of time clears this, and the clock sets it again for those who rested."""
    called: Called | None = None
    """The oldest check that the GM has called for and the player has yet to answer."""
    called_later: tuple[Called, ...] = ()
    """The other checks that wait for an answer, oldest first."""
    growth: tuple[Improvement, ...] = ()
    """The recent lines of its record of growth."""
    last_seen: Self | None = None
    """The character as the players last saw it. This is set for a known NPC who has been out of their sight.

    While the party is split, it is also set for a character of another group.
    """
    apart: dict[Key, Acquaintance] = {}
    last_seen_apart: dict[Key, Self] = {}
    untold: dict[str, Acquaintance] = {}
    """By user id, what a member learned of it while the party was split, and those now with them do not know."""
    last_seen_untold: dict[str, Self] = {}
    volumes: dict[Key, tuple[Key, ...]] = {}
    """For each history, the ids of the volumes that hold its older lines, oldest first."""

    def histories(self) -> dict[str, tuple[Frozen, ...]]:
        """Returns the recent lines of each history, by the history's name.

        A history is a list that only grows. Every character has `growth`, and a game may add others.
        `rules.core.histories` keeps these lists short by moving old lines into volumes.
        """
        return {"growth": self.growth}

    def with_history(self, name: str, lines: tuple[Any, ...]) -> Self:
        """Returns the character with these as the recent lines of one history.

        `name` matters only to a game that has more than one history, and such a game overrides this.
        """
        return self.but(growth=lines)

    @property
    def calls(self) -> tuple[Any, ...]:
        """All the checks that wait for its player's answer, oldest first. They are of the game's own `Called` type."""
        if self.called is None:
            return ()
        return (self.called, *self.called_later)

    def with_calls(self, *calls: Called) -> Self:
        """Returns the character with exactly these checks waiting for an answer, oldest first."""
        oldest = calls[0] if calls else None
        return self.but(called=oldest, called_later=calls[1:])

    def last_seen_as(self, earlier: Self) -> Self:
        """Returns the character with an earlier state of itself, which players are shown until they meet it again."""
        return self.model_copy(update={"last_seen": earlier.as_a_memory()})

    def as_a_memory(self) -> Self:
        """Returns the character without any record of who knows what, which is how a copy of it is kept."""
        return self.with_knowledge_by_group({}).with_untold({})

    def differs_from(self, earlier: Self) -> bool:
        """Returns whether the character itself has changed, and not only what is known of it or who plays it."""
        if self is earlier:
            return False
        ignored = {*OUTSIDE_THE_STORY, "last_seen", "apart", "last_seen_apart", "untold", "last_seen_untold"}
        if self.npc and not self.owner:
            # Each group has its own `Acquaintance` for these.
            ignored |= {"name", "exposure"}
        return any(value != getattr(earlier, name) for name, value in self if name not in ignored)

    def knowledge_by_group(self) -> Mapping[str, Acquaintance]:
        return {key: known.but(last_seen=self.last_seen_apart.get(key)) for key, known in self.apart.items()}

    def with_knowledge_by_group(self, by_group: Mapping[str, Acquaintance]) -> Self:
        apart = {key: known.but(last_seen=None) for key, known in by_group.items()}
        copies = {key: known.last_seen for key, known in by_group.items() if known.last_seen}
        return self.but(apart=apart, last_seen_apart=copies)

    def untold_by_player(self) -> dict[str, Acquaintance]:
        return {key: known.but(last_seen=self.last_seen_untold.get(key)) for key, known in self.untold.items()}

    def with_untold(self, by_player: Mapping[str, Acquaintance]) -> Self:
        untold = {key: known.but(last_seen=None) for key, known in by_player.items()}
        copies = {key: known.last_seen for key, known in by_player.items() if known.last_seen}
        return self.but(untold=untold, last_seen_untold=copies)

    def as_known_by(self, user_ids: Sequence[str | None]) -> Self:
        """Returns an NPC as some players know it, if they all learned the same of it apart from the others."""
        if not self.untold or self.owner or not self.npc:
            return self
        by_player = self.untold_by_player()
        known = [by_player.get(user_id or "") for user_id in user_ids]
        if not known or known[0] is None or any(other != known[0] for other in known):
            return self
        npc: Self = known[0].put_in(self.with_untold({}))
        return npc

    @property
    def groups_that_met_it(self) -> list[str]:
        """The ids of the groups that know of it, if the whole table does not."""
        keys = [key for key, acquaintance in self.apart.items() if acquaintance.exposure != "hidden"]
        return [] if COMMON in keys else keys

    def unknown(self) -> Self:
        return self.but(exposure="hidden") if self.npc and not self.owner else self

    def as_seen_by(self, viewer: "Viewer") -> Self:
        """Returns the character without the changes that have happened to it out of this viewer's sight."""
        if self.last_seen is None or viewer.controls(self):
            return self
        if not self.npc:
            return self.as_remembered(viewer.id)
        seen = self.last_seen
        return self.but(sheet=seen.sheet, effects=seen.effects, growth=seen.growth, volumes=seen.volumes)

    def as_remembered(self, user_id: str | None = None) -> Self:
        """Returns the character as it is listed for a group of a split party. One that was never met is hidden.

        A member who has come from another group may have a memory of their own.
        """
        if self.last_seen is None:
            return self
        if self.npc and not self.owner:
            return self.model_copy(update={name: getattr(self.last_seen, name) for name in SEEN_AT_A_GLANCE})
        copy = self.last_seen_untold.get(user_id or "", self.last_seen)
        return copy.model_copy(update={name: getattr(self, name) for name in OUTSIDE_THE_STORY})

    @property
    def portraits(self) -> list[str | None]:
        """The ids of its portrait, and of those that anyone still remembers it by."""
        versions: list[Character] = [self, self.last_seen or self]
        versions += [*self.last_seen_apart.values(), *self.last_seen_untold.values()]
        return [version.portrait for version in versions]

    def without_temporary_effects(self) -> Self:
        """Returns the character without anything that wears off, which is how it is written to a file."""
        return self.but(effects=())

    @property
    def shown_drawing(self) -> str:
        """The drawing that stands for it while it has no portrait.

        It is the same for every viewer, so it follows the sheet only if everyone may read that.
        """
        if self.drawing:
            return self.drawing
        if self.exposure == "open":
            known_state = self.last_seen or self
            suited = known_state.sheet.suited_drawing()
            if suited:
                return suited
        if self.extra:
            return CREATURE
        return usual_drawing(self.name)

    @property
    def look(self) -> Look:
        """Its colour and portrait, in the form that is stored with a line of chat."""
        return Look(colour=self.colour, portrait=self.portrait, crop=self.crop, drawing=self.shown_drawing)

    @property
    def look_in_talk(self) -> Look:
        """The look beside its lines. A voice from the dark must not show what kind of creature is speaking."""
        if self.exposure != "hidden":
            return self.look
        if self.extra:
            # Its portrait may be the library's picture of its kind.
            return Look(colour=self.colour)
        return self.look.but(drawing=None)

    @property
    def voice(self) -> Voice:
        """Its name, colour and portrait, in the form that a page shows."""
        return Voice.of(self.name, self.look, self.id)

    @property
    def unclaimed(self) -> bool:
        """Whether it is a player character that any player may take."""
        return not (self.npc or self.owner or self.reserved)

    @property
    def keepers(self) -> tuple[str, ...]:
        """The ids of the players who share its secrets with the GM. That is its owner, or nobody."""
        if self.owner:
            return (self.owner,)
        return ()

    @property
    def known_to(self) -> Readers:
        """The players who know that it exists. None means everyone."""
        if self.exposure == "hidden":
            return self.keepers
        return None

    @property
    def open_to(self) -> Readers:
        """The players who may read its sheet. None means everyone."""
        if self.exposure == "open":
            return None
        return self.keepers


@dataclass(frozen=True)
class Viewer:
    """A person who looks at the campaign or sends a command.

    A viewer with no id and no GM's rights is the shared screen, which shows only what is public.
    """

    id: str | None = None
    """The user's id."""
    gm: bool = False
    plays: bool = False
    """Whether they may send commands. A spectator may not."""
    language: Language = "en"
    group: str | None = None
    """The id of the group that they are looking at and acting in, while the party is split.

    A player or a spectator then always has one. A GM who has none addresses everyone, and the shared screen has none.
    """

    @cached_property
    def fingerprint(self) -> str:
        """A text that has all of the viewer's fields. It stands for the viewer in cache keys."""
        return intern(f"{self.id} {self.gm} {self.plays} {self.language} {self.group}")

    def among(self, readers: Readers) -> bool:
        """Returns whether the viewer is one of these readers. The GM always is, and None means everyone."""
        return self.gm or readers is None or self.id in readers

    def knows(self, character: Character) -> bool:
        """Returns whether the viewer may know that the character exists."""
        return self.among(character.known_to)

    def known_among(self, characters: Iterable[Character]) -> list[Character]:
        """Returns those of some characters whom the viewer knows, with any whom they met apart from the others."""
        if not self.gm:
            characters = [character.as_known_by([self.id]) for character in characters]
        return [character for character in characters if self.knows(character)]

    def reads(self, character: Character) -> bool:
        """Returns whether the viewer may read the character's sheet."""
        return self.gm or self.among(character.open_to)

    def controls(self, character: Character) -> bool:
        """Returns whether the viewer may act for the character. The GM may act for anyone."""
        return self.gm or (self.plays and self.id is not None and self.id == character.owner)

    def controlled_ids(self, characters: Mapping[str, Character]) -> Collection[str]:
        """Returns the ids of those among some characters whom the viewer `controls`."""
        if self.gm:
            return characters.keys()
        if not self.plays or self.id is None:
            return ()
        return [character.id for character in characters.values() if character.owner == self.id]


GM = Viewer(gm=True, plays=True)
"""A GM who is no particular user. The program uses it when it acts on its own behalf."""
