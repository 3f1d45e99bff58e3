"""What the Lord God does for a price, besides repairs."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import CharacterCommand
from rules.core.figures import Step, Working
from rules.core.mentions import CharacterId
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.errors import ForbiddenError, InvalidError, RuleError
from rules.games.infinity import health, ledger
from rules.games.infinity.commands.recovery import check_alive, check_not_fighting
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.sums import Sum
from rules.games.infinity.traits import RANKS, WORDS, Rank


class BuyService(CharacterCommand):
    """The character pays, whoever is served. A resurrection costs the patient's whole worth, and is had once."""

    type: Literal["buy_service"] = "buy_service"
    service: Literal["organ", "new_body", "lifting", "resurrection"]
    patient: CharacterId | None = None
    effect: Key | None = Field(None, description="The one to be lifted, if it is on the sheet.")
    rank: Rank = Field("D", description="Of what is lifted.")

    def served(self, play: InfinityPlay) -> InfinityCharacter:
        patient = play[self.patient or self.character]
        if not play.by.reads(patient):
            raise ForbiddenError("not_yours", character=patient.name)
        return patient

    def price(self, play: InfinityPlay) -> Sum:
        prices = play.ruleset.prices
        if self.service == "resurrection":
            return ledger.worth(self.served(play).sheet)
        if self.service == "lifting":
            return Sum(points=prices.lifting * (RANKS.index(self.rank) + 1))
        return Sum(points=prices.organ if self.service == "organ" else prices.new_body)

    def _resurrect(self, play: InfinityPlay, patient: InfinityCharacter) -> None:
        if not patient.sheet.dead:
            raise RuleError("not_dead", character=patient.name)
        play.limit(not patient.sheet.resurrected, "resurrected_before", character=patient.name)
        play.put(patient.but(sheet=patient.sheet.unhurt().but(resurrected=True)))
        health.settle(play, patient, patient.id)

    def _lift(self, play: InfinityPlay, patient: InfinityCharacter) -> None:
        effect = next((each for each in patient.effects if each.id == self.effect), None)
        if effect is None:
            raise InvalidError("effect_gone", field="effect")
        effect_timing.drop_effect(play, patient.id, effect, "effect_removed")

    def run(self, play: InfinityPlay) -> None:
        play.limit(play.ruleset.chapters.services, "chapter_off", name=WORDS.label("services"))
        ledger.check_with_the_lord_god(play)
        patient, price = self.served(play).id, self.price(play)
        check_not_fighting(play, patient)
        name = phrase(WORDS["service_for"], name=WORDS[self.service], character=play[patient].name)
        ledger.transfer(play, self.character, price, Sum(), name)
        payer, balance = play[self.character], str(ledger.balance(play[self.character].sheet))
        play.emit(
            "served", character=payer, patient=play[patient], name=WORDS[self.service], details={"price": str(price)}
        )
        if self.service == "resurrection":
            self._resurrect(play, play[patient])
        else:
            check_alive(play, patient)
        if self.service == "lifting" and self.effect:
            self._lift(play, play[patient])
        play.result |= {"price": str(price), "balance": balance}

    def preview(self, play: InfinityPlay) -> Working:
        held = Step(label=WORDS["held"], shows=str(ledger.balance(play[self.character].sheet)))
        return Working(
            steps=(held,), result=str(self.price(play)), caption=phrase(WORDS["price_of"], name=WORDS[self.service])
        )


COMMANDS = (BuyService,)
