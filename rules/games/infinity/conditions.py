"""Which of a character's conditions count, and how they ease."""

from rules.games.infinity import derived
from rules.games.infinity.pools import FROZEN, pool_for
from rules.games.infinity.sheet import Condition, InfinityCharacter
from rules.games.infinity.state import InfinityPlay

BURNING, BLEEDING = "burning", "bleeding"
FATIGUE = "fatigue"
PAIN = "pain"
OPPOSITES = {BURNING: FROZEN, FROZEN: BURNING}


def worst(character: InfinityCharacter, kind: str) -> Condition | None:
    """A sheet edited by hand may have several rows of one kind."""
    rows = [row for row in character.sheet.conditions if row.kind == kind and row.points]
    return max(rows, key=lambda row: row.points, default=None)


def harming(character: InfinityCharacter) -> list[Condition]:
    rows = [row for row in character.sheet.conditions if row.harms and row.points]
    return [row for row in rows if row.kind is None or row is worst(character, row.kind)]


def is_fatigued(character: InfinityCharacter) -> bool:
    """A row has key attributes only while the chapter on conditions is on."""
    fatigue = worst(character, FATIGUE)
    return bool(fatigue and fatigue.resisted_by)


def replace(play: InfinityPlay, character: str, changed: Condition) -> None:
    rows = tuple(changed if row.id == changed.id else row for row in play[character].sheet.conditions)
    play.change_sheet(character, conditions=rows)


def take_off(play: InfinityPlay, character: str, rows: list[Condition], points: int) -> None:
    """Lowers some rows of one kind, and removes those that reach 0."""
    if not (rows and points):
        return
    kept = []
    for row in play[character].sheet.conditions:
        if row not in rows:
            kept.append(row)
        elif row.points > points:
            kept.append(row.but(points=row.points - points))
    victim = play.change_sheet(character, conditions=tuple(kept))
    left = max(0, max(row.points for row in rows) - points)
    play.emit("eased" if left else "relieved", character=victim, name=rows[0].name, details={"points": left})


def ease(play: InfinityPlay, character: str, kind: str, points: int) -> None:
    take_off(play, character, [row for row in play[character].sheet.conditions if row.kind == kind], points)


def thaw(play: InfinityPlay, character: str, rounds: int) -> None:
    """The frozen lose a point a round, unless their row says that it does not ease by itself."""
    frost = worst(play[character], FROZEN)
    if frost and frost.resisted_by and not frost.persists and not derived.is_gone(play[character]):
        ease(play, character, FROZEN, rounds)


def cancel_opposite(play: InfinityPlay, character: str, kind: str, points: int) -> int:
    """Fire and frost undo each other point for point. Returns the points of the new one that are left."""
    opposite = worst(play[character], OPPOSITES[kind]) if kind in OPPOSITES else None
    if opposite is None or not play.ruleset.chapters.ailments:
        return points
    ease(play, character, OPPOSITES[kind], points)
    return max(0, points - opposite.points)


def is_icebound_against(character: InfinityCharacter, kind: str) -> bool:
    """Someone icebound takes any more frost as wounds, and has no roll against it."""
    return kind == FROZEN and derived.severely(character, ("icebound",)) is not None


def wake(play: InfinityPlay, character: str) -> None:
    """A sleeper who is hurt wakes, and is left as drowsy as they can be while awake."""
    sleeper = play[character]
    for row in sleeper.sheet.conditions:
        if row.severe == "asleep" and derived.is_severe(sleeper, row):
            take_off(play, character, [row], max(0, row.points - derived.severe_past(sleeper, row)))


def may_clot(character: InfinityCharacter) -> bool:
    bleeding = worst(character, BLEEDING)
    return bool(bleeding and not (bleeding.persists or character.sheet.object or derived.is_gone(character)))


def clot(play: InfinityPlay, character: str) -> None:
    """A bleeder's Stamina roll, as their turn begins."""
    if not may_clot(play[character]):
        return
    pool = pool_for(play[character], "stamina", None)
    thrown = pool.roll(play.server_dice)
    play.emit("clotted", character=play[character], success=thrown.successes > 0, details=pool.working(thrown))
    ease(play, character, BLEEDING, thrown.successes)
