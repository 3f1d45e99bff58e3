"""Who may do what with a hand. Commands refuse by these, and pages offer by them."""

from rules.games.arcana.cards import DECK, is_apocrypha, is_gospel
from rules.games.arcana.clash import Role
from rules.games.arcana.ruleset import MAIN_HAND, RESERVE_HAND
from rules.games.arcana.state import ArcanaPlay, Contest, Hand, table


def reserve_obstacle(play: ArcanaPlay, hand: Hand) -> str | None:
    """The code of whatever keeps the reserve from gaining a card."""
    if len(hand.reserve) >= RESERVE_HAND:
        return "reserve_full"
    return "reserve_gained" if hand.gained_at == table(play).time_unit else None


def main_has_room(hand: Hand) -> bool:
    return len(hand.main) < MAIN_HAND


def draw_obstacle(play: ArcanaPlay, hand: Hand) -> str | None:
    if hand.drawn:
        return "place_first"
    side = table(play).side_of(hand.character)
    if side and (side.played or not play.ruleset.draw_in_contest):
        return "draw_in_contest"
    return "no_room" if not main_has_room(hand) and reserve_obstacle(play, hand) else None


def free_cards(play: ArcanaPlay, hand: Hand) -> list[str]:
    """Those in the two hands that have not been laid face down."""
    side = table(play).side_of(hand.character)
    down = (*side.played.cards, side.played.spend) if side and side.played else ()
    return [card for card in (*hand.main, *hand.reserve) if card not in down]


def redemptions(play: ArcanaPlay, hand: Hand) -> list[tuple[str, str]]:
    free = free_cards(play, hand)
    return [
        (gospel, apocrypha) for apocrypha in free if is_apocrypha(apocrypha) for gospel in free if is_gospel(gospel)
    ]


def fitting(play: ArcanaPlay, contest: Contest, role: Role) -> list[str]:
    """The Apocrypha that could be triggered against one side."""
    side = contest.sides[role]
    if not side.character or side.triggered:
        return []
    return [
        card
        for card in table(play).hand(side.character).main
        if is_apocrypha(card) and DECK[card].suit in contest.suits
    ]


def may_trigger(play: ArcanaPlay, contest: Contest, role: Role) -> bool:
    """Between players it is the opponent's right alone. Otherwise it is the GM's, and an NPC's opponent's too."""
    holder, opponent = contest.sides[role].character, contest.against(role).character
    assert holder
    player = play[opponent].owner if opponent and not play[opponent].npc else None
    is_that_player = play.by.plays and player is not None and player == play.by.id
    if play[holder].npc:
        return play.by.gm or (is_that_player and play.ruleset.players_trigger_npcs)
    return is_that_player if player else play.by.gm
