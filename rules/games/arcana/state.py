"""The stored state of the card table: the hands, the discards and the open contest.

The deck is not stored. It is every card that is nowhere else, so it has no order for anyone to learn.
"""

from typing import Any, Literal, Self

from rules.core.base import Frozen, Key
from rules.core.groups.knowledge import Knowledge, KnownInParts
from rules.core.mentions import CharacterId
from rules.core.parts.cards import CARDS, card_state
from rules.core.play import Play
from rules.core.text import Name, Text
from rules.games.arcana.cards import DECK, CardId, Suit, card_name
from rules.games.arcana.clash import Reason, Role, Value
from rules.games.arcana.ruleset import ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter

ArcanaPlay = Play[ArcanaCharacter, ArcanaRuleset]
HandPart = Literal["main", "reserve"]


class Hand(Frozen):
    """A character holds a main hand to play from, and a reserve that costs strain to use."""

    character: CharacterId
    main: tuple[CardId, ...] = ()
    reserve: tuple[CardId, ...] = ()
    drawn: CardId | None = None
    """The holder has looked at this card, and has yet to place it in the main hand or the reserve."""
    gained_at: int | None = None
    """This is the time unit in which the reserve last gained a card."""

    @property
    def cards(self) -> tuple[str, ...]:
        """Returns every card that the character holds, including one that is yet to be placed."""
        if self.drawn:
            return (*self.main, *self.reserve, self.drawn)
        return (*self.main, *self.reserve)

    def without(self, *card_ids: str) -> "Hand":
        return self.but(
            main=tuple(card_id for card_id in self.main if card_id not in card_ids),
            reserve=tuple(card_id for card_id in self.reserve if card_id not in card_ids),
            drawn=None if self.drawn in card_ids else self.drawn,
        )


class Commitment(Frozen):
    """A character has laid these cards face down in a contest.

    They stay in the hand until the reveal, so a cancelled contest loses none.
    """

    main: tuple[CardId, ...] = ()
    reserve: tuple[CardId, ...] = ()
    spend: CardId | None = None
    """This Apocrypha is given up together with the reserve cards, which makes the check fail."""
    bonus: int | None = None
    """Each rank gains this much. It is fixed as the cards are laid. If it is None, the sheet decides at the reveal."""

    @property
    def cards(self) -> tuple[str, ...]:
        """Returns the cards that take part in the clash."""
        return (*self.main, *self.reserve)


class Side(Frozen):
    """One side of a contest is a character with a skill, values that the GM gave, or cards that the GM drew."""

    character: CharacterId | None = None
    skill: Key | None = None
    played: Commitment | None = None
    triggered: CardId | None = None
    """This Apocrypha has been turned against the character who holds it."""
    values: tuple[int, ...] = ()
    """The GM gave these."""
    drawn: tuple[CardId, ...] = ()
    """The GM drew these, and the rank of each gains `bonus`."""
    bonus: int = 0

    @property
    def ready(self) -> bool:
        """Returns whether the side is ready for the reveal. A character must have played or been triggered."""
        if not self.character:
            return True
        return self.played is not None or self.triggered is not None

    @property
    def cards_at_stake(self) -> tuple[str, ...]:
        """Returns the cards that the reveal would now take out of the character's hand."""
        card_ids: list[str] = []
        if self.played:
            card_ids.extend(self.played.cards)
            if self.played.spend:
                card_ids.append(self.played.spend)
        # The same Apocrypha may be both given up and triggered.
        if self.triggered and self.triggered not in card_ids:
            card_ids.append(self.triggered)
        return tuple(card_ids)


class Contest(Frozen):
    """This is a contest that is yet to be revealed. Only an Apocrypha of one of its `suits` can be triggered."""

    active: Side
    passive: Side
    suits: tuple[Suit, ...] = ()

    @property
    def sides(self) -> dict[Role, Side]:
        return {"active": self.active, "passive": self.passive}

    def role_of(self, character_id: str) -> Role | None:
        """Returns the side that a character is on, or None if they are not in the contest."""
        if self.active.character == character_id:
            return "active"
        if self.passive.character == character_id:
            return "passive"
        return None

    def opponent_of(self, role: Role) -> Side:
        return self.passive if role == "active" else self.active


class RevealedSide(Frozen):
    """This is what one side turned over, and what became of each value."""

    character: CharacterId | None = None
    skill: Name | None = None
    field: Name | None = None
    """The skill was taken for this field. It is stored apart, since the two together may be too long for a name."""
    values: tuple[Value, ...] = ()
    apocrypha: tuple[CardId, ...] = ()
    """These were triggered or given up."""


class Reveal(Frozen):
    """This is the outcome of a contest."""

    active: RevealedSide
    passive: RevealedSide
    winner: Role
    reason: Reason


class Piles(Frozen):
    """These are the hands and the discards, as a group believes them to be."""

    hands: tuple[Hand, ...] = ()
    discard: tuple[CardId, ...] = ()


class CardMemory(Knowledge):
    """This is one group's part of the card table, while the party is split. All the groups draw from one deck."""

    contest: Contest | None = None
    last: Reveal | None = None
    believed: Piles | None = None

    def after_seeing(self, before: "Cards", after: "Cards") -> Self:
        memory = super().after_seeing(before, after)
        if self.believed is None:
            return memory
        hands = {hand.character: hand for hand in self.believed.hands}
        hands |= {hand.character: hand for hand in after.hands if hand not in before.hands}
        old_count = len(before.discard)
        discard = self.believed.discard + after.discard[old_count:]
        if after.discard[:old_count] != before.discard:
            discard = after.discard
        return memory.but(believed=Piles(hands=tuple(hands.values()), discard=discard))

    def after_missing(self, before: "Cards", after: "Cards") -> Self:
        if self.contest and self.contest == before.contest:
            # It has a character in the same contest.
            return self.after_seeing(before, after)
        if self.believed or (before.hands, before.discard) == (after.hands, after.discard):
            return self
        return self.but(believed=Piles(hands=before.hands, discard=before.discard))

    def pooled_with(self, other: Self, state: "Cards") -> Self:
        return self.but(contest=self.contest or other.contest, last=self.last or other.last, believed=None)


class Cards(KnownInParts):
    """This is the whole card table. A campaign has one."""

    knowledge_type = CardMemory

    hands: tuple[Hand, ...] = ()
    discard: tuple[CardId, ...] = ()
    face_down: dict[CardId, Key] = {}
    """These discards were played in secret. Each has the id of the character who held it."""
    time_unit: int = 1
    """The GM counts this up. Each reserve may gain one card in each time unit."""
    contest: Contest | None = None
    last: Reveal | None = None
    """The latest outcome stays on the table until the next contest opens."""
    believed: Piles | None = None
    """This is set once cards have moved in another group."""
    apart: dict[Key, CardMemory] = {}

    @property
    def contests(self) -> list[Contest]:
        """Returns the open contests of all the groups, each once."""
        contests = []
        for contest in (self.contest, *(memory.contest for memory in self.apart.values())):
            if contest and contest not in contests:
                contests.append(contest)
        return contests

    def unknown(self) -> Self:
        return type(self)()

    @property
    def deck(self) -> list[str]:
        """Returns the cards that are not in a hand, among the discards, or drawn by the GM for the contest."""
        elsewhere = set(self.discard)
        for hand in self.hands:
            elsewhere.update(hand.cards)
        for contest in self.contests:
            elsewhere.update(contest.passive.drawn)
        return [card_id for card_id in DECK if card_id not in elsewhere]

    def hand(self, character_id: str) -> Hand:
        """Returns a character's hand. It is empty if they have never been dealt a card."""
        for hand in self.hands:
            if hand.character == character_id:
                return hand
        return Hand(character=character_id)

    def side_of(self, character_id: str) -> Side | None:
        """Returns the character's side of the open contest, or None if they are not in one."""
        if self.contest is None:
            return None
        role = self.contest.role_of(character_id)
        if role is None:
            return None
        return self.contest.sides[role]


def table_of(play: ArcanaPlay) -> Cards:
    """Returns the card table. Until the first deal, every card is in the deck."""
    table = card_state(play)
    return table if isinstance(table, Cards) else Cards()


def change_table(play: ArcanaPlay, **changes: Any) -> None:
    play.others[CARDS] = table_of(play).but(**changes)


def put_hand(play: ArcanaPlay, new_hand: Hand) -> None:
    """Replaces a character's hand, or adds it if they had none."""
    hands = {hand.character: hand for hand in table_of(play).hands}
    hands[new_hand.character] = new_hand
    change_table(play, hands=tuple(hands.values()))
    # The table now names the character, so undo must not take the character away from under it.
    play.relied_on.add(str(new_hand.character))


def change_side(play: ArcanaPlay, character_id: str, **changes: Any) -> None:
    """Changes a character's side of the open contest. The character must be in it."""
    contest = table_of(play).contest
    assert contest
    role = contest.role_of(character_id)
    assert role
    if role == "active":
        contest = contest.but(active=contest.active.but(**changes))
    else:
        contest = contest.but(passive=contest.passive.but(**changes))
    change_table(play, contest=contest)


def card_names(play: ArcanaPlay, *card_ids: str) -> list[Text]:
    """Returns the names of some cards, in the suits that the campaign shows."""
    return [card_name(card_id, play.ruleset.playing_card_suits) for card_id in card_ids]
