"""This chapter is the gene lock (基因鎖): when it may open, what it gives, and what it costs as it closes.

The lock has four stages. Danger offers a character a roll for the next one, and a stage whose roll cannot fail is
mastered. Stage 3 has no roll, because it is the GM's to give.
"""

from typing import NamedTuple

from rules.core.effects import Term, total
from rules.core.text import phrase
from rules.dice.source import Die
from rules.games.infinity.chapters import ailments, catastrophes
from rules.games.infinity.combat import gene_lock_offers
from rules.games.infinity.derived import scores, vitals
from rules.games.infinity.derived.totals import value_of
from rules.games.infinity.injuries import health
from rules.games.infinity.sheet import traits
from rules.games.infinity.sheet.character import InfinityCharacter, OpenLock
from rules.games.infinity.sheet.condition_kinds import PAIN
from rules.games.infinity.sheet.traits import ATTRIBUTES_OF, Attribute
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


class StageRoll(NamedTuple):
    """A stage opens when this many d10, with their bonuses, add up to `needed` or more."""

    dice: int
    needed: int


STAGE_ROLLS = {
    1: StageRoll(dice=1, needed=10),
    2: StageRoll(dice=2, needed=18),
    4: StageRoll(dice=4, needed=36),
}
LAST_STAGE = 4

# What each opening of a stage adds to later rolls for it.
PRACTICE = 2
PRACTICE_AT_LAST_STAGE = 1

# What stage 2 and above add to one physical attribute.
RAISED_BY = 5
RAISED_SUCCESSES = 2

MOST_INSTINCT = 999
"""Instinct is capped, because effects can raise an attribute past the largest bonus that can be stored."""

SAFE_TIME_ATTRIBUTES: tuple[Attribute, ...] = ("stamina", "composure", "resolve")
SAFE_ROUNDS_PER_WILL = 10

# What it costs to keep the lock open past its safe time.
PAIN_PER_EXTRA_ROUND = 2
EXTRA_ROUNDS_PER_STAMINA_LOSS = 3
STAMINA_LOSS = 2


def _practice(character: InfinityCharacter, stage: int) -> int:
    """Returns what earlier openings and films add to a roll. They count only for the stage that has been reached."""
    if character.sheet.gene_lock == stage:
        return character.sheet.gene_practice
    return 0


def has_mastered(character: InfinityCharacter, stage: int) -> bool:
    """Says whether the character has passed a stage, or can no longer fail its roll."""
    if character.sheet.gene_lock > stage:
        return True
    if stage not in STAGE_ROLLS:
        return character.sheet.gene_lock == stage
    stage_roll = STAGE_ROLLS[stage]
    lowest_total = stage_roll.dice + _practice(character, stage)
    return lowest_total >= stage_roll.needed


def next_stage(character: InfinityCharacter) -> int | None:
    """Returns the stage that the character would roll for, or None if there is none that they can roll for."""
    for stage in STAGE_ROLLS:
        if has_mastered(character, stage - 1) and not has_mastered(character, stage):
            return stage
    return None


def stage_at_will(character: InfinityCharacter) -> int:
    """Returns the highest stage that the character opens without a roll, or 0 if they have mastered none."""
    return max((stage for stage in STAGE_ROLLS if has_mastered(character, stage)), default=0)


def roll_bonuses(character: InfinityCharacter, stage: int) -> tuple[Term, ...]:
    """Returns what practice and a Presence past 5 add to the roll for a stage."""
    practice = Term(label=WORDS["gene_practice"], value=_practice(character, stage))
    presence = scores.legend_term(character, "presence")
    return tuple(term for term in (practice, presence) if term.value)


def chance_to_open(character: InfinityCharacter, stage: int) -> float:
    """Returns the chance that the roll for a stage succeeds, by counting every way that its dice can fall."""
    stage_roll = STAGE_ROLLS[stage]
    totals = [total(roll_bonuses(character, stage))]
    for _ in range(stage_roll.dice):
        with_another_die: list[int] = []
        for subtotal in totals:
            with_another_die.extend(range(subtotal + 1, subtotal + 11))
        totals = with_another_die
    successes = sum(result >= stage_roll.needed for result in totals)
    return successes / len(totals)


def may_open(character: InfinityCharacter) -> bool:
    """Says whether the character is alive, and their lock is closed or could open to a higher stage."""
    if vitals.is_dead_or_destroyed(character):
        return False
    if character.lock is None:
        return True
    highest_stage = next_stage(character) or stage_at_will(character)
    return character.lock.stage < highest_stage


def may_shift(character: InfinityCharacter) -> bool:
    """Says whether the open lock raises a physical attribute, which the character may swap for another."""
    return character.lock is not None and character.lock.stage >= 2


def _offer_roll(play: InfinityPlay, character: InfinityCharacter) -> None:
    """Offers a player character a roll, unless they have an offer already or could gain nothing by it."""
    if character.npc or character.archived or character.lock_stirs:
        return
    if may_open(character):
        offered = play.put(character.but(lock_stirs=True))
        play.emit("lock_stirs", character=offered)


def _was_badly_wounded(before: InfinityCharacter, after: InfinityCharacter) -> bool:
    """Says whether a blow dealt any aggravated damage, or lethal damage of half the character's health."""
    old_track = vitals.track_of(before)
    new_track = vitals.track_of(after)
    if new_track.A > old_track.A:
        return True
    new_lethal = new_track.L - old_track.L
    return new_lethal > 0 and 2 * new_lethal >= new_track.size


def offer_rolls_after_harm(play: InfinityPlay, before: InfinityCharacter, attacker: str | None = None) -> None:
    """Offers a roll to a player character who was just badly wounded, and to their companions if they fell.

    `before` is the victim as they were before the blow. A blow from a teammate or from oneself offers nothing.
    """
    if not play.ruleset.chapters.genes or before.npc:
        return
    if attacker and not play[attacker].npc:
        return

    victim = play[before.id]
    if _was_badly_wounded(before, victim):
        _offer_roll(play, victim)

    status = vitals.status_of(victim)
    just_fell = status in ("dying", "dead") and status != vitals.status_of(before)
    # `known_to` lists the players who know of a hidden character. An offer would give their fall away to others.
    if just_fell and victim.encounter and not victim.known_to:
        for companion in play.party:
            if companion.encounter == victim.encounter and vitals.is_conscious(companion):
                _offer_roll(play, companion)


def suffer_conditions(play: InfinityPlay, character_id: str) -> None:
    """Lets burning and bleeding do their harm, which can offer a roll as a blow does."""
    before = play[character_id]
    health.suffer_conditions(play, character_id)
    if before.sheet.conditions:
        offer_rolls_after_harm(play, before)


def without_lock_dice(character: InfinityCharacter) -> InfinityCharacter:
    """Returns the character without the lock's extra dice. It adds none to a roll that willpower cannot help."""
    if character.lock is None:
        return character
    return character.but(lock=character.lock.but(modifiers={}))


def roll_for_stage(play: InfinityPlay, character_id: str, stage: int) -> bool:
    """Rolls for a stage, and says whether the roll succeeded. A success is recorded on the sheet as practice."""
    character = play[character_id]
    stage_roll = STAGE_ROLLS[stage]
    bonuses = roll_bonuses(character, stage)
    faces = play.dice.roll(stage_roll.dice, 10)
    result = sum(faces) + total(bonuses)
    succeeded = result >= stage_roll.needed
    event = play.emit(
        "tried_the_lock",
        character=character,
        stage=stage,
        needed=stage_roll.needed,
        success=succeeded,
        dice=[Die(sides=10, face=face) for face in faces],
        details={"terms": bonuses, "total": result},
    )
    play.answer(event, "success", "total")
    if succeeded:
        gained = PRACTICE_AT_LAST_STAGE if stage == LAST_STAGE else PRACTICE
        play.change_sheet(character_id, gene_lock=stage, gene_practice=_practice(character, stage) + gained)
    return succeeded


def _raise_attribute(lock: OpenLock, raised: Attribute) -> OpenLock:
    """Returns the lock with its physical bonus on this attribute, and on no other."""
    adjust = {name: bonus for name, bonus in lock.adjust.items() if name not in ATTRIBUTES_OF["physical"]}
    adjust[raised] = RAISED_BY
    return lock.but(adjust=adjust, successes={raised: RAISED_SUCCESSES})


def open_lock(play: InfinityPlay, character_id: str, stage: int, raised: Attribute | None) -> None:
    """Opens the lock to a stage.

    Stage 1 gives bonuses that grow with instinct, which is the lower of Perception and Intelligence.
    Stage 2 also raises one physical attribute: `raised`, or else the best. Stage 4 gives the same, and the GM
    tells the rest of it.
    """
    before = play[character_id]
    without_lock = before.but(lock=None)
    perception = scores.attribute_score(without_lock, "perception")
    intelligence = scores.attribute_score(without_lock, "intelligence")
    instinct = min(perception, intelligence, MOST_INSTINCT)
    instinct_bonus = traits.legend_level(instinct)
    lock = OpenLock(
        name=phrase(WORDS["lock_open"], stage=stage),
        stage=stage,
        # Going up a stage does not start the count of rounds again.
        rounds=before.lock.rounds if before.lock else 0,
        bonus_type="perfect",
        modifiers={"all": instinct_bonus},
        adjust={"defence": instinct_bonus},
        willpower_dice=instinct,
        all_trained=True,
    )
    if stage > 1:
        if raised is None:
            raised = max(ATTRIBUTES_OF["physical"], key=lambda name: scores.attribute_score(without_lock, name))
        lock = _raise_attribute(lock, raised)

    opened = play.put(before.but(lock=lock))
    play.emit("lock_opened", character=opened, stage=stage, details={"rounds": safe_rounds(opened)})
    health.reconcile(play, before, character_id)


def shift(play: InfinityPlay, character_id: str, raised: Attribute) -> None:
    """Moves an open lock's physical bonus to another attribute."""
    before = play[character_id]
    assert before.lock
    shifted = play.put(before.but(lock=_raise_attribute(before.lock, raised)))
    play.emit("lock_shifted", character=shifted, name=WORDS[raised], only=before.open_to)
    health.reconcile(play, before, character_id)


def safe_rounds(character: InfinityCharacter) -> int:
    """Returns how many rounds the lock can stay open at no cost. The lock's own bonuses do not lengthen this."""
    open_stage = character.lock.stage if character.lock else None
    without_lock = character.but(lock=None)
    if open_stage == LAST_STAGE:
        return SAFE_ROUNDS_PER_WILL * value_of(without_lock, "will")
    rounds = min(scores.attribute_score(without_lock, name) for name in SAFE_TIME_ATTRIBUTES)
    if open_stage == 1 and character.sheet.gene_lock >= 2:
        # Someone who has reached stage 2 bears stage 1 for twice as long.
        return 2 * rounds
    return rounds


def suffer_backlash(play: InfinityPlay, character_id: str, pain: int, stamina: int) -> None:
    """Deals the lock's cost: points of pain, if the campaign has that condition, and Stamina damage."""
    if pain and PAIN in play.ruleset.conditions:
        catastrophes.afflict(play, character_id, PAIN, pain)
    if stamina:
        health.damage_attribute(play, character_id, "stamina", stamina)


def close_lock(play: InfinityPlay, character_id: str) -> None:
    """Closes the lock if it is open. The character then pays for the rounds past its safe time."""
    before = play[character_id]
    lock = before.lock
    if lock is None:
        return
    extra_rounds = max(0, lock.rounds - safe_rounds(before))
    closed = play.put(before.but(lock=None))
    play.emit("lock_closed", character=closed, rounds=lock.rounds)
    # Losing raised Stamina shortens the wound track, which can kill.
    health.reconcile(play, before, character_id)
    if vitals.is_dead_or_destroyed(play[character_id]):
        return

    pain = PAIN_PER_EXTRA_ROUND * extra_rounds
    if not has_mastered(before, lock.stage) and PAIN in play.ruleset.conditions:
        # Until a stage is mastered, every round also brings a point of pain, which can be resisted.
        pain += ailments.points_after_resisting(play, character_id, PAIN, lock.rounds)
    stamina = STAMINA_LOSS * (extra_rounds // EXTRA_ROUNDS_PER_STAMINA_LOSS)
    suffer_backlash(play, character_id, pain, stamina)


def _is_unbearable(play: InfinityPlay, character: InfinityCharacter) -> bool:
    """Says whether the pain that an open lock has stored up would be catastrophic."""
    pain = play.ruleset.conditions.get(PAIN)
    if character.lock is None or pain is None:
        return False
    if not ailments.with_chapter_switch(play, pain).resisted_by:
        return False
    stored_pain = PAIN_PER_EXTRA_ROUND * (character.lock.rounds - safe_rounds(character))
    return stored_pain > catastrophes.threshold(character.but(lock=None), pain)


def count_round(play: InfinityPlay, character_id: str) -> None:
    """Adds a round to an open lock. It warns when the safe time is up, and closes when its pain is unbearable."""
    character = play[character_id]
    if character.lock is None:
        return
    rounds = character.lock.rounds + 1
    character = play.put(character.but(lock=character.lock.but(rounds=rounds)))
    if rounds == safe_rounds(character):
        play.emit("lock_strains", character=character, only=character.open_to)
    if _is_unbearable(play, character):
        close_lock(play, character_id)


def end_danger(play: InfinityPlay, character_id: str) -> None:
    """Closes the lock and withdraws any offered roll, because the danger is over."""
    close_lock(play, character_id)
    gene_lock_offers.withdraw_offer(play, character_id)
