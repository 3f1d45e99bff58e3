"""Burning, bleeding and fast healing while the clock runs, where no tracker counts their rounds."""

from rules.core.time import effect_timing
from rules.errors import RuleError
from rules.games.infinity import conditions, derived, health, wounds
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.wounds import Track
from rules.tracker.forecast.quiet import QuietPlay

MOST_ROUNDS = 4_000
"""Other tables wait while rounds of harm are played one by one, so an advance that needs more is refused."""


def in_peril(character: InfinityCharacter) -> bool:
    return derived.status(character) in ("dying", "dead")


def _suffers(character: InfinityCharacter) -> bool:
    """Returns whether the next round brings harm. The clock leaves the dying no worse."""
    return bool(conditions.harming(character)) and not in_peril(character)


def _healed(character: InfinityCharacter, rounds: int) -> Track:
    """Returns the track after some rounds of fast healing alone."""
    ratings = []
    for boon in character.boons:
        ratings += [rating for rating in (boon.fast_healing, boon.regeneration) if rating]
    return wounds.fast_healed_for(derived.track(character), ratings, rounds, health.healing_order(character))


class Rounds:
    """Plays one character's rounds without a log, which then gets one line for them all."""

    def __init__(self, play: InfinityPlay, character: str) -> None:
        self.play = play
        self.character = character
        self.before = play[character]
        self.harmful_rounds = 0
        self.track_before: Track | None = None
        self.track_after: Track | None = None

    def _scratch(self) -> InfinityPlay:
        play = self.play
        return QuietPlay(play.game, play.world, play.ruleset, play.server_dice, play.by)

    def are_idle(self) -> bool:
        """Returns whether a minute of rounds would change nothing, as when harm and healing cancel out."""
        current = self.play[self.character]
        if current.encounter or derived.is_gone(current):
            return True
        if not _suffers(current):
            return _healed(current, 1) == derived.track(current)
        if conditions.may_clot(current) or effect_timing.minutes_to_next_end(current) == 1:
            return False
        trial = self._scratch()
        self._suffer_a_round(trial)
        return trial[self.character].sheet == current.sheet

    def play_a_minute(self) -> None:
        self.track_before = self.track_before or derived.track(self.play[self.character])
        for rounds in effect_timing.steady_rounds(self.play, self.character, minutes=1):
            scratch = self._scratch()
            self._play(scratch, rounds)
            self.play.put(scratch[self.character])
        self.track_after = derived.track(self.play[self.character])

    def _play(self, scratch: InfinityPlay, rounds: int) -> None:
        if not conditions.harming(scratch[self.character]):
            self._heal(scratch, rounds)
            return
        for _ in range(rounds):
            if not _suffers(scratch[self.character]):
                self._heal(scratch, 1)
                continue
            self.harmful_rounds += 1
            if self.harmful_rounds > MOST_ROUNDS:
                raise RuleError("too_many_rounds", character=self.before.name)
            self._suffer_a_round(scratch)

    def _suffer_a_round(self, scratch: InfinityPlay) -> None:
        conditions.clot(scratch, self.character)
        health.suffer_conditions(scratch, self.character)
        self._heal(scratch, 1)

    def _heal(self, scratch: InfinityPlay, rounds: int) -> None:
        current = scratch[self.character]
        track = _healed(current, rounds)
        if track != derived.track(current) and not derived.is_gone(current):
            health.change(scratch, self.character, track, "fast_healed")

    def report(self) -> None:
        after = self.play[self.character]
        tracks = {"before": str(self.track_before), "after": str(self.track_after)}
        if self.harmful_rounds:
            self.play.emit("suffered", character=after, details={**tracks, "rounds": self.harmful_rounds})
            for condition in conditions.harming(self.before):
                if condition.kind and not conditions.worst(after, condition.kind):
                    self.play.emit("relieved", character=after, name=condition.name)
        elif self.track_before != self.track_after:
            self.play.emit("fast_healed", character=after, details={**tracks, "steps": []})
