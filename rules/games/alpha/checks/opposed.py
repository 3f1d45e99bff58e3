"""This module rolls an opposed check. Both sides roll, the higher total wins, and a tie is rolled again."""

from typing import NamedTuple

from rules.core.events import Readers, narrowest
from rules.dice.source import Dice, Die
from rules.games.alpha.checks.prepared import PreparedCheck
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay


class Contestant(NamedTuple):
    """A contestant is one side of an opposed check."""

    character: AlphaCharacter
    check: PreparedCheck


class _Roll(NamedTuple):
    """This is what one contestant rolled."""

    character: AlphaCharacter
    check: PreparedCheck
    natural: int
    shown_dice: list[Die]

    @property
    def total(self) -> int:
        return self.check.total(self.natural)


def _roll(contestant: Contestant, dice: Dice) -> _Roll:
    natural, shown_dice = contestant.check.roll(dice)
    return _Roll(contestant.character, contestant.check, natural, shown_dice)


def _dice_for_next_roll(play: AlphaPlay, dice: Dice, opponent: AlphaCharacter) -> Dice:
    """Returns the same dice while the faces that the sender typed last, and after that the server's."""
    # Whether more faces were needed would show a tie, and so the base of an opponent whose sheet is closed.
    if dice.exhausted or not play.by.reads(opponent):
        return play.server_dice
    return dice


def _report(play: AlphaPlay, roll: _Roll, readers: Readers, result_key: str) -> None:
    """Logs one side's roll. Its total goes in the command's result only if the sender may read that side's sheet."""
    play.emit(
        "contested",
        character=roll.character,
        check=roll.check.name,
        dice=roll.shown_dice,
        details={"terms": roll.check.terms, "total": roll.total},
        only=readers,
    )
    play.result[result_key] = roll.total if play.by.reads(roll.character) else None


def _announce_winner(play: AlphaPlay, winning_roll: _Roll, readers: Readers) -> None:
    """Logs who won, and the triggers that their roll sets off. Winning counts as a success, whatever the total."""
    winner = winning_roll.character
    play.emit("won_contest", character=winner, only=readers)
    for trigger in winning_roll.check.triggers:
        if winning_roll.natural >= trigger.at:
            play.emit("triggered", character=winner, name=trigger.name, only=narrowest(readers, winner.open_to))


def roll_opposed(play: AlphaPlay, own: Contestant, opponent: Contestant, secret: bool) -> None:
    """Rolls both sides until one wins, logs every roll, and puts the outcome in the command's result."""
    readers = narrowest(play.privately(secret), play.known_to(own.character.id), play.known_to(opponent.character.id))
    dice = play.dice
    while True:
        own_roll = _roll(own, dice)
        dice = _dice_for_next_roll(play, dice, opponent.character)
        opponent_roll = _roll(opponent, dice)
        dice = _dice_for_next_roll(play, dice, opponent.character)
        _report(play, own_roll, readers, "total")
        _report(play, opponent_roll, readers, "opponent_total")
        if own_roll.total != opponent_roll.total:
            break

    has_won = own_roll.total > opponent_roll.total
    play.result["success"] = has_won
    _announce_winner(play, own_roll if has_won else opponent_roll, readers)
