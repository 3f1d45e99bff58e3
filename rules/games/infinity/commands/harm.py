"""Wounds, attribute damage, conditions and death."""

from typing import Literal

from pydantic import Field

from rules.core.base import Amount, Change, Key, Line, Score
from rules.core.commands.base import CharacterCommand
from rules.core.commands.effects import AddEffect
from rules.core.figures import Working
from rules.core.time import effect_timing
from rules.errors import RuleError
from rules.games.infinity import conditions, danger, derived, health, wounds
from rules.games.infinity.chapters import ailments, catastrophes, damage_types, genes
from rules.games.infinity.chapters.damage_types import Nature
from rules.games.infinity.effects import InfinityEffectBody
from rules.games.infinity.sheet import Rider, Wounds
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute, DamageType, Quality
from rules.games.infinity.wounds import POINTS, Point, Track


class Damage(CharacterCommand, Wounds):
    """Mixed damage: reductions take the lightest first, temporary HP the worst, and the track the lightest."""

    type: Literal["damage"] = "damage"
    reduction: Amount = Field(0, description="Besides what armour and effects give.")
    rider: Rider | None = None
    damage_type: DamageType = "kinetic"
    qualities: tuple[Quality, ...] = Field((), max_length=5)
    fall: Amount = Field(0, description="In metres. It adds its L, and makes all of this falling damage.")
    self_inflicted: bool = Field(False, description="Or by a teammate. It then cannot open the gene lock.")

    @property
    def blow(self) -> Track:
        return Track(0, self.B, self.L + damage_types.fall(self.fall), self.A)

    @property
    def nature(self) -> Nature:
        return Nature("falling" if self.fall else self.damage_type, self.qualities)

    def run(self, play: InfinityPlay) -> None:
        before = play[self.character]
        through = health.damage(play, self.character, self.blow, self.reduction, self.rider, self.nature)
        genes.stir(play, before, self.character if self.self_inflicted else None)
        play.result |= {"through": through, "rider_applies": through > 0}

    def preview(self, play: InfinityPlay) -> Working:
        before = play[self.character]
        steps = health.work_out(play, before, self.blow, self.reduction, self.nature).steps
        self.run(play)
        after = play[self.character]
        start = health.step(WORDS["before"], derived.track(before))
        return Working(steps=(start, *steps), result=str(derived.track(after)), caption=WORDS[derived.status(after)])


class TemporaryHp(CharacterCommand):
    """Grants temporary HP. A new grant keeps the higher value, unless it is to `replace` the old."""

    type: Literal["temporary_hp"] = "temporary_hp"
    amount: Amount
    replace: bool = Field(False, description="Sets exactly this amount; 0 ends it.")

    def run(self, play: InfinityPlay) -> None:
        amount = self.amount if self.replace else max(self.amount, play[self.character].sheet.temporary)
        character = play.change_sheet(self.character, temporary=amount)
        play.emit("shielded", character=character, amount=amount, only=character.open_to)


class SetTrack(CharacterCommand):
    """Writes the track directly, as `8P 3B 4L 5A` or `11B4L5A`."""

    type: Literal["set_track"] = "set_track"
    track: Line

    def run(self, play: InfinityPlay) -> None:
        maximum = derived.track(play[self.character]).size
        health.change(play, self.character, wounds.read(self.track, maximum), "track_set")


class MarkBox(CharacterCommand):
    """Moves one box of this kind on to the next: P, B, L, A, and round to P."""

    type: Literal["mark_box"] = "mark_box"
    box: Point

    def run(self, play: InfinityPlay) -> None:
        track = derived.track(play[self.character])
        if not track.of(self.box):
            raise RuleError("no_such_wound", character=play[self.character].name, wound=self.box)
        following = POINTS[(POINTS.index(self.box) + 1) % len(POINTS)]
        health.change(play, self.character, track.turn(1, (self.box, following)), "track_set")


class EndRound(CharacterCommand):
    """Burning and bleeding, fast healing, then worsening, for someone who is in no running fight."""

    type: Literal["end_round"] = "end_round"

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        play.limit(not character.encounter, "rounds_run_by_tracker", character=character.name)
        play.emit("round_passed", character=character)
        danger.withdraw_offer(play, self.character)
        conditions.clot(play, self.character)
        genes.suffer_conditions(play, self.character)
        health.end_round(play, self.character)
        genes.count_round(play, self.character)
        effect_timing.pass_idle_rounds(play, self.character, 1)


class DamageAttribute(CharacterCommand):
    """Attribute damage, or with a negative amount its healing. Stamina at 0 is death."""

    type: Literal["damage_attribute"] = "damage_attribute"
    attribute: Attribute
    amount: Score

    def run(self, play: InfinityPlay) -> None:
        health.damage_attribute(play, self.character, self.attribute, self.amount)


class Afflict(CharacterCommand):
    """Gives a condition from the library, of which the higher points count. A negative number takes points off."""

    type: Literal["afflict"] = "afflict"
    condition: Key
    points: Change
    resist: bool = Field(False, description="The victim first rolls against it, if it has key attributes.")
    by_power: bool = Field(False, description="What a power or an item inflicts directly is never catastrophic.")

    def run(self, play: InfinityPlay) -> None:
        points = (
            ailments.after_resisting(play, self.character, self.condition, self.points) if self.resist else self.points
        )
        if self.by_power:
            health.afflict(play, self.character, self.condition, points)
        else:
            catastrophes.afflict(play, self.character, self.condition, points)


class SetDead(CharacterCommand):
    """Death by some other cause, or the GM's reprieve from it."""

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
