"""The types in which pages and the API get the card table. A card that the viewer may not see is None."""

from pydantic import Field

from rules.core.base import View
from rules.core.creation import Option
from rules.core.text import Name, Text
from rules.games.arcana.clash import Fate, Role
from rules.games.arcana.derived import EffectiveSkill
from rules.views.characters import CharacterSummary


class Face(View):
    """This is what is printed on a card."""

    suit: str
    kind: str
    rank: int
    name: Text
    title: Text | None


class Choices(View):
    """This is what the holder of a hand may do with it now."""

    draw: bool
    to_main: bool
    to_reserve: bool
    push: tuple[str, ...] = Field(description="A drawn Apocrypha must push one of these to the reserve.")
    redeem: tuple[tuple[str, str], ...] = Field(description="Each is a Gospel and an Apocrypha that it can cancel.")
    spend: tuple[str, ...] = Field(description="An overdraw could give up any of these Apocrypha.")
    play: EffectiveSkill | None = Field(description="A contest is waiting for a play with this skill.")


class HandView(View):
    """This is one character's hand. Only those who control the character get `may`."""

    character: CharacterSummary
    main: tuple[str | None, ...]
    reserve: tuple[str | None, ...]
    drawn: str | None
    drawing: bool
    may: Choices | None


class SideView(View):
    """This is one side of the open contest. Its `overdrawn` is the number of reserve cards that it has played."""

    role: Role
    character: str | None
    name: Name
    skill: Name | None
    ready: bool
    cards: tuple[str | None, ...] = Field(description="These lie face down until the reveal.")
    values: tuple[int, ...] = Field(description="The GM gave these, and only the GM gets them.")
    overdrawn: int
    spend: str | None
    triggered: str | None
    may_trigger: tuple[str, ...]
    may_answer: bool = Field(description="A Gospel could still lift the failure. Only the holder and the GM are told.")
    answers: tuple[str, ...] = Field((), description="These Gospels could lift the failure.")


class ContestView(View):
    """This is the open contest. It is `ready` once the GM can turn the cards over."""

    active: SideView
    passive: SideView
    suits: tuple[Option, ...]
    ready: bool

    @property
    def sides(self) -> tuple[SideView, SideView]:
        return self.active, self.passive

    @property
    def triggered(self) -> list[str]:
        """Returns the Apocrypha that have been triggered, on either side."""
        return [side.triggered for side in self.sides if side.triggered]


class ValueView(View):
    """This is a card or a number that was turned over, and what became of it in the clash."""

    card: str | None
    value: int | None = Field(description="It is null for a Gospel, and where it would give a closed sheet away.")
    fate: Fate


class RevealedView(View):
    """This is what one side turned over."""

    name: Name
    skill: Name | None
    values: tuple[ValueView, ...]
    apocrypha: tuple[str, ...]
    won: bool


class RevealView(View):
    """This is the outcome of a contest."""

    active: RevealedView
    passive: RevealedView
    winner: Role
    why: Text

    @property
    def sides(self) -> tuple[RevealedView, RevealedView]:
        return self.active, self.passive


class SkillGroup(View):
    """This is a group in the GM's list of skills: either a trait's skills or one character's fields."""

    name: Name
    skills: tuple[Option, ...]


class Setup(View):
    """This is what the GM can choose from, to open a contest or to deal."""

    characters: tuple[Option, ...]
    skills: tuple[SkillGroup, ...]
    suits: tuple[Option, ...]
    party_is_undealt: bool


class TableView(View):
    """This is the whole card table as one viewer may see it. Its `deck` is a number of cards."""

    deck: int
    discard: tuple[str | None, ...] = Field(description="The oldest comes first. Secret plays lie face down.")
    time_unit: int
    hands: dict[str, HandView]
    contest: ContestView | None
    last: RevealView | None = Field(description="The latest reveal stays here until the next contest opens.")
    faces: dict[str, Face] = Field(description="This says how to draw each card that the viewer can see.")
    setup: Setup | None = Field(description="Only the GM gets this.")

    @property
    def own_hands(self) -> list[HandView]:
        """Returns the hands that the viewer may play."""
        return [hand for hand in self.hands.values() if hand.may]
