"""Dealing, drawing, placing and discarding cards."""

from typing import Literal

from pydantic import Field

from rules.core.mentions import CharacterId
from rules.errors import InvalidError, RuleError
from rules.games.arcana import legal_moves, piles
from rules.games.arcana.cards import CardId, is_apocrypha
from rules.games.arcana.commands.base import CardCommand, CardIds, check_cards_in
from rules.games.arcana.ruleset import MAIN_HAND_SIZE, RESERVE_SIZE
from rules.games.arcana.state import ArcanaPlay, Hand, HandPart, card_names, change_table, put_hand, table_of


def _hand_to_deal_to(play: ArcanaPlay, character_id: str) -> Hand:
    """Returns a character's hand. Raises RuleError if they have a card to place, or have played in the contest."""
    hand = table_of(play).hand(character_id)
    if hand.drawn:
        raise RuleError("place_first", character=play[character_id].name)
    side = table_of(play).side_of(character_id)
    if side and side.played:
        raise RuleError("already_played", character=play[character_id].name)
    return hand


def _finish_deal(play: ArcanaPlay, old_hand: Hand, main: list[str], reserve: list[str], event_code: str) -> None:
    """Stores the hand as a deal has left it, and announces the cards that are new."""
    new_hand = old_hand.but(main=tuple(main), reserve=tuple(reserve))
    # A deal to the reserve counts as the one card that it may gain in this time unit.
    if len(reserve) > len(old_hand.reserve):
        new_hand = new_hand.but(gained_at=table_of(play).time_unit)
    put_hand(play, new_hand)

    new_cards = [card_id for card_id in new_hand.cards if card_id not in old_hand.cards]
    play.emit(event_code, character=play[old_hand.character], count=len(new_cards))
    piles.announce_new_cards(play, old_hand.character, new_cards)


def _missing_from_main(play: ArcanaPlay, hand: Hand) -> int:
    return max(0, play.ruleset.deal_main - len(hand.main))


def _missing_from_hand(play: ArcanaPlay, hand: Hand) -> int:
    """Returns how many cards a full deal would add to the main hand and the reserve together."""
    missing_from_reserve = max(0, play.ruleset.deal_reserve - len(hand.reserve))
    return _missing_from_main(play, hand) + missing_from_reserve


def _move_apocrypha_to_main(main: list[str], reserve: list[str]) -> None:
    """Swaps each Apocrypha in the reserve for the newest ordinary card of the main hand. Both lists are changed."""
    misplaced = [card_id for card_id in reserve if is_apocrypha(card_id)]
    for apocrypha in misplaced:
        ordinary_cards = [card_id for card_id in main if not is_apocrypha(card_id)]
        if ordinary_cards:
            newest = ordinary_cards[-1]
            main.remove(newest)
            reserve.append(newest)
        reserve.remove(apocrypha)
        main.append(apocrypha)


def _deal_at_random(play: ArcanaPlay, character_id: str) -> None:
    """Fills a character's main hand and then their reserve, as far as the deck goes."""
    hand = _hand_to_deal_to(play, character_id)
    missing = _missing_from_hand(play, hand)
    if not missing:
        raise RuleError("hand_full", character=play[character_id].name)
    available = piles.drawable_count(play)
    if not available:
        raise RuleError("deck_empty")

    new_cards = piles.draw_cards(play, min(missing, available))
    for_main = _missing_from_main(play, hand)
    main = [*hand.main, *new_cards[:for_main]]
    reserve = [*hand.reserve, *new_cards[for_main:]]
    _move_apocrypha_to_main(main, reserve)
    _finish_deal(play, hand, main, reserve, "dealt")


class Deal(CardCommand):
    """Deals the named cards from the deck. If none is named, fills the main hand and the reserve at random."""

    gm_only = True
    type: Literal["deal"] = "deal"
    character: CharacterId
    main: CardIds = ()
    reserve: CardIds = ()

    def _deal_named_cards(self, play: ArcanaPlay) -> None:
        if set(self.main) & set(self.reserve):
            raise InvalidError("card_twice", field="reserve")
        hand = _hand_to_deal_to(play, self.character)
        check_cards_in(play, self.main + self.reserve, table_of(play).deck, "not_in_deck")
        if any(is_apocrypha(card_id) for card_id in self.reserve):
            raise RuleError("apocrypha_in_main")

        main = [*hand.main, *self.main]
        reserve = [*hand.reserve, *self.reserve]
        if len(main) > MAIN_HAND_SIZE:
            raise RuleError("main_full")
        if len(reserve) > RESERVE_SIZE:
            raise RuleError("reserve_full")
        _finish_deal(play, hand, main, reserve, "dealt_chosen")

    def run(self, play: ArcanaPlay) -> None:
        if self.main or self.reserve:
            self._deal_named_cards(play)
        else:
            _deal_at_random(play, self.character)


class DealParty(CardCommand):
    """Fills the hands of every player character who has room. It skips anyone in the contest or placing a card."""

    gm_only = True
    needs_party = True
    type: Literal["deal_party"] = "deal_party"

    def run(self, play: ArcanaPlay) -> None:
        table = table_of(play)
        character_ids = []
        for character in play.party_here:
            hand = table.hand(character.id)
            is_busy = hand.drawn or table.side_of(character.id)
            if not is_busy and _missing_from_hand(play, hand):
                character_ids.append(character.id)
        if not character_ids:
            raise RuleError("nobody_to_deal_to")

        # An empty deck refuses the first deal. If the deck runs out later, the others go without.
        _deal_at_random(play, character_ids[0])
        for character_id in character_ids[1:]:
            if piles.drawable_count(play):
                _deal_at_random(play, character_id)


class Draw(CardCommand):
    """Draws one card, which the holder looks at and then places."""

    type: Literal["draw"] = "draw"
    character: CharacterId

    def run(self, play: ArcanaPlay) -> None:
        hand = table_of(play).hand(self.character)
        refusal = legal_moves.draw_refusal(play, hand)
        if refusal:
            raise RuleError(refusal, character=play[self.character].name)
        card_id = piles.draw_cards(play, 1)[0]
        put_hand(play, hand.but(drawn=card_id))
        play.emit("drew", character=play[self.character], revealing=True)
        piles.announce_new_cards(play, self.character, [card_id])
        play.result["card"] = card_id


def _add_to_main(hand: Hand, card_id: str) -> Hand:
    """Returns the hand with one more main card. Raises RuleError if there is no room."""
    if not legal_moves.main_has_room(hand):
        raise RuleError("main_full")
    return hand.but(main=(*hand.main, card_id))


def _add_to_reserve(play: ArcanaPlay, hand: Hand, card_id: str) -> Hand:
    """Returns the hand with one more reserve card. Raises RuleError if the reserve cannot take it."""
    if is_apocrypha(card_id):
        raise RuleError("apocrypha_in_main")
    refusal = legal_moves.reserve_refusal(play, hand)
    if refusal:
        raise RuleError(refusal)
    return hand.but(reserve=(*hand.reserve, card_id), gained_at=table_of(play).time_unit)


class PlaceCard(CardCommand):
    """Puts the drawn card in the main hand or the reserve."""

    type: Literal["place"] = "place"
    character: CharacterId
    hand: HandPart
    push: CardId | None = Field(None, description="An Apocrypha pushes this from a full main hand to the reserve.")

    def run(self, play: ArcanaPlay) -> None:
        hand = table_of(play).hand(self.character)
        card_id = hand.drawn
        if card_id is None:
            raise RuleError("nothing_drawn", character=play[self.character].name)

        # An Apocrypha must go in the main hand. If that is full, the player chooses a card to make way.
        must_push = is_apocrypha(card_id) and self.hand == "main" and not legal_moves.main_has_room(hand)
        if must_push and not self.push:
            raise RuleError("push_needed", field="push")
        if self.push and not must_push:
            raise RuleError("push_needless", field="push")

        if self.push:
            check_cards_in(play, [self.push], hand.main, "not_in_main")
            hand = _add_to_reserve(play, hand.without(self.push), self.push)
            hand = hand.but(main=(*hand.main, card_id))
        elif self.hand == "main":
            hand = _add_to_main(hand, card_id)
        else:
            hand = _add_to_reserve(play, hand, card_id)
        put_hand(play, hand.but(drawn=None))

        event_code = "pushed" if self.push else "placed"
        play.emit(event_code, character=play[self.character], hand=play.game.words[self.hand])


class Discard(CardCommand):
    """Discards the named cards. If none is named, discards the whole hand."""

    gm_only = True
    for_archived = True
    type: Literal["discard"] = "discard"
    character: CharacterId
    cards: CardIds = ()

    def run(self, play: ArcanaPlay) -> None:
        hand = table_of(play).hand(self.character)
        card_ids = self.cards or hand.cards
        if not card_ids:
            raise RuleError("hand_empty", character=play[self.character].name)
        check_cards_in(play, card_ids, hand.cards, "not_in_hand")
        side = table_of(play).side_of(self.character)
        if side:
            check_cards_in(play, card_ids, hand.without(*side.cards_at_stake).cards, "card_at_stake")
        piles.discard(play, self.character, *card_ids)
        play.emit("discarded", character=play[self.character], cards=card_names(play, *card_ids), ids=card_ids)


class AdvanceTime(CardCommand):
    """Begins a new time unit, in which each reserve may gain one card."""

    gm_only = True
    type: Literal["advance_time"] = "advance_time"

    def run(self, play: ArcanaPlay) -> None:
        time_unit = table_of(play).time_unit + 1
        change_table(play, time_unit=time_unit)
        play.emit("time_unit_began", number=time_unit)


class Reshuffle(CardCommand):
    """Shuffles the discards back into the deck."""

    gm_only = True
    type: Literal["reshuffle"] = "reshuffle"

    def run(self, play: ArcanaPlay) -> None:
        if not table_of(play).discard:
            raise RuleError("no_discards")
        piles.reshuffle(play)


COMMANDS = (Deal, DealParty, Draw, PlaceCard, Discard, AdvanceTime, Reshuffle)
