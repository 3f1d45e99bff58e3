"""The gene lock: when it may open, what it gives, and what it costs as it closes."""

from rules.core.effects import Term, total
from rules.core.text import phrase
from rules.dice.source import Die
from rules.games.infinity import danger, derived, health
from rules.games.infinity.chapters import ailments, catastrophes
from rules.games.infinity.conditions import PAIN
from rules.games.infinity.sheet import InfinityCharacter, OpenLock
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import ATTRIBUTES_OF, WORDS, Attribute, step

ROLLS = {1: (1, 10), 2: (2, 18), 4: (4, 36)}
"""For each stage that is rolled for: how many d10, and the total that opens it."""
PRACTICE = 2
RAISED_BY = 5
RAISED_SUCCESSES = 2
PAIN_A_ROUND = 2
MOST_INSTINCT = 999
"""Effects can raise an attribute past the largest bonus that can be stored."""
ENDURING: tuple[Attribute, ...] = ("stamina", "composure", "resolve")


def practice(c: InfinityCharacter, stage: int) -> int:
    return c.sheet.gene_practice if c.sheet.gene_lock == stage else 0


def has_mastered(c: InfinityCharacter, stage: int) -> bool:
    """Its roll can no longer fail. Stage 3 has none."""
    if stage not in ROLLS or c.sheet.gene_lock > stage:
        return c.sheet.gene_lock >= stage
    dice, needed = ROLLS[stage]
    return dice + practice(c, stage) >= needed


def next_stage(c: InfinityCharacter) -> int | None:
    """The one that they would roll for. Stage 3 is the GM's to give."""
    return next((stage for stage in ROLLS if not has_mastered(c, stage) and has_mastered(c, stage - 1)), None)


def at_will(c: InfinityCharacter) -> int:
    """The highest stage that they open without a roll."""
    return max(stage for stage in (0, *ROLLS) if has_mastered(c, stage))


def bonuses(c: InfinityCharacter, stage: int) -> tuple[Term, ...]:
    terms = Term(label=WORDS["gene_practice"], value=practice(c, stage)), derived.legend(c, "presence")
    return tuple(term for term in terms if term.value)


def chance(c: InfinityCharacter, stage: int) -> float:
    (dice, needed), totals = ROLLS[stage], [total(bonuses(c, stage))]
    for _ in range(dice):
        totals = [so_far + face for so_far in totals for face in range(1, 11)]
    return sum(each >= needed for each in totals) / len(totals)


def may_open(c: InfinityCharacter) -> bool:
    furthest = next_stage(c) or at_will(c)
    return not derived.is_gone(c) and (c.lock is None or c.lock.stage < furthest)


def may_shift(c: InfinityCharacter) -> bool:
    return c.lock is not None and c.lock.stage >= 2


def _offer(play: InfinityPlay, c: InfinityCharacter) -> None:
    if not (c.npc or c.archived or c.lock_stirs) and may_open(c):
        play.emit("lock_stirs", character=play.put(c.but(lock_stirs=True)))


def stir(play: InfinityPlay, before: InfinityCharacter, attacker: str | None = None) -> None:
    """After a blow. One from a teammate, or from oneself, opens nothing."""
    if not play.ruleset.chapters.genes or before.npc or (attacker and not play[attacker].npc):
        return
    victim = play[before.id]
    was, now = derived.track(before), derived.track(victim)
    if now.A > was.A or (now.L > was.L and now.size <= 2 * (now.L - was.L)):
        _offer(play, victim)
    status = derived.status(victim)
    if status in ("dying", "dead") and status != derived.status(before) and victim.encounter and not victim.known_to:
        for companion in play.party:
            if companion.encounter == victim.encounter and derived.is_conscious(companion):
                _offer(play, companion)


def suffer_conditions(play: InfinityPlay, character: str) -> None:
    """Lets burning and bleeding do their harm, which can offer a roll as a blow does."""
    before = play[character]
    health.suffer_conditions(play, character)
    if before.sheet.conditions:
        stir(play, before)


def without_instinct(c: InfinityCharacter) -> InfinityCharacter:
    """Returns the character for a roll that willpower cannot help, to which the lock adds no dice either."""
    if c.lock is None:
        return c
    return c.but(lock=c.lock.but(modifiers={}))


def roll(play: InfinityPlay, character: str, stage: int) -> bool:
    (dice, needed), terms = ROLLS[stage], bonuses(play[character], stage)
    faces = play.dice.roll(dice, 10)
    result = sum(faces) + total(terms)
    event = play.emit(
        "tried_the_lock",
        character=play[character],
        stage=stage,
        needed=needed,
        success=result >= needed,
        dice=[Die(sides=10, face=face) for face in faces],
        details={"terms": terms, "total": result},
    )
    play.answer(event, "success", "total")
    if result >= needed:
        gained = practice(play[character], stage) + (1 if stage == 4 else PRACTICE)
        play.change_sheet(character, gene_lock=stage, gene_practice=gained)
    return result >= needed


def open_lock(play: InfinityPlay, character: str, stage: int, raised: Attribute | None) -> None:
    """Stage 4 gives what stage 2 does. The rest of it is the GM's to tell."""
    before = play[character]
    plain = before.but(lock=None)
    instinct = min(derived.attribute(plain, "perception"), derived.attribute(plain, "intelligence"), MOST_INSTINCT)
    lock = OpenLock(
        name=phrase(WORDS["lock_open"], stage=stage),
        stage=stage,
        rounds=before.lock.rounds if before.lock else 0,
        bonus_type="perfect",
        modifiers={"all": step(instinct)},
        adjust={"defence": step(instinct)},
        willpower_dice=instinct,
        all_trained=True,
    )
    if stage > 1:
        raised = raised or max(ATTRIBUTES_OF["physical"], key=lambda name: derived.attribute(plain, name))
        lock = lock.but(adjust=lock.adjust | {raised: RAISED_BY}, successes={raised: RAISED_SUCCESSES})
    opened = play.put(before.but(lock=lock))
    play.emit("lock_opened", character=opened, stage=stage, details={"rounds": safe_rounds(opened)})
    health.reconcile(play, before, character)


def shift(play: InfinityPlay, character: str, raised: Attribute) -> None:
    """Moves what the second stage gives to another physical attribute."""
    before = play[character]
    assert before.lock
    adjust = {name: by for name, by in before.lock.adjust.items() if name not in ATTRIBUTES_OF["physical"]}
    lock = before.lock.but(adjust=adjust | {raised: RAISED_BY}, successes={raised: RAISED_SUCCESSES})
    play.emit("lock_shifted", character=play.put(before.but(lock=lock)), name=WORDS[raised], only=before.open_to)
    health.reconcile(play, before, character)


def safe_rounds(c: InfinityCharacter) -> int:
    if c.lock and c.lock.stage == 4:
        return 10 * derived.value(c.but(lock=None), "will")
    lowest = min(derived.attribute(c.but(lock=None), name) for name in ENDURING)
    return 2 * lowest if c.sheet.gene_lock >= 2 and c.lock and c.lock.stage == 1 else lowest


def suffer(play: InfinityPlay, character: str, pain: int, stamina: int) -> None:
    if pain and PAIN in play.ruleset.conditions:
        catastrophes.afflict(play, character, PAIN, pain)
    if stamina:
        health.damage_attribute(play, character, "stamina", stamina)


def close(play: InfinityPlay, character: str) -> None:
    before = play[character]
    if before.lock is None:
        return
    rounds, over = before.lock.rounds, max(0, before.lock.rounds - safe_rounds(before))
    play.emit("lock_closed", character=play.put(before.but(lock=None)), rounds=rounds)
    health.reconcile(play, before, character)
    if derived.is_gone(play[character]):
        return
    aftermath = 0
    if not has_mastered(before, before.lock.stage) and PAIN in play.ruleset.conditions:
        aftermath = ailments.after_resisting(play, character, PAIN, rounds)
    suffer(play, character, PAIN_A_ROUND * over + aftermath, 2 * (over // 3))


def _is_unbearable(play: InfinityPlay, c: InfinityCharacter) -> bool:
    """Says whether the pain that an open lock has stored up would be catastrophic."""
    pain = play.ruleset.conditions.get(PAIN)
    if c.lock is None or pain is None or not ailments.as_ruled(play, pain).resisted_by:
        return False
    stored = PAIN_A_ROUND * (c.lock.rounds - safe_rounds(c))
    return stored > catastrophes.threshold(c.but(lock=None), pain)


def count_round(play: InfinityPlay, character: str) -> None:
    c = play[character]
    if c.lock:
        c = play.put(c.but(lock=c.lock.but(rounds=c.lock.rounds + 1)))
        if c.lock and c.lock.rounds == safe_rounds(c):
            play.emit("lock_strains", character=c, only=c.open_to)
        if _is_unbearable(play, c):
            close(play, character)


def calm_down(play: InfinityPlay, character: str) -> None:
    """When the danger is over: the lock closes, and the chance to open it has passed."""
    close(play, character)
    danger.withdraw_offer(play, character)
