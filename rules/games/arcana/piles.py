"""Taking cards from the deck, and putting them on the discard pile."""

from rules.errors import RuleError
from rules.games.arcana.cards import is_apocrypha
from rules.games.arcana.state import ArcanaPlay, card_names, change_table, put_hand, table_of


def reshuffle(play: ArcanaPlay) -> None:
    """Returns the discards to the deck. The deck is every card that is nowhere else, so emptying the pile is enough."""
    play.emit("reshuffled", count=len(table_of(play).discard))
    change_table(play, discard=(), face_down={})


def drawable_count(play: ArcanaPlay) -> int:
    """Returns how many cards can be drawn. The discards count too, if the house rules refill an empty deck."""
    table = table_of(play)
    count = len(table.deck)
    if play.ruleset.reshuffle_when_empty:
        count += len(table.discard)
    return count


def draw_cards(play: ArcanaPlay, count: int) -> list[str]:
    """Returns the ids of cards picked at random from the deck. Raises RuleError if there are too few.

    A card counts as part of the deck until it is put somewhere else. So the caller must do that before it draws again.
    """
    if count > drawable_count(play):
        raise RuleError("deck_empty")
    play.revealing = True
    table = table_of(play)
    deck = table.deck
    if count <= len(deck):
        return play.server_dice.sample(deck, count)

    # The rest of the deck is drawn first, and the cards that are still needed come from the discards.
    reshuffle(play)
    from_deck = play.server_dice.sample(deck, len(deck))
    from_discards = play.server_dice.sample(table.discard, count - len(deck))
    return from_deck + from_discards


def discard(play: ArcanaPlay, character_id: str, *card_ids: str) -> None:
    """Moves cards from a character's hand to the discard pile. A hidden character's cards go there face down."""
    table = table_of(play)
    put_hand(play, table.hand(character_id).without(*card_ids))
    change_table(play, discard=(*table.discard, *card_ids))
    known_to_everyone = play.known_to(character_id) is None
    if not known_to_everyone:
        turn_face_down(play, character_id, card_ids)


def turn_face_down(play: ArcanaPlay, character_id: str, card_ids: tuple[str, ...]) -> None:
    """Hides some discards from everyone but the GM and the player who held them, until the next shuffle."""
    face_down = dict(table_of(play).face_down)
    for card_id in card_ids:
        face_down[card_id] = str(character_id)
    change_table(play, face_down=face_down)


def announce_new_cards(play: ArcanaPlay, character_id: str, card_ids: list[str]) -> None:
    """Tells the holder which cards they got. Everyone is told of an Apocrypha, since it lies face up."""
    holder = play[character_id]
    secret_ids = [card_id for card_id in card_ids if not is_apocrypha(card_id)]
    if secret_ids:
        play.emit("looked", character=holder, cards=card_names(play, *secret_ids), ids=secret_ids, only=holder.keepers)
    for card_id in card_ids:
        if is_apocrypha(card_id):
            play.emit("apocrypha_shown", character=holder, card=card_names(play, card_id), ids=[card_id])
