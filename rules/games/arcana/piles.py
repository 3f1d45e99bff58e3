"""Taking cards from the deck, and putting them on the discards."""

from rules.errors import RuleError
from rules.games.arcana.cards import is_apocrypha
from rules.games.arcana.state import ArcanaPlay, change_table, named, put_hand, table


def reshuffle(play: ArcanaPlay) -> None:
    play.emit("reshuffled", count=len(table(play).discard))
    change_table(play, discard=(), face_down={})


def available(play: ArcanaPlay) -> int:
    return len(table(play).deck) + len(table(play).discard) * play.ruleset.reshuffle_when_empty


def take(play: ArcanaPlay, count: int) -> list[str]:
    """Cards at random. The caller must put them somewhere before it takes more."""
    if count > available(play):
        raise RuleError("deck_empty")
    play.revealing = True
    deck, discard = table(play).deck, table(play).discard
    if count <= len(deck):
        return play.server_dice.sample(deck, count)
    reshuffle(play)
    return play.server_dice.sample(deck, len(deck)) + play.server_dice.sample(discard, count - len(deck))


def discard(play: ArcanaPlay, character: str, *cards: str) -> None:
    put_hand(play, table(play).hand(character).without(*cards))
    change_table(play, discard=(*table(play).discard, *cards))
    if play.known_to(character) is not None:
        turn_face_down(play, character, cards)


def turn_face_down(play: ArcanaPlay, character: str, cards: tuple[str, ...]) -> None:
    """Keeps some discards from everyone but the GM and the player who held them, until the next shuffle."""
    change_table(play, face_down=table(play).face_down | dict.fromkeys(cards, str(character)))


def announce(play: ArcanaPlay, character: str, cards: list[str]) -> None:
    """Tells the holder what came, and everyone of an Apocrypha."""
    holder = play[character]
    if secret := [card for card in cards if not is_apocrypha(card)]:
        play.emit("looked", character=holder, cards=named(play, *secret), ids=secret, only=holder.keepers)
    for card in filter(is_apocrypha, cards):
        play.emit("apocrypha_shown", character=holder, card=named(play, card), ids=[card])
