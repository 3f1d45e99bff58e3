"""Dealing damage and conditions, healing, and the falls and deaths that follow.

Wounds are bashing (B), lethal (L) or aggravated (A), and an intact point is P. Each change to a wound track is logged
with the steps that led to it.

A boon is anything that grants a character a bonus now: a worn holding, an effect or an open gene lock.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rules.characters import MOST_ROWS
from rules.core.base import MILLION
from rules.core.figures import Step
from rules.core.text import Name, phrase
from rules.errors import RuleError
from rules.games.infinity.chapters import ailments, damage_types, slots
from rules.games.infinity.chapters.damage_types import PLAIN_DAMAGE, DamageProfile
from rules.games.infinity.combat import gene_lock_offers, holds
from rules.games.infinity.derived import impairments, scores, totals, vitals
from rules.games.infinity.injuries import conditions
from rules.games.infinity.sheet import wounds
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.condition_kinds import BURNING
from rules.games.infinity.sheet.model import Wounds
from rules.games.infinity.sheet.rows import Condition, Rider
from rules.games.infinity.sheet.traits import Attribute
from rules.games.infinity.sheet.wounds import LIGHTEST_FIRST, WORST_FIRST, Track, Wound
from rules.games.infinity.shop import ownership
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker.order import tally

MOST_ATTRIBUTE_DAMAGE = 999


def make_step(label: Name, shows: object) -> Step:
    """Returns one line of the working in the log: what was done, and what that came to."""
    return Step(label=label, shows=str(shows))


def _is_fatally_hurt(character: InfinityCharacter) -> bool:
    """Returns whether the rules kill them, which they do when every point is aggravated or Stamina is 0."""
    track = vitals.track_of(character)
    if track.size != track.A and scores.attribute_score(character, "stamina") > 0:
        return False
    return not character.sheet.object and not any(boon.prevents_death for boon in character.boons)


def notice_a_fall(play: InfinityPlay, before: InfinityCharacter, character_id: str) -> None:
    """Ends what depended on a character, such as their holds, if they have fallen or died since `before`.

    This cannot wait until the command is over, because one command can fell someone and heal them again.
    """
    after = play[character_id]
    fell = vitals.is_conscious(before) and not vitals.is_conscious(after)
    died = vitals.is_dead_or_destroyed(after) and not vitals.is_dead_or_destroyed(before)
    if fell or died:
        holds.go_limp(play, character_id)
        gene_lock_offers.withdraw_after_fall(play, character_id)


def update_status(
    play: InfinityPlay, before: InfinityCharacter | None, character_id: str, wounded: bool = False
) -> None:
    """Stores whether a character is now unconscious, stable or dead, and logs a change of status.

    Those states are stored because they outlast their cause. `before` is None for a new character. `wounded` says
    that new damage has just reached the track.
    """
    character = play[character_id]
    sheet = character.sheet
    track = vitals.track_of(character)

    dies = _is_fatally_hurt(character)
    if dies and before and not wounded:
        # Someone whom the GM has spared dies only of something new.
        dies = not _is_fatally_hurt(before)

    # One intact point ends both unconsciousness and dying.
    has_intact_point = track.P > 0
    character = play.change_sheet(
        character_id,
        wounds=Wounds(B=track.B, L=track.L, A=track.A),
        unconscious=not has_intact_point and (sheet.unconscious or track.L > 0 or track.A > 0),
        stable=sheet.stable and track.A > 0 and not has_intact_point and not wounded,
        dead=sheet.dead or dies,
        progress={wound: progress for wound, progress in sheet.progress.items() if track.of(wound)},
    )
    if before is None:
        return

    status = vitals.status_of(character)
    if status != vitals.status_of(before):
        play.emit(f"now_{status}", character=character)
    notice_a_fall(play, before, character_id)


def _log_new_maximum(play: InfinityPlay, before: InfinityCharacter, after: InfinityCharacter) -> None:
    """Logs what a change of maximum health did to the track, if the character was wounded."""
    old = vitals.track_of(before)
    new = vitals.track_of(after)
    was_unhurt = old.size == old.P
    if old.size == new.size or was_unhurt:
        return
    steps = [make_step(WORDS["before"], old), make_step(phrase(WORDS["new_maximum"], most=new.size), new)]
    details = {"before": str(old), "after": str(new), "steps": steps}
    play.emit("resized", character=after, only=after.open_to, details=details)


def reconcile(play: InfinityPlay, before: InfinityCharacter | None, character_id: str) -> None:
    """Brings a character into line with the rules after an edit or an effect, which may have moved their maximum.

    `before` is None for a new character. Raises ForbiddenError if anyone but the GM has brought back the dead.
    """
    if before and before.sheet.dead and not play[character_id].sheet.dead:
        play.check_gm()
    ownership.tidy_after_edit(play, before, character_id)
    slots.take_off_displaced_items(play, before, character_id)
    ailments.apply_chapter_switch(play, character_id)
    if before:
        _log_new_maximum(play, before, play[character_id])
    update_status(play, before, character_id)


def change_track(
    play: InfinityPlay,
    character_id: str,
    new: Track,
    code: str,
    steps: Sequence[Step] = (),
    wounded: bool = False,
    **values: Any,
) -> None:
    """Saves a new wound track, and logs it as the event `code` with its `steps` and `values`.

    `wounded` says that the change is new damage.
    """
    before = play[character_id]
    old = vitals.track_of(before)
    after = play.change_sheet(character_id, wounds=Wounds(B=new.B, L=new.L, A=new.A))

    working = []
    if steps:
        working = [make_step(WORDS["before"], old), *steps]
    details = {"before": str(old), "after": str(new), "steps": working}
    play.emit(code, character=after, details=details, details_of=[after], **values)
    update_status(play, before, character_id, wounded)

    # Being healed outside a fight means that the danger has passed.
    was_healed = new.P > old.P or new.A < old.A
    if was_healed and not after.encounter:
        gene_lock_offers.withdraw_offer(play, character_id)


@dataclass(frozen=True)
class BlowOutcome:
    """What a blow would do to a character."""

    steps: list[Step]
    track: Track
    """This is their wound track afterwards."""
    temporary: int
    """This much temporary HP is left."""
    through: int
    """This much damage got past temporary HP."""
    landed: Track
    """This part of that damage changed the track. The rest found nothing left to worsen."""


def work_out_blow(
    play: InfinityPlay,
    character: InfinityCharacter,
    damage: Track,
    reduction: int = 0,
    nature: DamageProfile = PLAIN_DAMAGE,
) -> BlowOutcome:
    """Returns what some damage would do to a character, and changes nothing.

    Reductions remove the lightest damage, and temporary HP then absorbs the worst. What is left reaches the track,
    lightest first.
    """
    steps: list[Step] = []
    if play.ruleset.chapters.damage_types:
        # With this optional chapter, armour is among the guards that depend on the damage's nature.
        damage, steps = damage_types.apply_guards(character, damage, nature)
    else:
        reduction += totals.value_of(character, "reduction")
    if reduction:
        damage = damage.without(reduction, LIGHTEST_FIRST)
        steps.append(make_step(phrase(WORDS["step_reduction"], amount=reduction), damage))

    if character.sheet.object:
        # Objects ignore bashing damage, and take lethal damage as aggravated.
        damage = Track(A=damage.L + damage.A)
        steps.append(make_step(WORDS["step_object"], damage))

    absorbed = min(character.sheet.temporary, damage.size)
    if absorbed:
        damage = damage.without(absorbed, WORST_FIRST)
        steps.append(make_step(phrase(WORDS["step_temporary"], amount=absorbed), damage))

    track = vitals.track_of(character)
    landed = Track()
    for wound in LIGHTEST_FIRST:
        amount = damage.of(wound)
        if not amount:
            continue
        room = wounds.room_for(track, wound, play.ruleset.lethal_overflow)
        landed = landed.plus(wound, min(amount, room))
        track = wounds.hurt(track, wound, amount, play.ruleset.lethal_overflow)
        steps.append(make_step(phrase(WORDS["step_takes"], damage=f"{amount}{wound}"), track))
    return BlowOutcome(steps, track, character.sheet.temporary - absorbed, through=damage.size, landed=landed)


def _apply_blow(
    play: InfinityPlay, character_id: str, dealt: Track, outcome: BlowOutcome, before_a_save: Track | None
) -> None:
    """Saves and logs the outcome of a blow.

    If the sheet is closed to some players, they hear only of the blow. What landed would give away its armour and
    health, and what a save took off would give away the save's roll.
    """
    character = play.change_sheet(character_id, temporary=outcome.temporary)
    sheet_is_closed = character.open_to is not None
    track = outcome.track
    steps = outcome.steps
    wounded = outcome.through > 0

    if sheet_is_closed and before_a_save is not None:
        steps = [make_step(WORDS["step_save"], dealt), *steps]
        change_track(play, character_id, track, "wounded", steps, wounded, damage=str(before_a_save))
    elif sheet_is_closed or outcome.landed.size == dealt.size:
        change_track(play, character_id, track, "wounded", steps, wounded, damage=str(dealt))
    else:
        landed = str(outcome.landed)
        change_track(play, character_id, track, "wounded_in_part", steps, wounded, damage=landed, blow=str(dealt))


def damage(
    play: InfinityPlay,
    character_id: str,
    dealt: Track,
    reduction: int = 0,
    rider: Rider | None = None,
    nature: DamageProfile = PLAIN_DAMAGE,
    before_a_save: Track | None = None,
) -> int:
    """Deals damage to a character, and returns how much of it got past temporary HP.

    A `rider` is a condition that comes with any damage that gets past. If a save has already lowered the damage,
    `before_a_save` is what it would have been.
    """
    if rider:
        # An unknown condition is refused even if no damage gets through.
        play.ruleset.pick_condition(rider.condition, "rider.condition")
    outcome = work_out_blow(play, play[character_id], dealt, reduction, nature)
    _apply_blow(play, character_id, dealt, outcome, before_a_save)
    tally(play, character_id, taken=outcome.landed.size)

    if outcome.through:
        conditions.wake(play, character_id)
        if rider:
            afflict(play, character_id, rider.condition, rider.points or outcome.through)
    return outcome.through


def _add_condition_points(play: InfinityPlay, character_id: str, kind: str, template: Condition, points: int) -> None:
    """Saves and logs new points of a condition. Raises RuleError if the sheet cannot store them."""
    before = play[character_id]
    old = conditions.worst(before, kind)
    if old is None:
        old = template.but(id=play.dice.new_id(), kind=kind, points=0)

    if template.adds_up:
        new_points = old.points + points
    else:
        new_points = max(old.points, points)
    new = old.but(
        points=new_points, resisted_by=template.resisted_by, penalises=template.penalises, severe=template.severe
    )
    new = ailments.with_chapter_switch(play, new)

    other_rows = [condition for condition in before.sheet.conditions if condition.id != old.id]
    if len(other_rows) >= MOST_ROWS:
        raise RuleError("too_many_conditions", character=before.name, most=MOST_ROWS)
    if new.points > MILLION:
        raise RuleError("too_many_points", name=new.name, most=f"{MILLION:,}")

    after = play.change_sheet(character_id, conditions=(*other_rows, new))
    play.emit("afflicted", character=after, name=new.name, details={"points": new.points})
    if new.severe and impairments.is_severe(after, new) and not impairments.is_severe(after, old):
        play.emit("overcome", character=after, state=WORDS[new.severe])
    notice_a_fall(play, before, character_id)


def afflict(play: InfinityPlay, character_id: str, kind: str, points: int) -> None:
    """Gives a character points of a condition from the library, or takes them off if `points` is negative.

    Of two afflictions of one kind the higher counts, unless that kind adds up. An unknown kind is refused.
    """
    template = play.ruleset.pick_condition(kind, "condition")
    if points <= 0:
        conditions.ease(play, character_id, kind, -points)
        return
    if conditions.is_icebound_against(play[character_id], kind):
        damage(play, character_id, Track(L=points), nature=DamageProfile("cold"))
        return
    points_left = conditions.cancel_opposite(play, character_id, kind, points)
    if points_left:
        _add_condition_points(play, character_id, kind, template, points_left)


def damage_attribute(play: InfinityPlay, character_id: str, attribute: Attribute, amount: int) -> None:
    """Lowers an attribute, to no less than 0, or mends it if `amount` is negative.

    Raises RuleError if the damage would be more than a sheet can store.
    """
    before = play[character_id]
    old_score = scores.attribute_score(before, attribute)
    all_damage = dict(before.sheet.attribute_damage)
    all_damage[attribute] = max(0, all_damage.get(attribute, 0) + min(amount, old_score))
    if all_damage[attribute] > MOST_ATTRIBUTE_DAMAGE:
        raise RuleError("too_many_points", name=WORDS["attribute_damage"], most=MOST_ATTRIBUTE_DAMAGE)

    nonzero_damage = {name: points for name, points in all_damage.items() if points}
    after = play.change_sheet(character_id, attribute_damage=nonzero_damage)
    new_score = scores.attribute_score(after, attribute)
    play.emit("edited", character=after, name=WORDS[attribute], before=old_score, after=new_score, only=after.open_to)
    reconcile(play, before, character_id)


def suffer_conditions(play: InfinityPlay, character_id: str) -> None:
    """Deals the damage of burning and bleeding as the victim's turn ends. Natural fire then dies down by a point."""
    for condition in conditions.harming(play[character_id]):
        if vitals.is_dead_or_destroyed(play[character_id]):
            break
        play.emit("condition_harms", character=play[character_id], name=condition.name)
        if condition.kind == BURNING:
            nature = DamageProfile("heat")
        else:
            nature = DamageProfile(from_within=True)
        damage(play, character_id, Track(L=condition.points), nature=nature)

    character = play[character_id]
    fire = conditions.worst(character, BURNING)
    if fire and not fire.persists and not vitals.is_dead_or_destroyed(character):
        conditions.ease(play, character_id, BURNING, 1)


def healing_order(character: InfinityCharacter) -> tuple[Wound, ...]:
    """Returns the order in which fast healing mends the character's wounds."""
    if character.sheet.heal_lightest_first:
        return LIGHTEST_FIRST
    return WORST_FIRST


def heal_fast(play: InfinityPlay, character_id: str) -> None:
    """Gives one round of fast healing and regeneration. Each source spends its own rating, and they never add up."""
    character = play[character_id]
    if vitals.is_dead_or_destroyed(character):
        return
    track = vitals.track_of(character)
    steps = []
    for boon in character.boons:
        for rating in (boon.fast_healing, boon.regeneration):
            healed = wounds.fast_healed(track, rating, healing_order(character))
            if healed != track:
                track = healed
                steps.append(make_step(phrase(WORDS["step_source"], name=boon.name, rating=rating), track))
    if steps:
        change_track(play, character_id, track, "fast_healed", steps)


def end_round(play: InfinityPlay, character_id: str) -> None:
    """Ends a round for one character: frost thaws, fast healing works, and then the dying get worse."""
    conditions.thaw(play, character_id, 1)
    heal_fast(play, character_id)

    character = play[character_id]
    if vitals.status_of(character) != "dying":
        return
    track = vitals.track_of(character)
    worse = wounds.worsened(track)
    if worse != track:
        change_track(play, character_id, worse, "worsened", [make_step(WORDS["step_worsens"], worse)])
