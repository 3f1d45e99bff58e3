"""This module makes a trial of a GM's unsaved changes, and has a child process work out its figures."""

import json
from threading import BoundedSemaphore
from typing import Annotated, Any

from pydantic import Field

from combat import forecasting
from combat.comparison.worker import Batch, Job
from core.seats import Seat
from core.storage import house_rules
from rules.comparison.charts import Charts
from rules.comparison.duels import Opposition, Tally
from rules.comparison.trial import Trial
from rules.core.base import Typed, difference
from rules.core.parts.comparison import Comparison
from rules.core.ruleset import Ruleset, pick
from rules.errors import MissingError

MOST_FIGHTS = 2000

# A run takes a slot again and again for minutes. So it has slots of its own, and cannot keep a forecast out.
_free_slots = BoundedSemaphore(forecasting.MOST_AT_ONCE)


class WantedFights(Opposition, forecasting.Wanted):
    """This asks for so many fights for each archetype. The same seed gives the same figures for the same rules."""

    fights: Annotated[int, Field(ge=1, le=MOST_FIGHTS), Typed] = 200


def comparison_for(seat: Seat) -> Comparison:
    """Returns the game's part for comparing. Only the GM may ask, and a game that has none has no such page."""
    comparison = seat.require_gm().campaign.game.comparison
    if comparison is None:
        raise MissingError
    return comparison


def changed_ruleset(seat: Seat, changes: dict[str, Any]) -> Ruleset:
    """Returns the rules as a merge patch would leave them. It refuses whatever saving that patch would refuse."""
    return house_rules.edited(seat.campaign.game, seat.snapshot.ruleset, house_rules.patching(changes))


def trial_of(seat: Seat, changes: dict[str, Any]) -> Trial:
    """Returns the campaign's saved rules beside those that a merge patch would make."""
    comparison_for(seat)
    trial = Trial(system=seat.campaign.system, saved=json.loads(seat.campaign.house_rules_now))
    changed = changed_ruleset(seat, changes)
    if changed == seat.snapshot.ruleset:
        return trial
    starter_rules = house_rules.starter_rules(seat.campaign.game)
    return trial.but(changed=difference(starter_rules, changed.model_dump(mode="json")))


def _answer_to(job: Job) -> Any:
    return forecasting.answer_of_child(["combat.comparison.worker"], job, _free_slots)


def charts(trial: Trial) -> Charts:
    """Returns the exact figures of a trial."""
    return Charts.model_validate(_answer_to(Job(trial=trial)))


def play(trial: Trial, wanted: WantedFights, tally: Tally, seconds: float) -> Tally:
    """Adds fights to a tally, until it has all that are wanted or the seconds have passed. It adds at least one."""
    for ruleset in trial.rulesets.values():
        pick(ruleset.foes, wanted.foe, "foe")
    opposition = Opposition(foe=wanted.foe, count=wanted.count)
    batch = Batch(opposition=opposition, seed=wanted.seed, fights=wanted.fights, seconds=seconds, tally=tally)
    return Tally.model_validate(_answer_to(Job(trial=trial, batch=batch)))
