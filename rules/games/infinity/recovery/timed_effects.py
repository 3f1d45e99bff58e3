"""Burning, bleeding and fast healing while the clock runs outside a fight, where no tracker counts their rounds.

A boon is anything that grants a character a bonus now: a worn holding, an effect or an open gene lock.
"""

from rules.core.time import effect_timing
from rules.errors import RuleError
from rules.games.infinity.derived import vitals
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.sheet import wounds
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.wounds import Track
from rules.games.infinity.state import InfinityPlay
from rules.tracker.forecast.quiet import QuietPlay

MOST_ROUNDS = 4_000
"""Other tables wait while rounds of harm are played one by one, so an advance that needs more is refused."""


def is_dying_or_dead(character: InfinityCharacter) -> bool:
    return vitals.status_of(character) in ("dying", "dead")


def _will_be_harmed(character: InfinityCharacter) -> bool:
    """Returns whether a condition will hurt them in the next round. The clock leaves the dying no worse."""
    return bool(conditions.harming(character)) and not is_dying_or_dead(character)


def _track_after_healing(character: InfinityCharacter, rounds: int) -> Track:
    """Returns the track after some rounds of fast healing and nothing else."""
    ratings = []
    for boon in character.boons:
        if boon.fast_healing:
            ratings.append(boon.fast_healing)
        if boon.regeneration:
            ratings.append(boon.regeneration)
    return wounds.fast_healed_for(vitals.track_of(character), ratings, rounds, health.healing_order(character))


class RoundRunner:
    """Plays one character's rounds without logging them, and afterwards logs one line for them all."""

    def __init__(self, play: InfinityPlay, character_id: str) -> None:
        self.play = play
        self.character_id = character_id
        self.character_before = play[character_id]
        self.harmful_rounds = 0
        # Both tracks stay None until a minute is played.
        self.track_before: Track | None = None
        self.track_after: Track | None = None

    def _scratch_play(self) -> InfinityPlay:
        """Returns a copy of the play that logs nothing."""
        play = self.play
        return QuietPlay(play.game, play.world, play.ruleset, play.server_dice, play.by)

    def is_idle(self) -> bool:
        """Returns whether a minute of rounds would change nothing, as when harm and healing cancel out."""
        character = self.play[self.character_id]
        if character.encounter or vitals.is_dead_or_destroyed(character):
            return True
        if not _will_be_harmed(character):
            return _track_after_healing(character, 1) == vitals.track_of(character)
        # One trial round cannot stand for the rest if dice are rolled in it, or if an effect is about to end.
        if conditions.may_clot(character) or effect_timing.minutes_to_next_end(character) == 1:
            return False
        trial = self._scratch_play()
        self._play_harmful_round(trial)
        return trial[self.character_id].sheet == character.sheet

    def play_a_minute(self) -> None:
        """Plays a minute of rounds, and counts the character's effects down."""
        if self.track_before is None:
            self.track_before = vitals.track_of(self.play[self.character_id])
        # No effect ends in the middle of one of these runs of rounds.
        for rounds in effect_timing.steady_rounds(self.play, self.character_id, minutes=1):
            scratch = self._scratch_play()
            self._play_rounds(scratch, rounds)
            self.play.put(scratch[self.character_id])
        self.track_after = vitals.track_of(self.play[self.character_id])

    def _play_rounds(self, scratch: InfinityPlay, rounds: int) -> None:
        """Plays rounds, all at once if there is only healing. Raises RuleError after too many harmful ones."""
        if not conditions.harming(scratch[self.character_id]):
            self._heal(scratch, rounds)
            return
        for _ in range(rounds):
            if not _will_be_harmed(scratch[self.character_id]):
                self._heal(scratch, 1)
                continue
            self.harmful_rounds += 1
            if self.harmful_rounds > MOST_ROUNDS:
                raise RuleError("too_many_rounds", character=self.character_before.name)
            self._play_harmful_round(scratch)

    def _play_harmful_round(self, scratch: InfinityPlay) -> None:
        conditions.clot(scratch, self.character_id)
        health.suffer_conditions(scratch, self.character_id)
        self._heal(scratch, 1)

    def _heal(self, scratch: InfinityPlay, rounds: int) -> None:
        character = scratch[self.character_id]
        healed = _track_after_healing(character, rounds)
        if healed != vitals.track_of(character) and not vitals.is_dead_or_destroyed(character):
            health.change_track(scratch, self.character_id, healed, "fast_healed")

    def log_summary(self) -> None:
        """Logs what all the rounds did to the track, and which harmful conditions ran their course."""
        character = self.play[self.character_id]
        tracks = {"before": str(self.track_before), "after": str(self.track_after)}
        if self.harmful_rounds:
            self.play.emit("suffered", character=character, details={**tracks, "rounds": self.harmful_rounds})
            for condition in conditions.harming(self.character_before):
                if condition.kind and not conditions.worst(character, condition.kind):
                    self.play.emit("relieved", character=character, name=condition.name)
        elif self.track_before != self.track_after:
            self.play.emit("fast_healed", character=character, details={**tracks, "steps": []})
