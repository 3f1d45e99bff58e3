"""Turning an Apocrypha against its holder, and answering with a Gospel."""

from typing import Literal

from rules.core.mentions import CharacterId
from rules.errors import ForbiddenError, InvalidError, RuleError
from rules.games.arcana import piles, rights
from rules.games.arcana.cards import CardId, is_apocrypha, is_gospel
from rules.games.arcana.commands.base import CardCommand, check_among, open_contest
from rules.games.arcana.state import ArcanaPlay, change_side, named, table


class Trigger(CardCommand):
    """Makes the holder of an Apocrypha fail critically, unless a Gospel answers before the reveal."""

    type: Literal["trigger"] = "trigger"
    card: CardId

    def run(self, play: ArcanaPlay) -> None:
        # Checked first, or the refusal would tell whether an opponent holds some other card.
        if not is_apocrypha(self.card):
            raise InvalidError("not_an_apocrypha", field="card")
        contest = open_contest(play)
        for role, side in contest.sides.items():
            holder = play[side.character] if side.character else None
            if holder and play.by.knows(holder) and self.card in table(play).hand(holder.id).main:
                if not play.by.gm and not rights.may_trigger(play, contest, role):
                    raise ForbiddenError("not_your_trigger")
                play.limit(rights.may_trigger(play, contest, role), "not_your_trigger")
                if self.card not in rights.fitting(play, contest, role):
                    raise RuleError("already_triggered" if side.triggered else "wrong_suit", character=holder.name)
                change_side(play, holder.id, triggered=self.card)
                play.emit("triggered", character=holder, card=named(play, self.card), ids=[self.card])
                return
        raise RuleError("not_held_in_contest", card=named(play, self.card))


class Redeem(CardCommand):
    """Discards a Gospel together with an Apocrypha, and lifts the failure if that one was triggered."""

    type: Literal["redeem"] = "redeem"
    character: CharacterId
    gospel: CardId
    apocrypha: CardId

    def run(self, play: ArcanaPlay) -> None:
        if not is_gospel(self.gospel):
            raise InvalidError("not_a_gospel", field="gospel")
        if not is_apocrypha(self.apocrypha):
            raise InvalidError("not_an_apocrypha", field="apocrypha")
        hand, side = table(play).hand(self.character), table(play).side_of(self.character)
        pair = (self.gospel, self.apocrypha)
        if hand.drawn in pair:
            raise RuleError("place_first", character=play[self.character].name)
        check_among(play, pair, hand.cards, "not_in_hand")
        check_among(play, pair, rights.free_cards(play, hand), "card_at_stake")
        piles.discard(play, self.character, *pair)
        gospel, apocrypha = named(play, *pair)
        play.emit("redeemed", character=play[self.character], gospel=gospel, apocrypha=apocrypha, ids=pair)
        if side and side.triggered == self.apocrypha:
            change_side(play, self.character, triggered=None)
            play.emit("failure_lifted", character=play[self.character])


COMMANDS = (Trigger, Redeem)
