"""Changes to a wound track, each reported with its working, and the states that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.base import MILLION
from rules.characters import MOST_ROWS
from rules.infinity import derived, wounds
from rules.infinity.sheet import InfinityCharacter, Rider, Wounds
from rules.infinity.state import InfinityPlay
from rules.infinity.traits import WORDS
from rules.infinity.wounds import LIGHTEST_FIRST, WORST_FIRST, Track
from rules.ruleset import pick
from rules.showing import Step
from rules.text import Name, phrase
from rules.tracker.order import tally


def step(label: Name, shows: object) -> Step:
    return Step(label=label, shows=str(shows))


def _doomed(character: InfinityCharacter) -> bool:
    now = derived.track(character)
    spent = now.size == now.A or derived.attribute(character, "stamina") == 0
    return spent and not character.sheet.object and not any(effect.prevents_death for effect in character.effects)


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


def reconcile(play: InfinityPlay, before: InfinityCharacter | None, character: str) -> None:
    """After an edit or an effect, which may have moved the maximum."""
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


@dataclass(frozen=True)
class Blow:
    steps: list[Step]
    track: Track
    temporary: int
    through: int
    """The damage that got past temporary HP."""


def work_out(play: InfinityPlay, character: InfinityCharacter, damage: Track, reduction: int = 0) -> Blow:
    steps, track, temporary = [], derived.track(character), character.sheet.temporary
    if reduction := reduction + derived.value(character, "reduction"):
        damage = damage.without(reduction, LIGHTEST_FIRST)
        steps.append(step(phrase(WORDS["step_reduction"], amount=reduction), damage))
    if character.sheet.object:
        damage = Track(A=damage.L + damage.A)
        steps.append(step(WORDS["step_object"], damage))
    if absorbed := min(temporary, damage.size):
        damage = damage.without(absorbed, WORST_FIRST)
        steps.append(step(phrase(WORDS["step_temporary"], amount=absorbed), damage))
    for wound in LIGHTEST_FIRST:
        if amount := damage.of(wound):
            track = wounds.hurt(track, wound, amount, play.ruleset.lethal_overflow)
            steps.append(step(phrase(WORDS["step_takes"], damage=f"{amount}{wound}"), track))
    return Blow(steps, track, temporary - absorbed, damage.size)


def damage(play: InfinityPlay, character: str, dealt: Track, reduction: int = 0, rider: Rider | None = None) -> int:
    """Returns how much got past temporary HP."""
    if rider:
        pick(play.ruleset.conditions, rider.condition, "rider.condition")
    blow = work_out(play, play[character], dealt, reduction)
    play.change_sheet(character, temporary=blow.temporary)
    change(play, character, blow.track, "wounded", blow.steps, wounded=blow.through > 0, damage=str(dealt))
    tally(play, character, taken=blow.through)
    if rider and blow.through:
        afflict(play, character, rider.condition, rider.points or blow.through)
    return blow.through


def afflict(play: InfinityPlay, character: str, kind: str, points: int) -> None:
    template, conditions = pick(play.ruleset.conditions, kind, "condition"), play[character].sheet.conditions
    old = next((each for each in conditions if each.kind == kind), None) or template.but(
        id=play.dice.new_id(), kind=kind, points=0
    )
    new = old.but(points=min(MILLION, max(0, old.points + points)))
    kept = (*(each for each in conditions if each is not old), *[new] * bool(new.points))
    victim = play.change_sheet(character, conditions=kept[:MOST_ROWS])
    play.emit(
        "afflicted" if new.points else "relieved", character=victim, name=new.name, details={"points": new.points}
    )


def suffer_conditions(play: InfinityPlay, character: str) -> None:
    for condition in play[character].sheet.conditions:
        if condition.harms and condition.points and not derived.is_gone(play[character]):
            play.emit("condition_harms", character=play[character], name=condition.name)
            damage(play, character, Track(L=condition.points))


def end_round(play: InfinityPlay, character: str) -> None:
    """Each source of fast healing on its own, and then the dying worsen."""
    current = play.put(play[character].but(awake=False)) if play[character].awake else play[character]
    if derived.is_gone(current):
        return
    track, steps = derived.track(current), []
    order = LIGHTEST_FIRST if current.sheet.heal_lightest_first else WORST_FIRST
    for effect in current.effects:
        for rating in (effect.fast_healing, effect.regeneration):
            if (healed := wounds.fast_healed(track, rating, order)) != track:
                track = healed
                steps.append(step(phrase(WORDS["step_source"], name=effect.name, rating=rating), track))
    if steps:
        change(play, character, track, "fast_healed", steps)
    if derived.status(play[character]) == "dying" and (worse := wounds.worsened(track)) != track:
        change(play, character, worse, "worsened", [step(WORDS["step_worsens"], worse)])
