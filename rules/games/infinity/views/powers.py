"""A character's powers, as their player chooses among them."""

from rules.core.base import View
from rules.core.text import Name, Text, phrase
from rules.games.infinity import derived
from rules.games.infinity.costs import pool_of
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import InfinityCharacter, Power
from rules.games.infinity.shop import ownership
from rules.games.infinity.traits import WORDS
from rules.games.infinity.views import facts


class PowerOption(View):
    id: str
    name: Name
    facts: tuple[Name, ...]
    costs: tuple[Name, ...]
    text: str | Text
    action: str | None
    rolls: bool
    hostile: bool
    most_targets: int
    obstacle: Name | None
    """Why it cannot be used now, whatever the turn."""


def _obstacle(c: InfinityCharacter, power: Power) -> Name | None:
    pool, source = pool_of(c, power), ownership.source_of(c.sheet, power)
    if power.once and power.used:
        return WORDS["used_up"]
    if source and not (source.worn and source.count):
        return WORDS["used_up" if source.worn else "taken_off"]
    if power.cost and pool is None:
        return WORDS["no_pool"]
    if pool and derived.energy(c, pool).current < power.cost:
        return phrase(WORDS["too_little"], name=pool.name)
    return phrase(WORDS["too_little"], name=WORDS["willpower"]) if derived.willpower(c) < power.willpower_cost else None


def power_option(c: InfinityCharacter, power: Power, ruleset: InfinityRuleset) -> PowerOption:
    pool, source = pool_of(c, power), ownership.source_of(c.sheet, power)
    return PowerOption(
        id=power.id or "",
        name=power.name,
        facts=tuple(facts.of_power(power, ruleset)),
        costs=tuple(facts.cost_of(power, pool.name if pool else None)),
        text=power.text or power.note or (source.text if source else ""),
        action=power.takes,
        rolls=power.attribute is not None or power.strikes,
        hostile=bool(power.deals or power.condition or power.against != "dc"),
        most_targets=power.most_targets,
        obstacle=_obstacle(c, power),
    )


def power_options(c: InfinityCharacter, ruleset: InfinityRuleset) -> tuple[PowerOption, ...]:
    return tuple(power_option(c, power, ruleset) for power in c.sheet.powers)
