"""Paying in willpower and energy."""

from rules.core.text import is_named
from rules.errors import RuleError
from rules.games.infinity import derived
from rules.games.infinity.recovery import energy_recovery
from rules.games.infinity.sheet import Energy, InfinityCharacter, Powered
from rules.games.infinity.state import InfinityPlay


def change_willpower(play: InfinityPlay, character: str, amount: int) -> None:
    before = play[character]
    now, most = derived.willpower(before), derived.value(before, "willpower")
    play.limit(now + amount >= 0, "no_willpower", character=before.name)
    after = play.change_sheet(character, willpower_spent=most - min(most, max(0, now + amount)))
    play.emit("willpower", character=after, before=now, after=derived.willpower(after), only=after.open_to)


def change_energy(play: InfinityPlay, character: str, row: str, amount: int) -> None:
    before = play[character]
    pool = next((each for each in before.sheet.energies if each.id == row), None)
    if pool is None:
        raise RuleError("row_gone")
    meter = derived.energy(before, pool)
    play.limit(meter.current + amount >= 0, "no_energy", name=pool.name, left=meter.current)
    left = min(meter.max, max(0, meter.current + amount))
    energies = tuple(each.but(spent=meter.max - left) if each is pool else each for each in before.sheet.energies)
    after = play.change_sheet(character, energies=energies)
    play.emit("energy", character=after, name=pool.name, before=meter.current, after=left, only=after.open_to)


def pool_of(character: InfinityCharacter, power: Powered) -> Energy | None:
    pools = character.sheet.energies
    named = [each for each in pools if each.id == power.energy or (power.pool and is_named(each.name, power.pool))]
    able = [each for each in pools if derived.energy(character, each).current >= power.cost] or pools
    return next(iter(named or (able if power.any_pool else ())), None)


def renew(play: InfinityPlay, character: str, *spans: str) -> None:
    """Lets the powers be used again that work once in any of these, and refills the pools that go by them."""
    if "a_scene" in spans:
        energy_recovery.refill(play, character, "each_scene")
    if "a_film" in spans:
        energy_recovery.refill(play, character, "each_film")
    powers = play[character].sheet.powers
    if any(each.used for each in powers):
        play.change_sheet(
            character, powers=tuple(each.but(used=False) if each.once in spans else each for each in powers)
        )


def pay_for(play: InfinityPlay, character: str, power: Powered) -> None:
    if not power.cost:
        return
    pool = pool_of(play[character], power)
    play.limit(pool, "pool_missing", name=power.name, cost=power.cost)
    if pool and pool.id:
        change_energy(play, character, pool.id, -power.cost)
