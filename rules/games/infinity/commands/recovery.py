"""These commands heal: by rest, first aid, long-term care, regrowth and the Lord God's repair.

Wounds are bashing (B), lethal (L) or aggravated (A), from the lightest to the worst. A character's track counts them.
`play.by` is the sender of the command. An event that is emitted with `only` is shown to those players and the GM.
"""

from math import ceil
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rules.core.base import Amount, Key, Label, Level, Score, Typed
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.effects import Until
from rules.core.figures import Working
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.core.time.clock import DAY, HOUR
from rules.dice.odds import Odds
from rules.errors import ForbiddenError, InvalidError, RuleError
from rules.games.infinity.checks import pool_odds, pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat import actions
from rules.games.infinity.derived import vitals
from rules.games.infinity.economy import ledger, repairs
from rules.games.infinity.economy.repairs import Quote
from rules.games.infinity.economy.sums import Sum
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.recovery import natural_recovery
from rules.games.infinity.sheet import condition_kinds
from rules.games.infinity.sheet.character import Care
from rules.games.infinity.sheet.effects import InfinityEffectBody
from rules.games.infinity.sheet.traits import Attribute
from rules.games.infinity.sheet.wounds import Wound
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


class Treatment(NamedTuple):
    """Long-term care makes one wound lighter, once the healer has gathered enough successes."""

    successes_needed: int
    becomes: Wound


TREATMENTS: dict[Wound, Treatment] = {
    "L": Treatment(successes_needed=5, becomes="B"),
    "A": Treatment(successes_needed=10, becomes="L"),
}

REGROWTH_HOURS_PER_SIZE = 100
"""A limb takes this long to regrow for each point of its size, divided by the rating of the regeneration."""


def check_alive(play: InfinityPlay, character_id: str) -> None:
    """Raises RuleError for a dead character. The GM cannot force healing on the dead, and uses `set_dead` instead."""
    character = play[character_id]
    if character.sheet.dead:
        raise RuleError("is_dead", character=character.name)


def check_living_body(play: InfinityPlay, character_id: str) -> None:
    """Raises RuleError for a dead character or an object. Neither rest nor medicine does anything for them."""
    check_alive(play, character_id)
    character = play[character_id]
    if character.sheet.object:
        raise RuleError("is_object", character=character.name)


def check_not_fighting(play: InfinityPlay, character_id: str) -> None:
    """Refuses a character who is in a fight, unless the GM forces it.

    A fight in which the sender cannot see the character does not count, because the refusal would give it away.
    """
    character = play[character_id]
    fight = play.encounters.get(character.encounter or "")
    is_seen_fighting = fight is not None and play.by.among(fight.visible_to(character))
    play.require_unless_forced(not is_seen_fighting, "busy_fighting", character=character.name)


def check_has_hours_to_spare(play: InfinityPlay, character_id: str) -> None:
    """Refuses a character who is dying or fighting, because rest and long-term care take hours."""
    character = play[character_id]
    play.require_unless_forced(vitals.status_of(character) != "dying", "someone_dying", character=character.name)
    check_not_fighting(play, character_id)


class Recover(CharacterCommand):
    """Rests for some time. Time that does not add up to a mended point is kept for the next rest."""

    type: Literal["recover"] = "recover"
    minutes: Amount
    long_rests: Level = 0
    wound: Wound | None = Field(None, description="The rest mends only this kind of wound.")
    attribute: Attribute | None = Field(None, description="Long rests mend this damaged attribute first.")
    condition: Key | None = Field(
        None, description="The id of the sheet's condition to ease first. By default, the worst is eased first."
    )

    def run(self, play: InfinityPlay) -> None:
        check_living_body(play, self.character)
        check_has_hours_to_spare(play, self.character)
        if self.condition:
            conditions_by_id = {condition.id or "": condition for condition in play[self.character].sheet.conditions}
            # This refuses an id that is not on the sheet.
            pick(conditions_by_id, self.condition, "condition")
        natural_recovery.rest(
            play, self.character, self.minutes, self.long_rests, self.wound, self.attribute, self.condition
        )


class MedicineCommand(CharacterCommand, Rolls):
    """This is the base of the Medicine rolls. `character` is the patient. The healer's player or the GM sends it."""

    healer: CharacterId
    successes: Level | None = Field(None, description="The result of a roll made at the table. It replaces `faces`.")
    modifier: Score = 0

    def actor(self) -> str:
        return self.healer

    def _check_can_tend(self, play: InfinityPlay, may_tend_self: bool = False) -> None:
        """Refuses the command unless a conscious healer is tending a living patient, with one source for the roll."""
        if self.healer == self.character and not may_tend_self:
            raise RuleError("someone_else")
        if self.successes is not None and self.faces is not None:
            raise InvalidError("successes_or_faces", field="faces")
        check_living_body(play, self.character)
        healer = play[self.healer]
        play.require_unless_forced(vitals.is_conscious(healer), "not_conscious", character=healer.name)

    def _medicine_pool(self, play: InfinityPlay, attribute: Attribute) -> Pool:
        return pools.pool_for(play[self.healer], attribute, "medicine", self.modifier)

    def _roll_medicine(self, play: InfinityPlay, attribute: Attribute, event_code: str) -> int:
        """Rolls for the healer, or takes the result from the table. Logs it, and returns the successes."""
        if self.successes is None:
            pool = self._medicine_pool(play, attribute)
            roll = pool.roll(play.dice)
            successes = roll.successes
            details = pool.working(roll)
        else:
            # The log marks a result that did not come from the server's dice.
            play.entered = True
            successes = self.successes
            details = {"total": successes, "notes": []}
        healer = play[self.healer]
        play.emit(
            event_code,
            healer=healer,
            character=play[self.character],
            success=successes > 0,
            details=details,
            details_of=[healer],
        )
        play.result["successes"] = successes
        return successes


class FirstAid(MedicineCommand):
    """Gives first aid, with Dexterity + Medicine. In a fight it takes the healer's round.

    One success stops someone else dying. Each success takes a point off bleeding, which may be the healer's own.
    """

    type: Literal["first_aid"] = "first_aid"

    def run(self, play: InfinityPlay) -> None:
        before = play[self.character]
        is_dying = vitals.status_of(before) == "dying"
        is_bleeding = conditions.worst(before, condition_kinds.BLEEDING) is not None
        self._check_can_tend(play, may_tend_self=is_bleeding)
        if not is_dying and not is_bleeding:
            raise RuleError("not_dying", character=before.name)
        if not actions.spend_from_sheet(play, self.healer, whole_round=True):
            # The healer was reeling, and fainted.
            return

        successes = self._roll_medicine(play, "dexterity", "gave_first_aid")
        play.result["success"] = successes > 0
        conditions.ease(play, self.character, condition_kinds.BLEEDING, successes)
        if is_dying and successes and self.healer != self.character:
            play.change_sheet(self.character, stable=True)
            health.update_status(play, before, self.character)

    def preview(self, play: InfinityPlay) -> Odds:
        return pool_odds.odds_of(self._medicine_pool(play, "dexterity"), 1)


class Treat(MedicineCommand):
    """Rolls one hour of long-term care, with Intelligence + Medicine. A healer mends one point of one patient a day."""

    type: Literal["treat"] = "treat"
    wound: Literal["L", "A"]

    def _care_so_far(self, play: InfinityPlay) -> Care:
        """Returns the healer's progress with this patient today.

        It refuses a healer who has had another patient today or has finished. If the GM forces it, they start afresh.
        """
        healer = play[self.healer]
        care = healer.care
        today = play.clock.day
        # A whole day of the healer's own rest counts as a new day, whatever the campaign clock says.
        if care and care.day == today and care.rested < DAY:
            if care.patient == self.character and not care.done:
                return care
            play.refuse_unless_forced("cared_today", character=healer.name)
        return Care(patient=self.character, day=today)

    def _record_progress(self, play: InfinityPlay, care: Care, total_successes: int, goal: int) -> None:
        """Stores on the healer how many successes they have gathered, and logs that."""
        is_done = total_successes >= goal
        care = care.but(successes=total_successes, done=is_done)
        healer = play.put(play[self.healer].but(care=care))
        play.emit(
            "progressed",
            character=healer,
            name=WORDS["long_term_care"],
            progress=total_successes,
            goal=goal,
            only=healer.open_to,
        )
        play.result |= {"progress": total_successes, "goal": goal, "success": is_done}

    def run(self, play: InfinityPlay) -> None:
        self._check_can_tend(play)
        check_has_hours_to_spare(play, self.character)
        check_has_hours_to_spare(play, self.healer)
        care = self._care_so_far(play)
        patient = play[self.character]
        track = vitals.track_of(patient)
        # If the sheet is closed to the sender, a refusal would tell them which wounds are on it.
        if not track.of(self.wound) and play.by.reads(patient):
            raise RuleError("no_such_wound", character=patient.name, wound=self.wound)

        treatment = TREATMENTS[self.wound]
        total_successes = care.successes + self._roll_medicine(play, "intelligence", "gave_care")
        self._record_progress(play, care, total_successes, treatment.successes_needed)
        if total_successes >= treatment.successes_needed:
            # One point of the treated kind of wound turns into the lighter kind.
            mended = track.turn(1, (self.wound, treatment.becomes))
            working = [health.make_step(f"1{self.wound} → {treatment.becomes}", mended)]
            health.change_track(play, self.character, mended, "treated", working)

    def preview(self, play: InfinityPlay) -> Odds:
        """Shows the chance that this roll finishes the treatment."""
        pool = self._medicine_pool(play, "intelligence")
        still_needed = TREATMENTS[self.wound].successes_needed - self._care_so_far(play).successes
        return pool_odds.odds_of(pool, max(1, still_needed))


class Repair(CharacterCommand):
    """Has the Lord God mend someone. B and L wounds are free, and all else is paid for by the point.

    The character pays, whoever the patient is.
    """

    type: Literal["repair"] = "repair"
    patient: CharacterId | None = Field(
        None, description="Someone else to mend. The sender must be allowed to read their sheet."
    )
    A: Amount | None = Field(None, description="The number of A wounds to pay for. By default, all are paid for.")
    attribute_damage: Amount = Field(
        0, description="The points of attribute damage to pay for. Stamina is mended first."
    )
    conditions: Amount = Field(
        0, description="The points of conditions to pay for. Those that deal damage are removed first."
    )

    def _get_quote(self, play: InfinityPlay) -> Quote:
        """Returns the bill and its outcome. Raises ForbiddenError if the sender may not read the patient's sheet."""
        patient = play[self.patient or self.character]
        if not play.by.reads(patient):
            raise ForbiddenError("not_yours", character=patient.name)
        return repairs.make_quote(patient, play.ruleset.prices.repair, self.A, self.attribute_damage, self.conditions)

    def run(self, play: InfinityPlay) -> None:
        patient_id = self.patient or self.character
        quote = self._get_quote(play)
        check_alive(play, patient_id)
        check_not_fighting(play, patient_id)
        ledger.check_between_films(play)
        paid = Sum(points=quote.cost)
        gained = Sum()
        ledger.transfer(play, self.character, paid, gained, WORDS["repair"])
        repairs.carry_out(play, patient_id, quote)

        payer = play[self.character]
        balance = str(ledger.balance(payer.sheet))
        play.emit("billed", character=payer, cost=quote.cost, balance=balance, only=payer.open_to)
        play.result["cost"] = quote.cost

    def preview(self, play: InfinityPlay) -> Working:
        """Shows the bill, the patient's wound track afterwards, and the points that the payer holds."""
        quote = self._get_quote(play)
        afterwards = health.make_step(WORDS["afterwards"], quote.track)
        points_held = health.make_step(WORDS["held"], play[self.character].sheet.points)
        return Working(steps=(*quote.bill, afterwards, points_held), result=str(quote.cost), caption=WORDS["price"])


class Regrow(CharacterCommand):
    """Starts to regrow a lost limb by the best regeneration. It adds an effect that ends when the limb is whole."""

    type: Literal["regrow"] = "regrow"
    limb: Label
    size: Annotated[int, Field(ge=0, le=100), Typed] = 1

    def run(self, play: InfinityPlay) -> None:
        check_alive(play, self.character)
        character = play[self.character]
        # A boon is anything that grants a bonus now, such as a worn item or an effect.
        rating = max((boon.regeneration for boon in character.boons), default=0)
        if not rating:
            raise RuleError("no_regeneration", character=character.name)

        minutes = ceil(max(1, self.size) * REGROWTH_HOURS_PER_SIZE * HOUR / rating)
        regrowing = InfinityEffectBody(name=phrase(WORDS["regrowing"], limb=self.limb), until=Until(minutes=minutes))
        effect = effect_timing.add_effect(play, self.character, regrowing)
        play.result |= {"minutes": minutes, "effect": effect.id}


COMMANDS = (Recover, FirstAid, Treat, Repair, Regrow)
