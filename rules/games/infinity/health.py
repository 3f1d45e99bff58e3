"""Changes to a wound track, each reported with its working, and the states that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.characters import MOST_ROWS
from rules.core.base import MILLION
from rules.core.figures import Step
from rules.core.ruleset import pick
from rules.core.text import Name, phrase
from rules.errors import RuleError
from rules.games.infinity import conditions, danger, derived, holds, wounds
from rules.games.infinity.chapters import ailments, damage_types, slots
from rules.games.infinity.chapters.damage_types import PLAIN, Nature
from rules.games.infinity.sheet import InfinityCharacter, Rider, Wounds
from rules.games.infinity.shop import ownership
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute
from rules.games.infinity.wounds import LIGHTEST_FIRST, WORST_FIRST, Track, Wound
from rules.tracker.order import tally

NO_DAMAGE = Track()
MOST_ATTRIBUTE_DAMAGE = 999


def step(label: Name, shows: object) -> Step:
    return Step(label=label, shows=str(shows))


def _doomed(character: InfinityCharacter) -> bool:
    now = derived.track(character)
    spent = now.size == now.A or derived.attribute(character, "stamina") == 0
    return spent and not character.sheet.object and not any(effect.prevents_death for effect in character.boons)


def notice_a_fall(play: InfinityPlay, before: InfinityCharacter, character: str) -> None:
    """Ends what depended on someone who has just fallen.

    This cannot wait until the command is over, because one command can fell someone and heal them again.
    """
    current = play[character]
    fell = derived.is_conscious(before) and not derived.is_conscious(current)
    died = derived.is_gone(current) and not derived.is_gone(before)
    if fell or died:
        holds.go_limp(play, character)
        danger.after_a_fall(play, character)


def settle(play: InfinityPlay, before: InfinityCharacter | None, character: str, wounded: bool = False) -> None:
    """Stores the states that outlast their cause. Someone whom the GM has spared dies only of something new."""
    current = play[character]
    now, sheet = derived.track(current), current.sheet
    dies = _doomed(current) and (wounded or before is None or not _doomed(before))
    current = play.change_sheet(
        character,
        wounds=Wounds(B=now.B, L=now.L, A=now.A),
        unconscious=not now.P and (sheet.unconscious or bool(now.L or now.A)),
        stable=sheet.stable and bool(now.A) and not now.P and not wounded,
        dead=sheet.dead or dies,
        progress={wound: kept for wound, kept in sheet.progress.items() if now.of(wound)},
    )
    if before and (status := derived.status(current)) != derived.status(before):
        play.emit(f"now_{status}", character=current)
    if before:
        notice_a_fall(play, before, character)


def reconcile(play: InfinityPlay, before: InfinityCharacter | None, character: str) -> None:
    """After an edit or an effect, which may have moved the maximum."""
    if before and before.sheet.dead and not play[character].sheet.dead:
        play.check_gm()
    ownership.keep_in_order(play, before, character)
    slots.keep_one_in_each(play, before, character)
    ailments.follow_the_switch(play, character)
    if (
        before
        and (old := derived.track(before)).size != (new := derived.track(play[character])).size
        and old.size > old.P
    ):
        current = play[character]
        steps = [step(WORDS["before"], old), step(phrase(WORDS["new_maximum"], most=new.size), new)]
        play.emit(
            "resized",
            character=current,
            only=current.open_to,
            details={"before": str(old), "after": str(new), "steps": steps},
        )
    settle(play, before, character)


def change(
    play: InfinityPlay,
    character: str,
    new: Track,
    code: str,
    steps: Sequence[Step] = (),
    wounded: bool = False,
    **values: object,
) -> None:
    before = play[character]
    old = derived.track(before)
    current = play.change_sheet(character, wounds=Wounds(B=new.B, L=new.L, A=new.A))
    details = {"before": str(old), "after": str(new), "steps": [step(WORDS["before"], old), *steps] if steps else []}
    play.emit(code, character=current, details=details, details_of=[current], only=None, **values)
    settle(play, before, character, wounded)
    mended = new.P > old.P or new.A < old.A
    if mended and not current.encounter:
        danger.withdraw_offer(play, character)


@dataclass(frozen=True)
class Blow:
    steps: list[Step]
    track: Track
    temporary: int
    through: int
    """The damage that got past temporary HP."""
    landed: Track = NO_DAMAGE
    """The part of that which changed the track."""


def work_out(
    play: InfinityPlay, character: InfinityCharacter, damage: Track, reduction: int = 0, nature: Nature = PLAIN
) -> Blow:
    steps: list[Step] = []
    track, temporary = derived.track(character), character.sheet.temporary
    if play.ruleset.chapters.damage_types:
        damage, steps = damage_types.guarded(character, damage, nature)
    else:
        reduction += derived.value(character, "reduction")
    if reduction:
        damage = damage.without(reduction, LIGHTEST_FIRST)
        steps.append(step(phrase(WORDS["step_reduction"], amount=reduction), damage))
    if character.sheet.object:
        damage = Track(A=damage.L + damage.A)
        steps.append(step(WORDS["step_object"], damage))
    if absorbed := min(temporary, damage.size):
        damage = damage.without(absorbed, WORST_FIRST)
        steps.append(step(phrase(WORDS["step_temporary"], amount=absorbed), damage))
    landed = Track()
    for wound in LIGHTEST_FIRST:
        if amount := damage.of(wound):
            landed = landed.plus(wound, min(amount, wounds.room_for(track, wound, play.ruleset.lethal_overflow)))
            track = wounds.hurt(track, wound, amount, play.ruleset.lethal_overflow)
            steps.append(step(phrase(WORDS["step_takes"], damage=f"{amount}{wound}"), track))
    return Blow(steps, track, temporary - absorbed, damage.size, landed)


def damage(
    play: InfinityPlay,
    character: str,
    dealt: Track,
    reduction: int = 0,
    rider: Rider | None = None,
    nature: Nature = PLAIN,
    before_a_save: Track | None = None,
) -> int:
    """Returns how much got past temporary HP."""
    if rider:
        pick(play.ruleset.conditions, rider.condition, "rider.condition")
    blow = work_out(play, play[character], dealt, reduction, nature)
    play.change_sheet(character, temporary=blow.temporary)
    wounded = blow.through > 0
    # Of a closed sheet the table hears only the blow, since what landed would give its armour and health away.
    closed = play[character].open_to is not None
    if closed and before_a_save:
        steps = [step(WORDS["step_save"], dealt), *blow.steps]
        change(play, character, blow.track, "wounded", steps, wounded, damage=str(before_a_save))
    elif closed or blow.landed.size == dealt.size:
        change(play, character, blow.track, "wounded", blow.steps, wounded, damage=str(dealt))
    else:
        amounts = {"damage": str(blow.landed), "blow": str(dealt)}
        change(play, character, blow.track, "wounded_in_part", blow.steps, wounded, **amounts)
    tally(play, character, taken=blow.landed.size)
    if wounded:
        conditions.wake(play, character)
    if rider and blow.through:
        afflict(play, character, rider.condition, rider.points or blow.through)
    return blow.through


def afflict(play: InfinityPlay, character: str, kind: str, points: int) -> None:
    """Of two afflictions of one kind the higher counts, unless that kind adds up. Negative points come off."""
    template = pick(play.ruleset.conditions, kind, "condition")
    if points <= 0:
        conditions.ease(play, character, kind, -points)
        return
    if conditions.is_icebound_against(play[character], kind):
        damage(play, character, Track(L=points), nature=Nature("cold"))
        return
    points = conditions.cancel_opposite(play, character, kind, points)
    if not points:
        return
    before = play[character]
    old = conditions.worst(before, kind) or template.but(id=play.dice.new_id(), kind=kind, points=0)
    new = old.but(points=old.points + points if template.adds_up else max(old.points, points))
    new = ailments.as_ruled(
        play, new.but(resisted_by=template.resisted_by, penalises=template.penalises, severe=template.severe)
    )
    others = [condition for condition in before.sheet.conditions if condition.id != old.id]
    if len(others) >= MOST_ROWS:
        raise RuleError("too_many_conditions", character=before.name, most=MOST_ROWS)
    if new.points > MILLION:
        raise RuleError("too_many_points", name=new.name, most=f"{MILLION:,}")
    victim = play.change_sheet(character, conditions=(*others, new))
    play.emit("afflicted", character=victim, name=new.name, details={"points": new.points})
    if new.severe and derived.is_severe(victim, new) and not derived.is_severe(victim, old):
        play.emit("overcome", character=victim, state=WORDS[new.severe])
    notice_a_fall(play, before, character)


def damage_attribute(play: InfinityPlay, character: str, attribute: Attribute, amount: int) -> None:
    before = play[character]
    was = derived.attribute(before, attribute)
    lost = max(0, before.sheet.attribute_damage.get(attribute, 0) + min(amount, was))
    if lost > MOST_ATTRIBUTE_DAMAGE:
        raise RuleError("too_many_points", name=WORDS["attribute_damage"], most=MOST_ATTRIBUTE_DAMAGE)
    damage = {name: each for name, each in {**before.sheet.attribute_damage, attribute: lost}.items() if each}
    after = play.change_sheet(character, attribute_damage=damage)
    values = {"name": WORDS[attribute], "before": was, "after": derived.attribute(after, attribute)}
    play.emit("edited", character=after, only=after.open_to, details=None, details_of=None, **values)
    reconcile(play, before, character)


def suffer_conditions(play: InfinityPlay, character: str) -> None:
    """At the end of the victim's turn. Natural fire then dies down by a point."""
    for condition in conditions.harming(play[character]):
        if not derived.is_gone(play[character]):
            play.emit("condition_harms", character=play[character], name=condition.name)
            nature = Nature("heat") if condition.kind == conditions.BURNING else Nature(from_within=True)
            damage(play, character, Track(L=condition.points), nature=nature)
    fire = conditions.worst(play[character], conditions.BURNING)
    if fire and not fire.persists and not derived.is_gone(play[character]):
        conditions.ease(play, character, conditions.BURNING, 1)


def healing_order(character: InfinityCharacter) -> tuple[Wound, ...]:
    return LIGHTEST_FIRST if character.sheet.heal_lightest_first else WORST_FIRST


def heal_fast(play: InfinityPlay, character: str) -> None:
    """One round of each source, on its own."""
    current = play[character]
    if derived.is_gone(current):
        return
    track, steps = derived.track(current), []
    for effect in current.boons:
        for rating in (effect.fast_healing, effect.regeneration):
            if (healed := wounds.fast_healed(track, rating, healing_order(current))) != track:
                track = healed
                steps.append(step(phrase(WORDS["step_source"], name=effect.name, rating=rating), track))
    if steps:
        change(play, character, track, "fast_healed", steps)


def end_round(play: InfinityPlay, character: str) -> None:
    """The frozen thaw, fast healing works, and then the dying worsen."""
    conditions.thaw(play, character, 1)
    heal_fast(play, character)
    track = derived.track(play[character])
    if derived.status(play[character]) == "dying" and (worse := wounds.worsened(track)) != track:
        change(play, character, worse, "worsened", [step(WORDS["step_worsens"], worse)])
