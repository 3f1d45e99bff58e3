"""Turning an Apocrypha against its holder, and cancelling one with a Gospel."""

from typing import Literal

from rules.core.mentions import CharacterId
from rules.errors import ForbiddenError, InvalidError, RuleError
from rules.games.arcana import legal_moves, piles
from rules.games.arcana.cards import CardId, is_apocrypha, is_gospel
from rules.games.arcana.clash import Role
from rules.games.arcana.commands.base import CardCommand, check_cards_in, require_contest
from rules.games.arcana.sheet import ArcanaCharacter
from rules.games.arcana.state import ArcanaPlay, Contest, card_names, change_side, table_of


def _find_holder(play: ArcanaPlay, contest: Contest, card_id: str) -> tuple[Role, ArcanaCharacter]:
    """Returns the side and the character who have a card in their main hand.

    Raises RuleError if nobody in the contest has it, or the sender does not know of the one who has.
    """
    for role, side in contest.sides.items():
        if not side.character:
            continue
        character = play[side.character]
        if play.by.knows(character) and card_id in table_of(play).hand(character.id).main:
            return role, character
    raise RuleError("not_held_in_contest", card=card_names(play, card_id))


class Trigger(CardCommand):
    """Makes the holder of an Apocrypha fail critically, unless a Gospel cancels it before the reveal."""

    is_about_the_contest = True
    type: Literal["trigger"] = "trigger"
    card: CardId

    def run(self, play: ArcanaPlay) -> None:
        # This is checked first. Otherwise the refusal would tell whether an opponent holds some other card.
        if not is_apocrypha(self.card):
            raise InvalidError("not_an_apocrypha", field="card")
        contest = require_contest(play)
        role, holder = _find_holder(play, contest, self.card)

        # A player without the right is refused. The GM can force it.
        has_the_right = legal_moves.may_trigger(play, contest, role)
        if not has_the_right and not play.by.gm:
            raise ForbiddenError("not_your_trigger")
        play.require_unless_forced(has_the_right, "not_your_trigger")

        if contest.sides[role].triggered:
            raise RuleError("already_triggered", character=holder.name)
        if self.card not in legal_moves.triggerable_cards(play, contest, role):
            raise RuleError("wrong_suit", character=holder.name)

        change_side(play, holder.id, triggered=self.card)
        play.emit("triggered", character=holder, card=card_names(play, self.card), ids=[self.card])


class Redeem(CardCommand):
    """Discards a Gospel together with an Apocrypha. If that Apocrypha was triggered, its holder no longer fails."""

    type: Literal["redeem"] = "redeem"
    character: CharacterId
    gospel: CardId
    apocrypha: CardId

    def run(self, play: ArcanaPlay) -> None:
        if not is_gospel(self.gospel):
            raise InvalidError("not_a_gospel", field="gospel")
        if not is_apocrypha(self.apocrypha):
            raise InvalidError("not_an_apocrypha", field="apocrypha")

        character = play[self.character]
        hand = table_of(play).hand(self.character)
        pair = (self.gospel, self.apocrypha)
        if hand.drawn in pair:
            raise RuleError("place_first", character=character.name)
        check_cards_in(play, pair, hand.cards, "not_in_hand")
        check_cards_in(play, pair, legal_moves.unplayed_cards(play, hand), "card_at_stake")

        piles.discard(play, self.character, *pair)
        gospel_name, apocrypha_name = card_names(play, *pair)
        play.emit("redeemed", character=character, gospel=gospel_name, apocrypha=apocrypha_name, ids=pair)

        side = table_of(play).side_of(self.character)
        if side and side.triggered == self.apocrypha:
            change_side(play, self.character, triggered=None)
            play.emit("failure_lifted", character=character)


COMMANDS = (Trigger, Redeem)
