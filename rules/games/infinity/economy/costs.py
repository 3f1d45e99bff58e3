"""Spending and regaining willpower and energy."""

from rules.core.text import is_named
from rules.errors import RuleError
from rules.games.infinity.derived import totals
from rules.games.infinity.recovery import energy_recovery
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Energy, Powered
from rules.games.infinity.state import InfinityPlay


def change_willpower(play: InfinityPlay, character_id: str, amount: int) -> None:
    """Gives willpower, up to the maximum, or spends it if `amount` is negative. Refuses to spend more than is left."""
    character = play[character_id]
    old_left = totals.willpower_left(character)
    maximum = totals.value_of(character, "willpower")
    play.require_unless_forced(old_left + amount >= 0, "no_willpower", character=character.name)

    new_left = min(maximum, max(0, old_left + amount))
    character = play.change_sheet(character_id, willpower_spent=maximum - new_left)
    play.emit("willpower", character=character, before=old_left, after=new_left, only=character.open_to)


def _get_pool(character: InfinityCharacter, pool_id: str) -> Energy:
    """Returns the energy pool with this row id. Raises RuleError if it is no longer on the sheet."""
    for pool in character.sheet.energies:
        if pool.id == pool_id:
            return pool
    raise RuleError("row_gone")


def change_energy(play: InfinityPlay, character_id: str, pool_id: str, amount: int) -> None:
    """Gives energy, up to the maximum, or spends it if `amount` is negative. Refuses to spend more than is left."""
    character = play[character_id]
    pool = _get_pool(character, pool_id)
    meter = totals.energy_meter(character, pool)
    play.require_unless_forced(meter.current + amount >= 0, "no_energy", name=pool.name, left=meter.current)

    left = min(meter.max, max(0, meter.current + amount))
    changed_pool = pool.but(spent=meter.max - left)
    pools = list(character.sheet.energies)
    pools[pools.index(pool)] = changed_pool
    character = play.change_sheet(character_id, energies=tuple(pools))
    play.emit("energy", character=character, name=pool.name, before=meter.current, after=left, only=character.open_to)


def paying_pool(character: InfinityCharacter, power: Powered) -> Energy | None:
    """Returns the energy pool that pays for a power or a weapon, or None if the character has no such pool."""
    pools = character.sheet.energies
    for pool in pools:
        if pool.id == power.energy or (power.pool and is_named(pool.name, power.pool)):
            return pool

    if not power.any_pool or not pools:
        return None
    for pool in pools:
        if totals.energy_meter(character, pool).current >= power.cost:
            return pool
    # No pool has enough, so the first is the one that the refusal will name.
    return pools[0]


def pay_for(play: InfinityPlay, character_id: str, power: Powered) -> None:
    """Spends the energy that a power or a weapon costs. Refuses if its pool is missing or has too little."""
    if not power.cost:
        return
    pool = paying_pool(play[character_id], power)
    play.require_unless_forced(pool, "pool_missing", name=power.name, cost=power.cost)
    # The GM can force the use of a power that has no pool, and then nothing is paid.
    if pool and pool.id:
        change_energy(play, character_id, pool.id, -power.cost)


def renew(play: InfinityPlay, character_id: str, *periods: str) -> None:
    """Begins new periods for a character, which may be `a_scene`, `a_day` and `a_film`.

    Powers that work once in such a period can be used again. Pools that refill each scene or each film do so.
    """
    if "a_scene" in periods:
        energy_recovery.refill(play, character_id, "each_scene")
    if "a_film" in periods:
        energy_recovery.refill(play, character_id, "each_film")

    powers = list(play[character_id].sheet.powers)
    if not any(power.used for power in powers):
        return
    for index, power in enumerate(powers):
        if power.once in periods:
            powers[index] = power.but(used=False)
    play.change_sheet(character_id, powers=tuple(powers))
