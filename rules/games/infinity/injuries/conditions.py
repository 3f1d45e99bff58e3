"""Which of a character's conditions count, and how they lose points."""

from rules.games.infinity.checks.pools import pool_for
from rules.games.infinity.derived import impairments, vitals
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.condition_kinds import BLEEDING, BURNING, FATIGUE, FROZEN
from rules.games.infinity.sheet.rows import Condition
from rules.games.infinity.state import InfinityPlay

OPPOSITES = {BURNING: FROZEN, FROZEN: BURNING}


def worst(character: InfinityCharacter, kind: str) -> Condition | None:
    """Returns the condition of this kind that has the most points, or None if they have none.

    A sheet that was edited by hand may have several rows of one kind.
    """
    rows = [row for row in character.sheet.conditions if row.kind == kind and row.points]
    return max(rows, key=lambda row: row.points, default=None)


def harming(character: InfinityCharacter) -> list[Condition]:
    """Returns the conditions that deal damage each turn. Only the worst of each kind does."""
    harmful = []
    for condition in character.sheet.conditions:
        if not condition.harms or not condition.points:
            continue
        if condition.kind is None or condition is worst(character, condition.kind):
            harmful.append(condition)
    return harmful


def is_fatigued(character: InfinityCharacter) -> bool:
    """Returns whether they have fatigue that the rules act on."""
    fatigue = worst(character, FATIGUE)
    # A condition has `resisted_by` only while the optional chapter on conditions is switched on.
    return bool(fatigue and fatigue.resisted_by)


def replace_row(play: InfinityPlay, character_id: str, changed: Condition) -> None:
    """Saves a changed condition in the place of the row that has its id."""
    rows = list(play[character_id].sheet.conditions)
    for index, row in enumerate(rows):
        if row.id == changed.id:
            rows[index] = changed
    play.change_sheet(character_id, conditions=tuple(rows))


def reduce_rows(play: InfinityPlay, character_id: str, rows: list[Condition], points: int) -> None:
    """Takes points off some conditions of one kind, removes those that reach 0, and logs what is left."""
    if not rows or not points:
        return
    remaining_rows = []
    for row in play[character_id].sheet.conditions:
        if row not in rows:
            remaining_rows.append(row)
        elif row.points > points:
            remaining_rows.append(row.but(points=row.points - points))
    character = play.change_sheet(character_id, conditions=tuple(remaining_rows))

    most_points = max(row.points for row in rows)
    points_left = max(0, most_points - points)
    code = "eased" if points_left else "relieved"
    play.emit(code, character=character, name=rows[0].name, details={"points": points_left})


def ease(play: InfinityPlay, character_id: str, kind: str, points: int) -> None:
    """Takes points off every condition of this kind that the character has."""
    rows = [row for row in play[character_id].sheet.conditions if row.kind == kind]
    reduce_rows(play, character_id, rows, points)


def thaw(play: InfinityPlay, character_id: str, rounds: int) -> None:
    """Takes a point of frost off a living character for each round, unless their frost does not ease by itself."""
    character = play[character_id]
    frost = worst(character, FROZEN)
    # Frost has `resisted_by` only while the optional chapter on conditions is switched on.
    if frost is None or not frost.resisted_by or frost.persists:
        return
    if not vitals.is_dead_or_destroyed(character):
        ease(play, character_id, FROZEN, rounds)


def cancel_opposite(play: InfinityPlay, character_id: str, kind: str, points: int) -> int:
    """Lets new fire undo frost, or new frost undo fire, point for point. Returns the new points that are left."""
    if kind not in OPPOSITES or not play.ruleset.chapters.ailments:
        return points
    opposite = worst(play[character_id], OPPOSITES[kind])
    if opposite is None:
        return points
    ease(play, character_id, OPPOSITES[kind], points)
    return max(0, points - opposite.points)


def is_icebound_against(character: InfinityCharacter, kind: str) -> bool:
    """Returns whether this is frost on someone already icebound, who takes it as wounds with no roll against it."""
    return kind == FROZEN and impairments.find_severe_form(character, ("icebound",)) is not None


def wake(play: InfinityPlay, character_id: str) -> None:
    """Wakes a sleeper who has been hurt, and leaves them as drowsy as they can be while awake."""
    character = play[character_id]
    for condition in character.sheet.conditions:
        if condition.severe == "asleep" and impairments.is_severe(character, condition):
            excess = condition.points - impairments.severity_threshold(character, condition)
            reduce_rows(play, character_id, [condition], max(0, excess))


def may_clot(character: InfinityCharacter) -> bool:
    """Returns whether they have bleeding that can ease by itself. That of objects and of the dead cannot."""
    bleeding = worst(character, BLEEDING)
    if bleeding is None or bleeding.persists:
        return False
    return not character.sheet.object and not vitals.is_dead_or_destroyed(character)


def clot(play: InfinityPlay, character_id: str) -> None:
    """Rolls Stamina for someone who is bleeding as their turn begins. Each success takes off a point."""
    character = play[character_id]
    if not may_clot(character):
        return
    pool = pool_for(character, "stamina", None)
    roll = pool.roll(play.server_dice)
    play.emit("clotted", character=character, success=roll.successes > 0, details=pool.working(roll))
    ease(play, character_id, BLEEDING, roll.successes)
