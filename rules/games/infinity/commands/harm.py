"""These commands deal wounds, attribute damage, conditions and death.

Each point of health is intact (P), or has a bashing (B), lethal (L) or aggravated (A) wound.
"""

from typing import Literal

from pydantic import Field

from rules.core.base import Amount, Change, Key, Line, Score
from rules.core.commands.base import CharacterCommand
from rules.core.commands.effects import AddEffect
from rules.core.figures import Working
from rules.core.rolled_amounts import RolledAmount, amount_for
from rules.core.ruleset import pick
from rules.core.time import effect_timing
from rules.errors import RuleError
from rules.games.infinity.chapters import ailments, catastrophes, damage_types, genes
from rules.games.infinity.chapters.damage_types import DamageProfile
from rules.games.infinity.combat import gene_lock_offers
from rules.games.infinity.derived import vitals
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.sheet import wounds
from rules.games.infinity.sheet.effects import InfinityEffectBody
from rules.games.infinity.sheet.rows import Rider
from rules.games.infinity.sheet.traits import Attribute, DamageType, Quality
from rules.games.infinity.sheet.wounds import Point, Track
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

NEXT_MARK: dict[Point, Point] = {"P": "B", "B": "L", "L": "A", "A": "P"}


class Damage(CharacterCommand):
    """Deals any mix of B, L and A damage.

    Reductions remove the lightest damage first, and temporary HP then absorbs the worst. What is left reaches the
    wound track, with the lightest first.
    """

    type: Literal["damage"] = "damage"
    B: RolledAmount = 0
    L: RolledAmount = 0
    A: RolledAmount = 0
    reduction: Amount = Field(0, description="This is taken off as well as the reduction from armour and effects.")
    rider: Rider | None = None
    damage_type: DamageType = "kinetic"
    qualities: tuple[Quality, ...] = Field((), max_length=5)
    fall: Amount = Field(
        0, description="The height of a fall, in metres. It adds its L, and makes all of the damage falling damage."
    )
    self_inflicted: bool = Field(
        False, description="The victim or a teammate dealt the damage, so it cannot open the gene lock."
    )

    def _blow(self, play: InfinityPlay) -> Track:
        bashing = amount_for(play, self.character, self.B, "B")
        lethal = amount_for(play, self.character, self.L, "L")
        aggravated = amount_for(play, self.character, self.A, "A")
        return Track(B=bashing, L=lethal + damage_types.fall_damage(self.fall), A=aggravated)

    def _profile(self) -> DamageProfile:
        damage_type = "falling" if self.fall else self.damage_type
        return DamageProfile(damage_type, self.qualities)

    def run(self, play: InfinityPlay) -> None:
        before = play[self.character]
        blow = self._blow(play)
        got_through = health.damage(play, self.character, blow, self.reduction, self.rider, self._profile())
        attacker_id = self.character if self.self_inflicted else None
        genes.offer_rolls_after_harm(play, before, attacker_id)
        play.result |= {"through": got_through, "rider_applies": got_through > 0}

    def preview(self, play: InfinityPlay) -> Working:
        """Shows each step from the present wound track to the new one."""
        before = play[self.character]
        first_step = health.make_step(WORDS["before"], vitals.track_of(before))
        if any(isinstance(amount, str) for amount in (self.B, self.L, self.A)):
            # Nobody knows yet what the dice will show.
            return Working(steps=(first_step,), result="?", caption=WORDS[vitals.status_of(before)])
        steps = health.work_out_blow(play, before, self._blow(play), self.reduction, self._profile()).steps
        # A preview's play is thrown away, so the damage can really be dealt.
        self.run(play)
        after = play[self.character]
        return Working(
            steps=(first_step, *steps), result=str(vitals.track_of(after)), caption=WORDS[vitals.status_of(after)]
        )


class TemporaryHp(CharacterCommand):
    """Grants temporary HP. The higher of the old and the new amount is kept, unless `replace` is set."""

    type: Literal["temporary_hp"] = "temporary_hp"
    amount: Amount
    replace: bool = Field(False, description="Sets temporary HP to exactly this amount. An amount of 0 ends it.")

    def run(self, play: InfinityPlay) -> None:
        amount = self.amount
        if not self.replace:
            amount = max(amount, play[self.character].sheet.temporary)
        character = play.change_sheet(self.character, temporary=amount)
        play.emit("shielded", character=character, amount=amount, only=character.open_to)


class SetTrack(CharacterCommand):
    """Sets the wound track directly. It is written as `8P 3B 4L 5A` or `11B4L5A`."""

    type: Literal["set_track"] = "set_track"
    track: Line

    def run(self, play: InfinityPlay) -> None:
        maximum = vitals.track_of(play[self.character]).size
        new_track = wounds.parse_track(self.track, maximum)
        health.change_track(play, self.character, new_track, "track_set")


class MarkBox(CharacterCommand):
    """Turns one box of the wound track into the next kind: P to B, B to L, L to A, and A back to P."""

    type: Literal["mark_box"] = "mark_box"
    box: Point

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        track = vitals.track_of(character)
        if not track.of(self.box):
            raise RuleError("no_such_wound", character=character.name, wound=self.box)
        new_track = track.turn(1, (self.box, NEXT_MARK[self.box]))
        health.change_track(play, self.character, new_track, "track_set")


class EndRound(CharacterCommand):
    """Passes one round for someone who is in no running fight.

    Burning and bleeding do their harm first. Then fast healing works, and then the dying get worse.
    """

    type: Literal["end_round"] = "end_round"

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        play.require_unless_forced(not character.encounter, "rounds_run_by_tracker", character=character.name)
        play.emit("round_passed", character=character)
        gene_lock_offers.withdraw_offer(play, self.character)
        conditions.clot(play, self.character)
        genes.suffer_conditions(play, self.character)
        health.end_round(play, self.character)
        genes.count_round(play, self.character)
        effect_timing.pass_idle_rounds(play, self.character, 1)


class DamageAttribute(CharacterCommand):
    """Damages an attribute. A negative amount heals it. A character whose Stamina reaches 0 dies."""

    type: Literal["damage_attribute"] = "damage_attribute"
    attribute: Attribute
    amount: Score

    def run(self, play: InfinityPlay) -> None:
        health.damage_attribute(play, self.character, self.attribute, self.amount)


class Afflict(CharacterCommand):
    """Gives a condition from the library. If the victim has it already, the higher points count.

    A negative number takes points off.
    """

    type: Literal["afflict"] = "afflict"
    condition: Key
    points: Change
    resist: bool = Field(False, description="The victim first rolls against the condition, if it has key attributes.")
    by_power: bool = Field(False, description="A power or an item inflicts it directly, so it is never catastrophic.")

    def run(self, play: InfinityPlay) -> None:
        if not play.by.gm:
            # A player can name a withheld condition only once their own sheet has it.
            known_rules = play.ruleset.for_sheet(play[self.character].sheet)
            pick(known_rules.conditions, self.condition, "condition")
        points = self.points
        if self.resist:
            points = ailments.points_after_resisting(play, self.character, self.condition, points)
        if self.by_power:
            health.afflict(play, self.character, self.condition, points)
        else:
            catastrophes.afflict(play, self.character, self.condition, points)


class SetDead(CharacterCommand):
    """Kills a character by some cause other than wounds. With `dead` false, it is the GM's reprieve from death."""

    gm_only = True
    type: Literal["set_dead"] = "set_dead"
    dead: bool = True
    cause: Line = ""

    def run(self, play: InfinityPlay) -> None:
        before = play[self.character]
        character = play.change_sheet(self.character, dead=self.dead)
        play.emit("slain" if self.dead else "spared", character=character, comment=self.cause)
        health.notice_a_fall(play, before, self.character)


class AddInfinityEffect(AddEffect, InfinityEffectBody):
    """Adds an effect. Points from a raised `health_max` or Stamina arrive intact, and losing them can kill."""


COMMANDS = (Damage, TemporaryHp, SetTrack, MarkBox, EndRound, DamageAttribute, Afflict, SetDead, AddInfinityEffect)
