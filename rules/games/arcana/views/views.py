"""The shapes in which a viewer gets the card table. A card that they may not see is null."""

from pydantic import Field

from rules.core.base import View
from rules.core.creation import Option
from rules.core.text import Name, Text
from rules.games.arcana.clash import Fate, Role
from rules.games.arcana.derived import Ability
from rules.views.characters import CharacterSummary


class Face(View):
    suit: str
    kind: str
    rank: int
    name: Text
    title: Text | None


class Choices(View):
    """What whoever holds a hand may do with it now."""

    draw: bool
    to_main: bool
    to_reserve: bool
    push: tuple[str, ...] = Field(description="The cards of which a drawn Apocrypha must displace one.")
    redeem: tuple[tuple[str, str], ...] = Field(description="Pairs of a Gospel and an Apocrypha.")
    spend: tuple[str, ...] = Field(description="The Apocrypha that an overdraw could give up.")
    play: Ability | None = Field(description="The limits of the play that a contest is waiting for.")


class HandView(View):
    character: CharacterSummary
    main: tuple[str | None, ...]
    reserve: tuple[str | None, ...]
    drawn: str | None
    drawing: bool
    may: Choices | None


class SideView(View):
    role: Role
    character: str | None
    name: Name
    skill: Name | None
    ready: bool
    cards: tuple[str | None, ...] = Field(description="Face down until the reveal.")
    values: tuple[int, ...] = Field(description="What the GM gave, for the GM.")
    overdrawn: int
    spend: str | None
    triggered: str | None
    may_trigger: tuple[str, ...]
    may_answer: bool = Field(description="A Gospel could still lift the failure. For the holder and the GM.")
    answers: tuple[str, ...] = Field((), description="The Gospels that could.")


class ContestView(View):
    active: SideView
    passive: SideView
    suits: tuple[Option, ...]
    ready: bool

    @property
    def sides(self) -> tuple[SideView, SideView]:
        return self.active, self.passive

    @property
    def triggered(self) -> list[str]:
        return [side.triggered for side in self.sides if side.triggered]


class ValueView(View):
    card: str | None
    value: int | None = Field(description="Null for a Gospel, and where it would give a closed sheet away.")
    fate: Fate


class RevealedView(View):
    name: Name
    skill: Name | None
    values: tuple[ValueView, ...]
    apocrypha: tuple[str, ...]
    won: bool


class RevealView(View):
    active: RevealedView
    passive: RevealedView
    winner: Role
    why: Text

    @property
    def sides(self) -> tuple[RevealedView, RevealedView]:
        return self.active, self.passive


class SkillGroup(View):
    name: Name
    skills: tuple[Option, ...]


class Setup(View):
    """What the GM can open a contest with, or deal."""

    characters: tuple[Option, ...]
    skills: tuple[SkillGroup, ...]
    suits: tuple[Option, ...]
    party_is_undealt: bool


class TableView(View):
    deck: int
    discard: tuple[str | None, ...] = Field(description="Oldest first. Those played in secret lie face down.")
    time_unit: int
    hands: dict[str, HandView]
    contest: ContestView | None
    last: RevealView | None = Field(description="The latest reveal, until the next contest opens.")
    faces: dict[str, Face] = Field(description="How to draw each card that the viewer can see.")
    setup: Setup | None = Field(description="For the GM.")

    @property
    def own_hands(self) -> list[HandView]:
        return [hand for hand in self.hands.values() if hand.may]
