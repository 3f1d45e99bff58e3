"""Dealing, drawing, placing and discarding."""

from typing import Literal

from pydantic import Field

from rules.core.mentions import CharacterId
from rules.errors import InvalidError, RuleError
from rules.games.arcana import piles, rights
from rules.games.arcana.cards import CardId, is_apocrypha
from rules.games.arcana.commands.base import CardCommand, CardIds, check_among
from rules.games.arcana.ruleset import MAIN_HAND, RESERVE_HAND
from rules.games.arcana.state import ArcanaPlay, Hand, Place, change_table, named, put_hand, table


def _hand_to_deal_to(play: ArcanaPlay, character: str) -> Hand:
    hand, side = table(play).hand(character), table(play).side_of(character)
    if hand.drawn:
        raise RuleError("place_first", character=play[character].name)
    if side and side.played:
        raise RuleError("already_played", character=play[character].name)
    return hand


def _receive(play: ArcanaPlay, hand: Hand, main: list[str], reserve: list[str], code: str) -> None:
    new = [card for card in (*main, *reserve) if card not in hand.cards]
    gained_at = table(play).time_unit if len(reserve) > len(hand.reserve) else hand.gained_at
    put_hand(play, hand.but(main=tuple(main), reserve=tuple(reserve), gained_at=gained_at))
    play.emit(code, character=play[hand.character], count=len(new))
    piles.announce(play, hand.character, new)


def _shortfall(play: ArcanaPlay, hand: Hand) -> tuple[int, int]:
    return max(0, play.ruleset.deal_main - len(hand.main)), max(0, play.ruleset.deal_reserve - len(hand.reserve))


def _fill(play: ArcanaPlay, character: str) -> None:
    hand = _hand_to_deal_to(play, character)
    for_main, for_reserve = _shortfall(play, hand)
    if not for_main + for_reserve:
        raise RuleError("hand_full", character=play[character].name)
    new = piles.take(play, max(1, min(for_main + for_reserve, piles.available(play))))
    main, reserve = [*hand.main, *new[:for_main]], [*hand.reserve, *new[for_main:]]
    for apocrypha in [card for card in reserve if is_apocrypha(card)]:
        # It takes the place of the newest ordinary card of the main hand.
        pushed = [card for card in main if not is_apocrypha(card)][-1:]
        main = [*(card for card in main if card not in pushed), apocrypha]
        reserve = [*(card for card in reserve if card != apocrypha), *pushed]
    _receive(play, hand, main, reserve, "dealt")


class Deal(CardCommand):
    """With card ids, takes just those from the deck. With neither list, fills both hands at random."""

    gm_only = True
    type: Literal["deal"] = "deal"
    character: CharacterId
    main: CardIds = ()
    reserve: CardIds = ()

    def run(self, play: ArcanaPlay) -> None:
        if not self.main + self.reserve:
            _fill(play, self.character)
            return
        if set(self.main) & set(self.reserve):
            raise InvalidError("card_twice", field="reserve")
        hand = _hand_to_deal_to(play, self.character)
        check_among(play, self.main + self.reserve, table(play).deck, "not_in_deck")
        if any(map(is_apocrypha, self.reserve)):
            raise RuleError("apocrypha_in_main")
        main, reserve = [*hand.main, *self.main], [*hand.reserve, *self.reserve]
        if len(main) > MAIN_HAND or len(reserve) > RESERVE_HAND:
            raise RuleError("main_full" if len(main) > MAIN_HAND else "reserve_full")
        _receive(play, hand, main, reserve, "dealt_chosen")


class DealParty(CardCommand):
    """Fills the hands of every player character who has room."""

    gm_only = True
    needs_party = True
    type: Literal["deal_party"] = "deal_party"

    def run(self, play: ArcanaPlay) -> None:
        hands = [table(play).hand(each.id) for each in play.party if not table(play).side_of(each.id)]
        short = [hand for hand in hands if any(_shortfall(play, hand)) and not hand.drawn]
        if not short:
            raise RuleError("nobody_to_deal_to")
        _fill(play, short[0].character)
        for hand in short[1:]:
            if piles.available(play):
                _fill(play, hand.character)


class Draw(CardCommand):
    """Draws one card, to be looked at and then placed."""

    type: Literal["draw"] = "draw"
    character: CharacterId

    def run(self, play: ArcanaPlay) -> None:
        hand = table(play).hand(self.character)
        if obstacle := rights.draw_obstacle(play, hand):
            raise RuleError(obstacle, character=play[self.character].name)
        (card,) = piles.take(play, 1)
        put_hand(play, hand.but(drawn=card))
        play.emit("drew", character=play[self.character], revealing=True)
        piles.announce(play, self.character, [card])
        play.result["card"] = card


class PlaceCard(CardCommand):
    """Puts the drawn card in the main hand or the reserve."""

    type: Literal["place"] = "place"
    character: CharacterId
    hand: Place
    push: CardId | None = Field(None, description="What an Apocrypha pushes from a full main hand to the reserve.")

    def run(self, play: ArcanaPlay) -> None:
        hand = table(play).hand(self.character)
        if hand.drawn is None:
            raise RuleError("nothing_drawn", character=play[self.character].name)
        card, hand = hand.drawn, hand.but(drawn=None)
        pushes = is_apocrypha(card) and self.hand == "main" and not rights.main_has_room(hand)
        if pushes != bool(self.push):
            raise RuleError("push_needed" if pushes else "push_needless", field="push")
        if self.hand == "main" and not pushes and not rights.main_has_room(hand):
            raise RuleError("main_full")
        if self.push:
            check_among(play, [self.push], hand.main, "not_in_main")
        if to_reserve := card if self.hand == "reserve" else self.push:
            hand = self._with_reserve(play, hand.without(to_reserve), to_reserve)
        put_hand(play, hand.but(main=(*hand.main, card)) if self.hand == "main" else hand)
        play.emit("pushed" if pushes else "placed", character=play[self.character], hand=play.game.words[self.hand])

    def _with_reserve(self, play: ArcanaPlay, hand: Hand, card: str) -> Hand:
        if obstacle := "apocrypha_in_main" if is_apocrypha(card) else rights.reserve_obstacle(play, hand):
            raise RuleError(obstacle)
        return hand.but(reserve=(*hand.reserve, card), gained_at=table(play).time_unit)


class Discard(CardCommand):
    """Discards the named cards, or with none the whole hand."""

    gm_only = True
    for_archived = True
    type: Literal["discard"] = "discard"
    character: CharacterId
    cards: CardIds = ()

    def run(self, play: ArcanaPlay) -> None:
        hand, side = table(play).hand(self.character), table(play).side_of(self.character)
        cards = self.cards or hand.cards
        if not cards:
            raise RuleError("hand_empty", character=play[self.character].name)
        check_among(play, cards, hand.cards, "not_in_hand")
        check_among(play, cards, set(hand.cards) - set(side.staked if side else ()), "card_at_stake")
        piles.discard(play, self.character, *cards)
        play.emit("discarded", character=play[self.character], cards=named(play, *cards), ids=cards)


class AdvanceTime(CardCommand):
    """Begins a new time unit, in which each reserve may gain one card."""

    gm_only = True
    type: Literal["advance_time"] = "advance_time"

    def run(self, play: ArcanaPlay) -> None:
        change_table(play, time_unit=table(play).time_unit + 1)
        play.emit("time_unit_began", number=table(play).time_unit)


class Reshuffle(CardCommand):
    """Shuffles the discards back into the deck."""

    gm_only = True
    type: Literal["reshuffle"] = "reshuffle"

    def run(self, play: ArcanaPlay) -> None:
        if not table(play).discard:
            raise RuleError("no_discards")
        piles.reshuffle(play)


COMMANDS = (Deal, DealParty, Draw, PlaceCard, Discard, AdvanceTime, Reshuffle)
