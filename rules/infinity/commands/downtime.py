"""What the campaign clock does to the party."""

from pydantic import Field

from rules.base import Key
from rules.clock import DAY, HOUR
from rules.commands.clock import Advance, note, pass_time
from rules.infinity import derived, health, resting, wounds
from rules.infinity.state import InfinityPlay
from rules.infinity.traits import WORDS
from rules.showing import Step, Working

LONG_REST = 8 * HOUR


def _heal_fast(play: InfinityPlay, character: str) -> None:
    """A minute is many rounds, so each source mends all that its rating can."""
    current = play[character]
    rating = max((max(each.fast_healing, each.regeneration) for each in current.effects), default=0)
    track = derived.track(current)
    left = track.A if rating < wounds.PRICE_OF_A else 0
    if rating and track.size - left > track.P:
        health.change(play, character, wounds.Track(P=track.size - left, A=left), "fast_healed")


class InfinityAdvance(Advance):
    """Passes time for the party. A new day also gives each healer a new patient."""

    rest: bool = Field(False, description="The time is spent resting, with a long rest in each day of it.")
    busy: tuple[Key, ...] = Field((), max_length=200, description="Those characters who do not rest.")

    def live_through(self, play: InfinityPlay, minutes: int) -> list[Step]:
        living = [each for each in play.party if not derived.is_gone(each) and not each.sheet.object]
        rests = (minutes + DAY - LONG_REST) // DAY
        for each in living:
            _heal_fast(play, each.id)
            dying = derived.status(play[each.id]) == "dying"
            play.limit(not dying, "someone_dying", character=each.name)
            if self.rest and each.id not in self.busy and not dying:
                resting.rest(play, each.id, minutes, rests)
            elif not dying:
                resting.mend(play, each.id, minutes, 0, None, waking=True)
        pass_time(play, minutes)
        return [
            note(play, each.id, WORDS[term], f"{show(each)} → {show(play[each.id])}")
            for each in living
            for term, show in (("health", derived.track), ("willpower", derived.willpower))
            if show(each) != show(play[each.id])
        ]

    def preview(self, play: InfinityPlay) -> Working:
        play.forced = True
        return super().preview(play)


COMMANDS = (InfinityAdvance,)
