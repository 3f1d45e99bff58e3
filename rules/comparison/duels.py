"""This module plays each archetype against a foe, with the forecast's own fights.

Every fight has a newly made character, so the fights are independent and their margins are true. A fight's number
seeds its dice. Every archetype and both sets of rules therefore have the same luck, and differ only by their rules.
"""

from collections.abc import Iterator
from math import sqrt
from typing import Annotated

from pydantic import Field

from rules.characters import Character
from rules.comparison.trial import Trial
from rules.core.base import Amount, Frozen, Key, Typed, View
from rules.core.ruleset import Ruleset, pick
from rules.core.text import Name
from rules.tracker import order
from rules.tracker.forecast.plan import quiet_play
from rules.tracker.forecast.tally import Z_95, wilson_interval

MOST_FOES = 6
HERO = "hero"


class Opposition(Frozen):
    """Each character fights alone against so many copies of one foe from the library."""

    foe: Key
    count: Annotated[int, Field(ge=1, le=MOST_FOES), Typed] = 1


class Score(Frozen):
    """This counts one archetype's fights by the rules under which they were won."""

    both: Amount = 0
    saved: Amount = 0
    """These were won only under the saved rules."""
    changed: Amount = 0
    """These were won only under the changed rules."""


class Tally(Frozen):
    """These are the results so far. Each archetype has fought `fights` times under each set of rules."""

    fights: Amount = 0
    scores: dict[str, Score] = {}


class Estimate(View):
    """This is a simulated figure, with the range in which the true one lies with 95% confidence."""

    share: float
    interval: tuple[float, float]


class DuelRow(View):
    """These are an archetype's shares of wins. A side is null if it lacks the archetype. A draw is no win."""

    archetype: str
    name: Name
    saved: Estimate | None = None
    changed: Estimate | None = None
    difference: Estimate | None = Field(None, description="This is the changed share less the saved one.")


class Duels(View):
    """This says how each archetype fares against the foe."""

    fights: int
    seed: int
    rows: tuple[DuelRow, ...]


class _Arena:
    """An arena plays fights against the foes under one set of rules."""

    def __init__(self, trial: Trial, ruleset: Ruleset, opposition: Opposition) -> None:
        self.comparison = trial.comparison
        sheet = pick(ruleset.foes, opposition.foe, "foe").sheet
        self.foes: list[Character] = []
        for number in range(opposition.count):
            self.foes.append(trial.game.character_type(id=f"foe{number}", name="foe", sheet=sheet, npc=True))
        # The hero has the foe's sheet only until the first fight.
        self.hero: Character = trial.game.character_type(id=HERO, name=HERO, sheet=sheet)
        sides = {HERO: "party"} | {foe.id: "foes" for foe in self.foes}
        self.play = quiet_play(trial.game, ruleset, [self.hero, *self.foes], sides)
        self.simulator = order.tracker(self.play).forecast.skirmish(self.play)
        self.kinds = {}
        for key in ruleset.library(self.comparison.library):
            self.kinds[key] = self.comparison.fighting_kind(ruleset, key)

    def winners(self, seed: str) -> set[str]:
        """Plays one fight for each kind of archetype, and returns the keys of the archetypes that won."""
        won_by_kind = {}
        for key, kind in self.kinds.items():
            if kind not in won_by_kind:
                won_by_kind[kind] = self._is_won(key, seed)
        return {key for key, kind in self.kinds.items() if won_by_kind[kind]}

    def _is_won(self, archetype: str, seed: str) -> bool:
        """Makes a new character of an archetype, plays one fight, and returns whether they won it."""
        sheet = self.comparison.newcomer(self.play, archetype, f"{seed}/sheet")
        self.simulator.substitute(self.hero.but(sheet=sheet))
        return self.simulator.fight(seed).winner == "party"


def _with_fight(score: Score, winning_sides: list[str]) -> Score:
    match winning_sides:
        case ["saved"]:
            return score.but(saved=score.saved + 1)
        case ["changed"]:
            return score.but(changed=score.changed + 1)
        case ["saved", "changed"]:
            return score.but(both=score.both + 1)
    return score


def play_on(trial: Trial, opposition: Opposition, seed: int, tally: Tally) -> Iterator[Tally]:
    """Gives every archetype one more fight and yields the new tally, for as long as it is asked to."""
    arenas = {side: _Arena(trial, ruleset, opposition) for side, ruleset in trial.rulesets.items()}
    while True:
        winners = {side: arena.winners(f"{seed}/{tally.fights}") for side, arena in arenas.items()}
        scores = {}
        for key in trial.archetypes:
            winning_sides = [side for side in winners if key in winners[side]]
            scores[key] = _with_fight(tally.scores.get(key, Score()), winning_sides)
        tally = Tally(fights=tally.fights + 1, scores=scores)
        yield tally


def _share_of_wins(wins: int, fights: int) -> Estimate:
    # The tally may have come back from a browser, so it could claim more wins than fights.
    wins = min(wins, fights)
    return Estimate(share=wins / fights, interval=wilson_interval(wins, fights))


def _difference(score: Score, fights: int) -> Estimate:
    """Returns how the share of wins has changed, with Bonett and Price's interval for paired results."""
    gained = (min(score.changed, fights) + 1) / (fights + 2)
    lost = (min(score.saved, fights) + 1) / (fights + 2)
    centre = gained - lost
    margin = Z_95 * sqrt((gained + lost - centre**2) / (fights + 2))
    interval = (max(-1.0, centre - margin), min(1.0, centre + margin))
    return Estimate(share=(score.changed - score.saved) / fights, interval=interval)


def duels_of(trial: Trial, tally: Tally, seed: int) -> Duels:
    """Returns a tally as shares of its fights. There must be at least one fight."""
    rows = []
    for key, name in trial.archetypes.items():
        score = tally.scores.get(key, Score())
        wins = {"saved": score.both + score.saved, "changed": score.both + score.changed}
        estimates = {side: _share_of_wins(wins[side], tally.fights) for side in trial.sides_with(key)}
        if estimates.keys() == wins.keys():
            estimates["difference"] = _difference(score, tally.fights)
        rows.append(DuelRow(archetype=key, name=name, **estimates))
    return Duels(fights=tally.fights, seed=seed, rows=tuple(rows))
