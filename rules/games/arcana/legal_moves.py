"""What may be done with a hand, and by whom.

Commands ask these functions what to refuse, and pages ask them what to offer, so the two always agree.
"""

from rules.games.arcana.cards import DECK, is_apocrypha, is_gospel
from rules.games.arcana.clash import Role
from rules.games.arcana.ruleset import MAIN_HAND_SIZE, RESERVE_SIZE
from rules.games.arcana.state import ArcanaPlay, Contest, Hand, table_of


def main_has_room(hand: Hand) -> bool:
    return len(hand.main) < MAIN_HAND_SIZE


def reserve_refusal(play: ArcanaPlay, hand: Hand) -> str | None:
    """Returns the error code that says why the reserve cannot gain a card. Returns None if it can."""
    if len(hand.reserve) >= RESERVE_SIZE:
        return "reserve_full"
    # The reserve gains only one card in each time unit.
    if hand.gained_at == table_of(play).time_unit:
        return "reserve_gained"
    return None


def draw_refusal(play: ArcanaPlay, hand: Hand) -> str | None:
    """Returns the error code that says why the character cannot draw a card. Returns None if they can."""
    if hand.drawn:
        return "place_first"
    # A house rule lets characters draw during their own contest, but only until they have played.
    side = table_of(play).side_of(hand.character)
    if side and (side.played or not play.ruleset.draw_in_contest):
        return "draw_in_contest"
    if not main_has_room(hand) and reserve_refusal(play, hand):
        return "no_room"
    return None


def unplayed_cards(play: ArcanaPlay, hand: Hand) -> list[str]:
    """Returns the cards in the main hand and the reserve that have not been laid down in the open contest."""
    side = table_of(play).side_of(hand.character)
    if side and side.played:
        hand = hand.without(*side.played.cards)
        if side.played.spend:
            hand = hand.without(side.played.spend)
    return [*hand.main, *hand.reserve]


def redeemable_pairs(play: ArcanaPlay, hand: Hand) -> list[tuple[str, str]]:
    """Returns every pair of a Gospel and an Apocrypha that the holder could discard together. Any suits will do."""
    card_ids = unplayed_cards(play, hand)
    gospels = [card_id for card_id in card_ids if is_gospel(card_id)]
    pairs = []
    for card_id in card_ids:
        if is_apocrypha(card_id):
            for gospel in gospels:
                pairs.append((gospel, card_id))
    return pairs


def triggerable_cards(play: ArcanaPlay, contest: Contest, role: Role) -> list[str]:
    """Returns the Apocrypha that one side holds in the contest's suits. A side can be triggered only once."""
    side = contest.sides[role]
    if not side.character or side.triggered:
        return []
    card_ids = []
    for card_id in table_of(play).hand(side.character).main:
        if is_apocrypha(card_id) and DECK[card_id].suit in contest.suits:
            card_ids.append(card_id)
    return card_ids


def _opposing_player_id(play: ArcanaPlay, contest: Contest, role: Role) -> str | None:
    """Returns the id of the player who opposes one side. Returns None if no player does."""
    opponent_id = contest.opponent_of(role).character
    if not opponent_id or play[opponent_id].npc:
        return None
    return play[opponent_id].owner


def may_trigger(play: ArcanaPlay, contest: Contest, role: Role) -> bool:
    """Returns whether the sender may trigger an Apocrypha that the character on one side holds.

    Between two players, only the opponent may. Otherwise the GM may. A house rule also lets a player trigger the
    Apocrypha of an opposing NPC.
    """
    holder_id = contest.sides[role].character
    assert holder_id
    player_id = _opposing_player_id(play, contest, role)
    if player_id is None:
        return play.by.gm
    sender_is_opponent = play.by.plays and play.by.id == player_id
    if play[holder_id].npc:
        return play.by.gm or (sender_is_opponent and play.ruleset.players_trigger_npcs)
    return sender_is_opponent
