"""How energy pools refill by themselves, either on an occasion or as time passes."""

from rules.core.time.clock import DAY, HOUR
from rules.games.infinity.derived import totals
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Energy, Refill
from rules.games.infinity.state import InfinityPlay

MINUTES_BETWEEN_REFILLS: dict[Refill, int] = {"each_short_rest": 15, "each_hour": HOUR, "each_day": DAY}


def _refilled(character: InfinityCharacter, pool: Energy, times: int) -> Energy:
    """Returns the pool after some refills. A pool that is full saves up no time toward its next refill."""
    if not times:
        return pool
    if pool.refills_by:
        # The maximum may have fallen since the points were spent.
        missing = min(pool.spent, totals.energy_meter(character, pool).max)
        still_missing = missing - times * pool.refills_by
        if still_missing > 0:
            return pool.but(spent=still_missing)
    return pool.but(spent=0, waited=0)


def _save_pools(play: InfinityPlay, character_id: str, pools: list[Energy]) -> None:
    """Saves all of a character's pools, and logs each one whose energy has changed."""
    before = play[character_id]
    after = play.change_sheet(character_id, energies=tuple(pools))
    for old_pool, new_pool in zip(before.sheet.energies, pools, strict=True):
        old = totals.energy_meter(before, old_pool).current
        new = totals.energy_meter(after, new_pool).current
        if old != new:
            play.emit("energy", character=after, name=new_pool.name, before=old, after=new, only=after.open_to)


def refill(play: InfinityPlay, character_id: str, occasion: Refill, times: int = 1) -> None:
    """Refills those of a character's pools that come back on this occasion."""
    character = play[character_id]
    pools = list(character.sheet.energies)
    for index, pool in enumerate(pools):
        if pool.spent and pool.refills == occasion:
            pools[index] = _refilled(character, pool, times)
    _save_pools(play, character_id, pools)


def pass_time(play: InfinityPlay, character_id: str, minutes: int, resting: bool) -> None:
    """Refills the pools that go by time. The minutes left over are kept, so time can be divided in any way."""
    character = play[character_id]
    pools = list(character.sheet.energies)
    for index, pool in enumerate(pools):
        if not pool.spent or pool.refills not in MINUTES_BETWEEN_REFILLS:
            continue
        if pool.refills == "each_short_rest" and not resting:
            continue
        times, minutes_over = divmod(pool.waited + minutes, MINUTES_BETWEEN_REFILLS[pool.refills])
        pools[index] = _refilled(character, pool.but(waited=minutes_over), times)
    _save_pools(play, character_id, pools)
