"""Which of a character's conditions count, and how they ease."""

from rules.infinity import derived
from rules.infinity.pools import pool_for
from rules.infinity.sheet import Condition, InfinityCharacter
from rules.infinity.state import InfinityPlay

BURNING, BLEEDING = "burning", "bleeding"


def worst(character: InfinityCharacter, kind: str) -> Condition | None:
    """A sheet edited by hand may have several rows of one kind."""
    rows = [row for row in character.sheet.conditions if row.kind == kind and row.points]
    return max(rows, key=lambda row: row.points, default=None)


def harming(character: InfinityCharacter) -> list[Condition]:
    rows = [row for row in character.sheet.conditions if row.harms and row.points]
    return [row for row in rows if row.kind is None or row is worst(character, row.kind)]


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
