"""Energy pools come back by themselves, each in its own way."""

from rules.core.time.clock import DAY, HOUR
from rules.games.infinity import derived
from rules.games.infinity.sheet import Energy, InfinityCharacter, Refill
from rules.games.infinity.state import InfinityPlay

MINUTES_BETWEEN: dict[Refill, int] = {"each_short_rest": 15, "each_hour": HOUR, "each_day": DAY}


def _refilled(character: InfinityCharacter, pool: Energy, times: int) -> Energy:
    if not times:
        return pool
    # The maximum may have fallen since the points were spent.
    missing = min(pool.spent, derived.energy(character, pool).max)
    spent = max(0, missing - times * pool.refills_by) if pool.refills_by else 0
    return pool.but(spent=spent, waited=pool.waited if spent else 0)


def _save(play: InfinityPlay, key: str, pools: list[Energy]) -> None:
    before = play[key]
    after = play.change_sheet(key, energies=tuple(pools))
    for old, new in zip(before.sheet.energies, pools, strict=True):
        had = derived.energy(before, old).current
        has = derived.energy(after, new).current
        if had != has:
            play.emit("energy", character=after, name=new.name, before=had, after=has, only=after.open_to)


def refill(play: InfinityPlay, key: str, occasion: Refill, times: int = 1) -> None:
    """Refills those of a character's pools that come back on this occasion."""
    character = play[key]
    pools = list(character.sheet.energies)
    for place, pool in enumerate(pools):
        if pool.spent and pool.refills == occasion:
            pools[place] = _refilled(character, pool, times)
    _save(play, key, pools)


def pass_time(play: InfinityPlay, key: str, minutes: int, resting: bool) -> None:
    """Refills the pools that go by time. The minutes left over are kept, so time can be divided in any way."""
    character = play[key]
    pools = list(character.sheet.energies)
    for place, pool in enumerate(pools):
        if not pool.spent or pool.refills not in MINUTES_BETWEEN:
            continue
        if pool.refills == "each_short_rest" and not resting:
            continue
        times, waited = divmod(pool.waited + minutes, MINUTES_BETWEEN[pool.refills])
        pools[place] = _refilled(character, pool.but(waited=waited), times)
    _save(play, key, pools)
