"""This command buys what the Lord God does for a price, apart from repairs."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import CharacterCommand
from rules.core.figures import Step, Working
from rules.core.mentions import CharacterId
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.errors import ForbiddenError, InvalidError, RuleError
from rules.games.infinity.commands.recovery import check_alive, check_not_fighting
from rules.games.infinity.economy import ledger
from rules.games.infinity.economy.sums import Sum
from rules.games.infinity.injuries import health
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import RANKS, Rank
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


class BuyService(CharacterCommand):
    """Buys a service from the Lord God. The character pays, whoever the patient is.

    A resurrection costs the patient's whole worth, and each character can have only one.
    """

    type: Literal["buy_service"] = "buy_service"
    service: Literal["organ", "new_body", "lifting", "resurrection"]
    patient: CharacterId | None = None
    effect: Key | None = Field(None, description="The id of the effect to lift, if it is on the patient's sheet.")
    rank: Rank = Field("D", description="The rank of the effect to lift, which sets the price.")

    def _find_patient(self, play: InfinityPlay) -> InfinityCharacter:
        """Returns whoever is served. Raises ForbiddenError if the sender may not read their sheet."""
        patient = play[self.patient or self.character]
        if not play.by.reads(patient):
            raise ForbiddenError("not_yours", character=patient.name)
        return patient

    def _price(self, play: InfinityPlay) -> Sum:
        prices = play.ruleset.prices
        if self.service == "resurrection":
            return ledger.worth(self._find_patient(play).sheet)
        if self.service == "lifting":
            # Rank D costs the price once, rank C twice, and so on.
            rank_number = RANKS.index(self.rank) + 1
            return Sum(points=prices.lifting * rank_number)
        if self.service == "organ":
            return Sum(points=prices.organ)
        return Sum(points=prices.new_body)

    def _resurrect(self, play: InfinityPlay, patient: InfinityCharacter) -> None:
        if not patient.sheet.dead:
            raise RuleError("not_dead", character=patient.name)
        play.require_unless_forced(not patient.sheet.resurrected, "resurrected_before", character=patient.name)
        new_sheet = patient.sheet.unhurt().but(resurrected=True)
        play.put(patient.but(sheet=new_sheet))
        health.update_status(play, patient, patient.id)

    def _lift_effect(self, play: InfinityPlay, patient: InfinityCharacter) -> None:
        for effect in patient.effects:
            if effect.id == self.effect:
                effect_timing.drop_effect(play, patient.id, effect, "effect_removed")
                return
        raise InvalidError("effect_gone", field="effect")

    def _serve(self, play: InfinityPlay, patient: InfinityCharacter) -> None:
        """Carries the service out. A new organ or body changes nothing on the sheet."""
        if self.service == "resurrection":
            self._resurrect(play, patient)
            return
        check_alive(play, patient.id)
        if self.service == "lifting" and self.effect:
            self._lift_effect(play, patient)

    def run(self, play: InfinityPlay) -> None:
        play.require_unless_forced(play.ruleset.chapters.services, "chapter_off", name=WORDS.label("services"))
        ledger.check_between_films(play)
        patient_id = self._find_patient(play).id
        price = self._price(play)
        check_not_fighting(play, patient_id)

        service_name = WORDS[self.service]
        ledger_text = phrase(WORDS["service_for"], name=service_name, character=play[patient_id].name)
        ledger.transfer(play, self.character, price, Sum(), ledger_text)
        # The patient is looked up after the payment, because they may be the payer.
        payer = play[self.character]
        patient = play[patient_id]
        play.emit("served", character=payer, patient=patient, name=service_name, details={"price": str(price)})
        self._serve(play, patient)
        play.result |= {"price": str(price), "balance": str(ledger.balance(payer.sheet))}

    def preview(self, play: InfinityPlay) -> Working:
        """Shows the price beside what the payer holds."""
        balance = ledger.balance(play[self.character].sheet)
        return Working(
            steps=(Step(label=WORDS["held"], shows=str(balance)),),
            result=str(self._price(play)),
            caption=phrase(WORDS["price_of"], name=WORDS[self.service]),
        )


COMMANDS = (BuyService,)
