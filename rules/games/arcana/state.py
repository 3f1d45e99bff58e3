"""Where the cards are. The deck is whatever is nowhere else, so it has no order for anyone to learn."""

from typing import Any, Literal

from rules.core.base import Frozen, Key
from rules.core.mentions import CharacterId
from rules.core.parts.cards import CARDS, card_state
from rules.core.play import Play
from rules.core.text import Name, Text
from rules.games.arcana.cards import DECK, CardId, Suit, card_name
from rules.games.arcana.clash import Reason, Role, Value
from rules.games.arcana.ruleset import ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter

ArcanaPlay = Play[ArcanaCharacter, ArcanaRuleset]
Place = Literal["main", "reserve"]


class Hand(Frozen):
    character: CharacterId
    main: tuple[CardId, ...] = ()
    reserve: tuple[CardId, ...] = ()
    drawn: CardId | None = None
    """Looked at, and yet to be placed."""
    gained_at: int | None = None
    """The time unit in which the reserve last gained a card."""

    @property
    def cards(self) -> tuple[str, ...]:
        return (*self.main, *self.reserve, *([self.drawn] if self.drawn else []))

    def without(self, *cards: str) -> "Hand":
        return self.but(
            main=tuple(card for card in self.main if card not in cards),
            reserve=tuple(card for card in self.reserve if card not in cards),
            drawn=None if self.drawn in cards else self.drawn,
        )


class Commitment(Frozen):
    """Cards that lie face down. They belong to their hand until the reveal, so a cancelled contest loses none."""

    main: tuple[CardId, ...] = ()
    reserve: tuple[CardId, ...] = ()
    spend: CardId | None = None
    bonus: int | None = None
    """What each rank gains, fixed as the cards are laid. Cards stored without it use the sheet at the reveal."""

    @property
    def cards(self) -> tuple[str, ...]:
        return (*self.main, *self.reserve)


class Side(Frozen):
    character: CharacterId | None = None
    skill: Key | None = None
    played: Commitment | None = None
    triggered: CardId | None = None
    values: tuple[int, ...] = ()
    """With no character: what the GM gave, or else `drawn` cards that each gain `bonus`."""
    drawn: tuple[CardId, ...] = ()
    bonus: int = 0

    @property
    def ready(self) -> bool:
        return not self.character or bool(self.played or self.triggered)

    @property
    def staked(self) -> tuple[str, ...]:
        """All that the reveal takes out of the character's hand, unless something intervenes."""
        played = self.played or Commitment()
        return tuple(dict.fromkeys(card for card in (*played.cards, played.spend, self.triggered) if card))


class Contest(Frozen):
    active: Side
    passive: Side
    suits: tuple[Suit, ...] = ()

    @property
    def sides(self) -> dict[Role, Side]:
        return {"active": self.active, "passive": self.passive}

    def role_of(self, character: str) -> Role | None:
        return next((role for role, side in self.sides.items() if side.character == character), None)

    def against(self, role: Role) -> Side:
        return self.passive if role == "active" else self.active


class Revealed(Frozen):
    character: CharacterId | None = None
    skill: Name | None = None
    field: Name | None = None
    """What the skill was taken for. It is kept apart, since the two together may be longer than a name."""
    values: tuple[Value, ...] = ()
    apocrypha: tuple[CardId, ...] = ()


class Reveal(Frozen):
    active: Revealed
    passive: Revealed
    winner: Role
    reason: Reason


class Cards(Frozen):
    hands: tuple[Hand, ...] = ()
    discard: tuple[CardId, ...] = ()
    face_down: dict[CardId, Key] = {}
    """The discards that were played in secret, each with the character who held it."""
    time_unit: int = 1
    contest: Contest | None = None
    last: Reveal | None = None

    @property
    def deck(self) -> list[str]:
        held = (card for hand in self.hands for card in hand.cards)
        elsewhere = {*self.discard, *held, *(self.contest.passive.drawn if self.contest else ())}
        return [card for card in DECK if card not in elsewhere]

    def hand(self, character: str) -> Hand:
        return next((hand for hand in self.hands if hand.character == character), Hand(character=character))

    def side_of(self, character: str) -> Side | None:
        role = self.contest and self.contest.role_of(character)
        return self.contest.sides[role] if self.contest and role else None


def table(play: ArcanaPlay) -> Cards:
    """Returns where the cards are. Until the first deal, they are all in the deck."""
    cards = card_state(play)
    return cards if isinstance(cards, Cards) else Cards()


def change_table(play: ArcanaPlay, **changes: Any) -> None:
    play.others[CARDS] = table(play).but(**changes)


def put_hand(play: ArcanaPlay, hand: Hand) -> None:
    hands = {each.character: each for each in (*table(play).hands, hand)}
    change_table(play, hands=tuple(hands.values()))
    play.relied_on.add(str(hand.character))


def change_side(play: ArcanaPlay, character: str, **changes: Any) -> None:
    contest = table(play).contest
    assert contest
    role = contest.role_of(character)
    assert role
    side = contest.sides[role].but(**changes)
    change_table(play, contest=contest.but(active=side) if role == "active" else contest.but(passive=side))


def named(play: ArcanaPlay, *cards: str) -> list[Text]:
    return [card_name(card, play.ruleset.playing_card_suits) for card in cards]
