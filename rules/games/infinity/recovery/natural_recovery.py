"""What time and rest give back: wounds, damaged attributes and willpower."""

from math import ceil

from rules.core.figures import Step
from rules.core.text import phrase
from rules.core.time.clock import DAY, span
from rules.games.infinity.chapters import ailments
from rules.games.infinity.combat import gene_lock_offers
from rules.games.infinity.derived import totals, vitals
from rules.games.infinity.economy import costs
from rules.games.infinity.injuries import health
from rules.games.infinity.recovery import energy_recovery
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.model import Progress
from rules.games.infinity.sheet.traits import Attribute
from rules.games.infinity.sheet.wounds import LIGHTEST_FIRST, Track, Wound
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

USUAL_MENDING_TIMES: dict[Wound, Progress] = {
    "B": Progress(minutes=15),
    "L": Progress(minutes=2 * DAY, rests=2),
    "A": Progress(minutes=7 * DAY, rests=7),
}


def mending_time(character: InfinityCharacter, wound: Wound) -> Progress:
    """Returns the minutes and the long rests that one wound takes to mend. A faster rate divides both, rounding up."""
    rate = character.sheet.recovery_rate
    usual = USUAL_MENDING_TIMES[wound]
    return Progress(minutes=ceil(usual.minutes / rate), rests=ceil(usual.rests / rate))


def mending_step(wound: Wound, count: int, needed: Progress, track: Track) -> Step:
    """Returns the log's line for mending `count` wounds of one kind, which left this track."""
    label = phrase(WORDS["step_mends"], count=count, wound=wound, minutes=needed.minutes, rests=needed.rests)
    return health.make_step(label, track)


def wounds_that_mend(track: Track, resting: bool) -> list[Wound]:
    """Returns the kinds of wound on the track that time mends, lightest first. Bashing wounds mend only at rest."""
    kinds = []
    for wound in LIGHTEST_FIRST:
        if track.of(wound) and (resting or wound != "B"):
            kinds.append(wound)
    return kinds


def mend_wounds(
    play: InfinityPlay, character_id: str, minutes: int, rests: int, only: Wound | None = None, resting: bool = True
) -> None:
    """Counts minutes and long rests toward the character's wounds, and mends those that have had enough.

    The three kinds mend side by side, unless `only` names one or the campaign mends one kind at a time.
    """
    character = play[character_id]
    track_before = vitals.track_of(character)
    track = track_before
    progress = dict(character.sheet.progress)
    steps = []
    minutes_to_give = minutes
    rests_to_give = rests

    for wound in wounds_that_mend(track_before, resting):
        if only is not None and wound != only:
            continue
        needed = mending_time(character, wound)
        earlier = progress.get(wound, Progress())
        total_minutes = earlier.minutes + minutes_to_give
        total_rests = earlier.rests + rests_to_give

        mended = min(track.of(wound), total_minutes // needed.minutes)
        if needed.rests:
            mended = min(mended, total_rests // needed.rests)
        track = track.turn(mended, (wound, "P"))
        steps.append(mending_step(wound, mended, needed, track))

        spare_minutes = total_minutes - mended * needed.minutes
        spare_rests = total_rests - mended * needed.rests
        # Days without sleep, or sleep without days, count toward the next point only.
        progress[wound] = Progress(minutes=min(spare_minutes, needed.minutes), rests=min(spare_rests, needed.rests))

        if play.ruleset.one_kind_at_a_time:
            if track.of(wound):
                break
            # This kind is all mended, so the next gets the time that is left.
            minutes_to_give = min(spare_minutes, minutes_to_give)
            rests_to_give = min(spare_rests, rests_to_give)

    play.change_sheet(character_id, progress=progress)
    # A rest is always logged, but waking time only if it mended something.
    if resting or track != track_before:
        health.change_track(
            play, character_id, track, "rested", steps, minutes=minutes, span=span(minutes), rests=rests
        )


def _sleep(play: InfinityPlay, character_id: str, rests: int, first: Attribute | None) -> None:
    """Gives back one willpower and one point of attribute damage for each long rest, beginning with `first`."""
    before = play[character_id]
    damage = dict(before.sheet.attribute_damage)
    points_left = rests
    for attribute in sorted(damage, key=lambda attribute: attribute != first):
        mended = min(points_left, damage[attribute])
        damage[attribute] -= mended
        points_left -= mended
    remaining_damage = {attribute: points for attribute, points in damage.items() if points}

    # The maximum may have fallen since the willpower was spent.
    missing_willpower = min(before.sheet.willpower_spent, totals.value_of(before, "willpower"))
    still_missing = max(0, missing_willpower - rests)
    play.change_sheet(character_id, attribute_damage=remaining_damage, willpower_spent=still_missing)
    health.reconcile(play, before, character_id)


def count_healers_rest(play: InfinityPlay, character_id: str, minutes: int) -> None:
    """Counts the rest of someone who has given long-term care. After a whole day of it, they may give care again."""
    character = play[character_id]
    if character.care:
        care = character.care.but(rested=character.care.rested + minutes)
        play.put(character.but(care=care))


def rest(
    play: InfinityPlay,
    character_id: str,
    minutes: int,
    rests: int,
    only: Wound | None = None,
    first: Attribute | None = None,
    condition: str | None = None,
) -> None:
    """Gives a character all that comes of resting for `minutes`, with `rests` long rests among them.

    The player may choose the `only` kind of wound to mend, the attribute to mend `first`, and a `condition` to ease.
    """
    gene_lock_offers.withdraw_offer(play, character_id)
    mend_wounds(play, character_id, minutes, rests, only)
    _sleep(play, character_id, rests, first)
    ailments.rest(play, character_id, minutes, rests, condition)
    energy_recovery.pass_time(play, character_id, minutes, resting=True)
    if rests:
        energy_recovery.refill(play, character_id, "each_long_rest", rests)
        costs.renew(play, character_id, "a_scene", "a_day")
    count_healers_rest(play, character_id, minutes)
