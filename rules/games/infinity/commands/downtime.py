"""These commands move the campaign clock, and let every character live through the time."""

from pydantic import Field

from rules.core.base import Key
from rules.core.commands import clock
from rules.core.commands.clock import Advance
from rules.core.figures import Step
from rules.core.mentions import CharacterId
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.games.infinity.checks import pools
from rules.games.infinity.derived import totals, vitals
from rules.games.infinity.injuries import conditions
from rules.games.infinity.recovery import timed_effects
from rules.games.infinity.recovery.on_the_clock import Recovery
from rules.games.infinity.sheet import condition_kinds
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS
from rules.travel.commands.journey import Travel
from rules.travel.shelter import Period


def _preview_lines(play: InfinityPlay, before: InfinityCharacter) -> list[Step]:
    """Returns the preview's lines for how a character's health, willpower and energy have changed since `before`."""
    bleeding = conditions.worst(before, condition_kinds.BLEEDING)
    if bleeding and conditions.may_clot(before) and not before.encounter:
        # Stamina rolls will decide what bleeding leaves of them, so the preview warns and does not guess.
        dice = max(1, pools.pool_for(before, "stamina", None).size)
        warning = phrase(WORDS["will_bleed"], points=bleeding.points, dice=dice)
        return [clock.character_step(play, before.id, bleeding.name, warning)]

    after = play[before.id]
    lines = []
    old_track = vitals.track_of(before)
    new_track = vitals.track_of(after)
    if old_track != new_track:
        lines.append(clock.character_step(play, before.id, WORDS["health"], f"{old_track} → {new_track}"))

    old_willpower = totals.willpower_left(before)
    new_willpower = totals.willpower_left(after)
    if old_willpower != new_willpower:
        lines.append(clock.character_step(play, before.id, WORDS["willpower"], f"{old_willpower} → {new_willpower}"))

    for old_pool, new_pool in zip(before.sheet.energies, after.sheet.energies, strict=True):
        if old_pool.spent != new_pool.spent:
            old_energy = totals.energy_meter(before, old_pool).current
            new_energy = totals.energy_meter(after, new_pool).current
            lines.append(clock.character_step(play, before.id, new_pool.name, f"{old_energy} → {new_energy}"))
    return lines


class InfinityAdvance(Advance):
    """Passes time. For characters who are in no fight, a minute is ten rounds.

    A new day also lets each healer take a new patient.
    """

    rest: bool = Field(False, description="The party spends the time resting, with a long rest in each day of it.")
    busy: tuple[Key, ...] = Field((), max_length=200, description="These characters do not rest with the party.")
    resting: tuple[CharacterId, ...] = Field(
        (), max_length=200, description="These characters rest, with or without `rest`."
    )

    def _is_resting(self, character: InfinityCharacter) -> bool:
        rests_with_party = self.rest and not character.npc and character.id not in self.busy
        return rests_with_party or character.id in self.resting

    def live_through(self, play: InfinityPlay, minutes: int) -> list[Step]:
        """Passes the time for everyone, moves the clock, and returns the lines of the preview."""
        characters = clock.unarchived_characters(play)
        living = [character for character in characters if not vitals.is_dead_or_destroyed(character)]
        resting = [character for character in living if self._is_resting(character)]
        clock.check_free_to_rest(play, resting)

        lines = []
        for character in characters:
            if vitals.is_dead_or_destroyed(character):
                # The dead recover nothing, but their effects still run out.
                effect_timing.pass_minutes(play, character.id, minutes)
            else:
                lines += self._pass_time_for(play, character, minutes)
        clock.move_the_clock(play, minutes)
        return lines

    def _pass_time_for(self, play: InfinityPlay, before: InfinityCharacter, minutes: int) -> list[Step]:
        """Passes the time for one living character, and returns their lines of the preview."""
        # A rest goes on from one advance to the next. None means that the character is not resting.
        minutes_rested = None
        if self._is_resting(before):
            minutes_rested = clock.rest_so_far(play, before.id)
        recovery = Recovery(play, before.id, minutes_rested)
        recovery.live(minutes)

        after = play[before.id]
        # Unless the GM forces it, the clock does not pass over a player character who is dying or would be.
        if recovery.mends and timed_effects.is_dying_or_dead(after):
            play.require_unless_forced(
                not timed_effects.is_dying_or_dead(before), "someone_dying", character=before.name
            )
            play.refuse_unless_forced("would_succumb", character=before.name)

        lines = []
        if before != after or before.sheet.conditions:
            lines += _preview_lines(play, before)
        if minutes_rested is not None and not vitals.is_dead_or_destroyed(after):
            lines += clock.keep_resting(play, before.id, minutes_rested, minutes)
        return lines


class InfinityTravel(Travel):
    """Passes a journey's time as `advance` does, and uses up its supplies. Anyone may preview it."""

    rest: bool = Field(False, description="The party rests. If it makes camp on the way, it rests only there.")
    busy: tuple[Key, ...] = Field((), max_length=200, description="These characters do not rest with the party.")
    resting: tuple[CharacterId, ...] = Field(
        (), max_length=200, description="These characters rest, with or without `rest`."
    )

    def advance(self, play: InfinityPlay, period: Period, first: bool, may_rest: bool) -> InfinityAdvance:
        """Returns the command that passes one stretch of the journey."""
        if may_rest:
            return InfinityAdvance(rest=self.rest, busy=self.busy, resting=self.resting)
        return InfinityAdvance()


COMMANDS = (InfinityTravel, InfinityAdvance)
