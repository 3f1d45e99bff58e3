"""What the campaign clock does to everyone."""

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.clock import (
    Advance,
    check_free_to_rest,
    in_play,
    keep_resting,
    move_the_clock,
    note,
    rest_so_far,
)
from rules.core.figures import Step
from rules.core.mentions import CharacterId
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.games.infinity import conditions, derived, timed_effects
from rules.games.infinity.pools import pool_for
from rules.games.infinity.recovery.on_the_clock import Recovery
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.travel.commands.journey import Travel
from rules.travel.supplies import Spell


def _outlook(play: InfinityPlay, before: InfinityCharacter) -> list[Step]:
    """Lines of the preview. What a bleeder's dice will leave of them is not guessed at."""
    after, steps = play[before.id], []
    bleeding = conditions.worst(before, conditions.BLEEDING)
    if bleeding and conditions.may_clot(before) and not before.encounter:
        dice = max(1, pool_for(before, "stamina", None).size)
        return [note(play, before.id, bleeding.name, phrase(WORDS["will_bleed"], points=bleeding.points, dice=dice))]
    if (was := derived.track(before)) != (now := derived.track(after)):
        steps.append(note(play, before.id, WORDS["health"], f"{was} → {now}"))
    if (had := derived.willpower(before)) != (has := derived.willpower(after)):
        steps.append(note(play, before.id, WORDS["willpower"], f"{had} → {has}"))
    for old, new in zip(before.sheet.energies, after.sheet.energies, strict=True):
        if new.spent != old.spent:
            shows = f"{derived.energy(before, old).current} → {derived.energy(after, new).current}"
            steps.append(note(play, before.id, new.name, shows))
    return steps


class InfinityAdvance(Advance):
    """Passes time, at ten rounds a minute for those in no fight. A new day also gives each healer a new patient."""

    rest: bool = Field(False, description="The party spends the time resting, with a long rest in each day of it.")
    busy: tuple[Key, ...] = Field((), max_length=200, description="Those characters who do not rest.")
    resting: tuple[CharacterId, ...] = Field((), max_length=200, description="These rest, with or without `rest`.")

    def rests(self, character: InfinityCharacter) -> bool:
        with_party = self.rest and not character.npc and character.id not in self.busy
        return with_party or character.id in self.resting

    def live_through(self, play: InfinityPlay, minutes: int) -> list[Step]:
        living = [character for character in in_play(play) if not derived.is_gone(character)]
        check_free_to_rest(play, [character for character in living if self.rests(character)])
        steps = []
        for before in in_play(play):
            if derived.is_gone(before):
                effect_timing.pass_minutes(play, before.id, minutes)
            else:
                steps += self._live(play, before, minutes)
        move_the_clock(play, minutes)
        return steps

    def _live(self, play: InfinityPlay, before: InfinityCharacter, minutes: int) -> list[Step]:
        rested = rest_so_far(play, before.id) if self.rests(before) else None
        recovery = Recovery(play, before.id, rested)
        recovery.live(minutes)
        if recovery.mends and timed_effects.in_peril(play[before.id]):
            play.limit(not timed_effects.in_peril(before), "someone_dying", character=before.name)
            play.limit(False, "would_succumb", character=before.name)
        steps = _outlook(play, before) if before != play[before.id] or before.sheet.conditions else []
        if rested is not None and not derived.is_gone(play[before.id]):
            steps += keep_resting(play, before.id, rested, minutes)
        return steps


class InfinityTravel(Travel):
    """Passes a journey's time as `advance` does, and uses up its supplies. Anyone may preview it."""

    rest: bool = Field(False, description="The party rests: in camp, if it makes any.")
    busy: tuple[Key, ...] = Field((), max_length=200, description="Those characters who do not rest.")
    resting: tuple[CharacterId, ...] = Field((), max_length=200, description="These rest, with or without `rest`.")

    def advance(self, play: InfinityPlay, spell: Spell, first: bool, may_rest: bool) -> InfinityAdvance:
        return InfinityAdvance(rest=self.rest, busy=self.busy, resting=self.resting) if may_rest else InfinityAdvance()


COMMANDS = (
    InfinityTravel,
    InfinityAdvance,
)
