"""This module says who is engaged with whom, and keeps the reactions that a move offers to the mover's foes.

Any move offers a shot to a foe on overwatch. Leaving an engagement offers an opportunity attack, unless the movement
is careful. On a board, `movement` decides by the cells of the route which of these a move earns.
"""

from rules.board.board_state import BoardState
from rules.board.standing import board_state_of
from rules.errors import RuleError
from rules.games.alpha.combat import actions
from rules.games.alpha.combat.stances import stance_in
from rules.games.alpha.state import AlphaCombatant, AlphaPlay, Offer, ReactionKind, combatant_of
from rules.tracker import order


def engaged_with(play: AlphaPlay, character_id: str) -> list[str]:
    """Returns the ids of those who are engaged with a character.

    On a board, neighbours on different sides are engaged. Without one, it takes a melee attack to engage two.
    """
    board_state = board_state_of(play)
    if board_state is None:
        return play.fight.engaged_with(character_id)
    return adjacent_opponents(play, board_state, character_id)


def adjacent_opponents(play: AlphaPlay, board_state: BoardState, character_id: str) -> list[str]:
    """Returns the ids of those who stand next to a character on a board, and are on another side."""
    if character_id not in board_state.tokens:
        return []

    own_side = combatant_of(play, character_id).side
    engaged_ids = []
    for other in order.present(play):
        if other.side != own_side and board_state.are_adjacent(character_id, other.character):
            engaged_ids.append(other.character)
    return engaged_ids


def _knows_of(play: AlphaPlay, watcher_id: str, other_id: str) -> bool:
    """Returns whether whoever plays the watcher may know that the other is in the fight."""
    readers = play.known_to(other_id)
    if readers is None:
        return True
    watcher = play[watcher_id]
    if watcher.owner is None:
        # The GM plays an NPC that nobody owns, and knows of everyone.
        return watcher.npc
    return watcher.owner in readers


def foes_able_to_react(play: AlphaPlay, mover_id: str) -> list[AlphaCombatant]:
    """Returns those on another side who can still act, and who know of the mover."""
    own_side = combatant_of(play, mover_id).side
    foes = []
    for other in play.fight.combatants:
        if other.side != own_side and order.can_act(play, other) and _knows_of(play, other.character, mover_id):
            foes.append(other)
    return foes


def is_on_overwatch(play: AlphaPlay, combatant: AlphaCombatant) -> bool:
    """Returns whether a combatant's stance grants a reaction shot that they have not yet taken."""
    stance = stance_in(play.ruleset, combatant.declared)
    return stance.overwatch and "overwatch" not in combatant.spent


def add_offers(play: AlphaPlay, new_offers: list[Offer]) -> None:
    """Adds offers to the fight. Each replaces an older one of its kind between the same two characters."""
    kept_offers = []
    for old in play.fight.offers:
        is_renewed = any(new.matches(old.kind, old.character, old.target) for new in new_offers)
        if not is_renewed:
            kept_offers.append(old)
    play.change_fight(offers=(*kept_offers, *new_offers))


def offer_reactions(play: AlphaPlay, mover_id: str, leaves_engagement: bool) -> None:
    """Offers the reactions to a move that is not made from cell to cell."""
    provoked_ids = []
    if leaves_engagement and not actions.moves_carefully(play, mover_id):
        provoked_ids = engaged_with(play, mover_id)

    offers = []
    for foe in foes_able_to_react(play, mover_id):
        if is_on_overwatch(play, foe):
            offers.append(Offer(kind="overwatch", character=foe.character, target=mover_id))
        if foe.character in provoked_ids:
            offers.append(Offer(kind="opportunity", character=foe.character, target=mover_id))
    add_offers(play, offers)


def open_offers(play: AlphaPlay) -> list[Offer]:
    """Returns the offers that can be taken now. Both parties must still be able to act, and the target be known."""
    fight = play.fight
    if not fight.offers or not fight.running:
        return []
    standing_ids = {combatant.character for combatant in fight.combatants if order.can_act(play, combatant)}
    offers = []
    for offer in fight.offers:
        both_stand = offer.character in standing_ids and offer.target in standing_ids
        if both_stand and _knows_of(play, offer.character, offer.target):
            offers.append(offer)
    return offers


def find_open_offer(play: AlphaPlay, kind: ReactionKind, character_id: str, target_id: str) -> Offer | None:
    for offer in open_offers(play):
        if offer.matches(kind, character_id, target_id):
            return offer
    return None


def take_offer(play: AlphaPlay, kind: ReactionKind, character_id: str, target_id: str) -> Offer:
    """Removes an offer from the fight and returns it. Raises RuleError if it is not open."""
    offer = find_open_offer(play, kind, character_id, target_id)
    if offer is None:
        raise RuleError("offer_gone")
    other_offers = [other for other in play.fight.offers if other != offer]
    play.change_fight(offers=tuple(other_offers))
    return offer


def spend_overwatch(play: AlphaPlay, character_id: str) -> None:
    """Uses up a character's one overwatch shot of the round, and withdraws the other shots that they were offered."""
    spent = combatant_of(play, character_id).spent
    play.change_combatant(character_id, spent=(*spent, "overwatch"))
    kept_offers = []
    for offer in play.fight.offers:
        if offer.kind != "overwatch" or offer.character != character_id:
            kept_offers.append(offer)
    play.change_fight(offers=tuple(kept_offers))
