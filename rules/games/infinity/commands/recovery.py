"""Rest, first aid, long-term care, regrowth and the Lord God's repair."""

from math import ceil
from typing import Annotated, Literal

from pydantic import Field

from rules.core.base import Amount, Key, Label, Level, Score, Typed
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.effects import Until
from rules.core.figures import Working
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import phrase
from rules.core.time.clock import DAY, HOUR
from rules.core.time.effect_timing import add_effect
from rules.dice.odds import Odds
from rules.errors import ForbiddenError, InvalidError, RuleError
from rules.games.infinity import actions, conditions, derived, health, ledger, pools, repairs
from rules.games.infinity.effects import InfinityEffectBody
from rules.games.infinity.ledger import Sum
from rules.games.infinity.recovery import natural_recovery
from rules.games.infinity.repairs import Quote
from rules.games.infinity.sheet import Care
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute
from rules.games.infinity.wounds import Wound

CARE: dict[Wound, tuple[int, Wound]] = {"L": (5, "B"), "A": (10, "L")}


def check_alive(play: InfinityPlay, character: str) -> None:
    """No healing works on the dead, even if forced: only `set_dead` brings anyone back."""
    if play[character].sheet.dead:
        raise RuleError("is_dead", character=play[character].name)


def check_living_body(play: InfinityPlay, character: str) -> None:
    check_alive(play, character)
    if play[character].sheet.object:
        raise RuleError("is_object", character=play[character].name)


def check_not_fighting(play: InfinityPlay, character: str) -> None:
    """A fight in which the sender cannot see them does not count, or the refusal would give it away."""
    fight = play.encounters.get(play[character].encounter or "")
    seen = fight and play.by.among(fight.visible_to(play[character]))
    play.limit(not seen, "busy_fighting", character=play[character].name)


def check_at_leisure(play: InfinityPlay, character: str) -> None:
    """Rest and care take hours, which neither a fight nor the dying have."""
    play.limit(derived.status(play[character]) != "dying", "someone_dying", character=play[character].name)
    check_not_fighting(play, character)


class Recover(CharacterCommand):
    """Time spent resting. What does not add up to a mended point is kept for next time."""

    type: Literal["recover"] = "recover"
    minutes: Amount
    long_rests: Level = 0
    wound: Wound | None = Field(None, description="Holds the rest to one kind of wound.")
    attribute: Attribute | None = Field(None, description="The damaged attribute that long rests mend first.")
    condition: Key | None = Field(None, description="The row of the conditions to ease first. By default, the worst.")

    def run(self, play: InfinityPlay) -> None:
        check_living_body(play, self.character)
        check_at_leisure(play, self.character)
        if self.condition:
            pick({row.id or "": row for row in play[self.character].sheet.conditions}, self.condition, "condition")
        natural_recovery.rest(
            play, self.character, self.minutes, self.long_rests, self.wound, self.attribute, self.condition
        )


class Tending(CharacterCommand, Rolls):
    """Addressed to the patient, and sent by the healer's player or the GM."""

    healer: CharacterId
    successes: Level | None = Field(None, description="The result of a roll made at the table, instead of `faces`.")
    modifier: Score = 0

    def actor(self) -> str:
        return self.healer

    def check_healer(self, play: InfinityPlay, may_be_self: bool = False) -> None:
        if self.healer == self.character and not may_be_self:
            raise RuleError("someone_else")
        if self.successes is not None and self.faces is not None:
            raise InvalidError("successes_or_faces", field="faces")
        check_living_body(play, self.character)
        play.limit(derived.is_conscious(play[self.healer]), "not_conscious", character=play[self.healer].name)

    def pool(self, play: InfinityPlay, attribute: Attribute) -> pools.Pool:
        return pools.pool_for(play[self.healer], attribute, "medicine", self.modifier)

    def roll(self, play: InfinityPlay, attribute: Attribute, code: str) -> int:
        if self.successes is None:
            pool = self.pool(play, attribute)
            thrown = pool.roll(play.dice)
            successes, details = thrown.successes, pool.working(thrown)
        else:
            play.entered, successes, details = True, self.successes, {"total": self.successes, "notes": []}
        healer = play[self.healer]
        play.emit(
            code,
            healer=healer,
            character=play[self.character],
            success=successes > 0,
            details=details,
            details_of=[healer],
        )
        play.result["successes"] = successes
        return successes


class FirstAid(Tending):
    """Dexterity + Medicine: one success stops someone else dying, and each takes a point off anyone's bleeding.

    In a fight it takes the healer's round.
    """

    type: Literal["first_aid"] = "first_aid"

    def run(self, play: InfinityPlay) -> None:
        before = play[self.character]
        dying, bleeding = derived.status(before) == "dying", conditions.worst(before, conditions.BLEEDING)
        self.check_healer(play, may_be_self=bleeding is not None)
        if not (dying or bleeding):
            raise RuleError("not_dying", character=before.name)
        if not actions.spend_from_sheet(play, self.healer, whole_round=True):
            return
        successes = self.roll(play, "dexterity", "gave_first_aid")
        play.result["success"] = successes > 0
        conditions.ease(play, self.character, conditions.BLEEDING, successes)
        if dying and successes and self.healer != self.character:
            play.change_sheet(self.character, stable=True)
            health.settle(play, before, self.character)

    def preview(self, play: InfinityPlay) -> Odds:
        return pools.odds(self.pool(play, "dexterity"), 1)


class Treat(Tending):
    """One hour's roll of long-term care, Intelligence + Medicine. A healer tends one patient a day, for one point."""

    type: Literal["treat"] = "treat"
    wound: Literal["L", "A"]

    def under_way(self, play: InfinityPlay) -> Care:
        care, today = play[self.healer].care, play.clock.day
        if care and care.day == today and care.rested < DAY:
            if care.patient == self.character and not care.done:
                return care
            play.limit(False, "cared_today", character=play[self.healer].name)
        return Care(patient=self.character, day=today)

    def run(self, play: InfinityPlay) -> None:
        self.check_healer(play)
        for each in (self.character, self.healer):
            check_at_leisure(play, each)
        patient = play[self.character]
        track, (goal, becomes), care = derived.track(patient), CARE[self.wound], self.under_way(play)
        # Where the sheet is closed, a refusal would say which wounds are on it.
        if not track.of(self.wound) and play.by.reads(patient):
            raise RuleError("no_such_wound", character=patient.name, wound=self.wound)
        gathered = care.successes + self.roll(play, "intelligence", "gave_care")
        healer = play.put(play[self.healer].but(care=care.but(successes=gathered, done=gathered >= goal)))
        play.emit(
            "progressed",
            character=healer,
            name=WORDS["long_term_care"],
            progress=gathered,
            goal=goal,
            only=healer.open_to,
        )
        play.result |= {"progress": gathered, "goal": goal, "success": gathered >= goal}
        if gathered >= goal:
            mended = track.turn(1, (self.wound, becomes))
            health.change(play, self.character, mended, "treated", [health.step(f"1{self.wound} → {becomes}", mended)])

    def preview(self, play: InfinityPlay) -> Odds:
        return pools.odds(self.pool(play, "intelligence"), max(1, CARE[self.wound][0] - self.under_way(play).successes))


class Repair(CharacterCommand):
    """The Lord God mends B and L for nothing, and all else by the point. The character pays, whoever is mended."""

    type: Literal["repair"] = "repair"
    patient: CharacterId | None = Field(None, description="Someone else to mend, whose sheet the sender may read.")
    A: Amount | None = Field(None, description="How many A to pay for. By default, all.")
    attribute_damage: Amount = Field(0, description="How many points of it to pay for, Stamina first.")
    conditions: Amount = Field(0, description="How many points of them to pay for, the harmful first.")

    def quote(self, play: InfinityPlay) -> Quote:
        patient = play[self.patient or self.character]
        if not play.by.reads(patient):
            raise ForbiddenError("not_yours", character=patient.name)
        return repairs.quote(patient, play.ruleset.prices.repair, self.A, self.attribute_damage, self.conditions)

    def cost(self, play: InfinityPlay) -> int:
        return self.quote(play).cost

    def run(self, play: InfinityPlay) -> None:
        patient, quote = self.patient or self.character, self.quote(play)
        check_alive(play, patient)
        check_not_fighting(play, patient)
        ledger.check_with_the_lord_god(play)
        ledger.transfer(play, self.character, Sum(points=quote.cost), Sum(), WORDS["repair"])
        repairs.carry_out(play, patient, quote)
        payer, play.result["cost"] = play[self.character], quote.cost
        balance = str(ledger.balance(payer.sheet))
        play.emit("billed", character=payer, cost=quote.cost, balance=balance, only=payer.open_to)

    def preview(self, play: InfinityPlay) -> Working:
        quote = self.quote(play)
        outcome = health.step(WORDS["afterwards"], quote.track)
        held = health.step(WORDS["held"], play[self.character].sheet.points)
        return Working(steps=(*quote.bill, outcome, held), result=str(quote.cost), caption=WORDS["price"])


class Regrow(CharacterCommand):
    """Starts a lost limb growing back by the best regeneration, as an effect that ends when it has."""

    type: Literal["regrow"] = "regrow"
    limb: Label
    size: Annotated[int, Field(ge=0, le=100), Typed] = 1

    def run(self, play: InfinityPlay) -> None:
        check_alive(play, self.character)
        rating = max((effect.regeneration for effect in play[self.character].boons), default=0)
        if not rating:
            raise RuleError("no_regeneration", character=play[self.character].name)
        play.result["minutes"] = minutes = ceil(max(1, self.size) * 100 * HOUR / rating)
        growing = InfinityEffectBody(name=phrase(WORDS["regrowing"], limb=self.limb), until=Until(minutes=minutes))
        play.result["effect"] = add_effect(play, self.character, growing).id


COMMANDS = (Recover, FirstAid, Treat, Repair, Regrow)
