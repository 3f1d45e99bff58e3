"""This view shows a character's powers, for their player to choose among."""

from rules.core.base import View
from rules.core.text import Name, Text, phrase
from rules.games.infinity.derived import totals
from rules.games.infinity.economy import costs
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Energy, Holding, Power
from rules.games.infinity.shop import ownership
from rules.games.infinity.views import facts
from rules.games.infinity.words import WORDS


class PowerOption(View):
    """An option says what one power does and costs, and whether it can be used."""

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
    """This says why the power cannot be used now, whoever's turn it is."""


def _why_unusable(
    character: InfinityCharacter, power: Power, pool: Energy | None, source: Holding | None
) -> Name | None:
    """Returns the reason that a power cannot be used now, or None if it can.

    `pool` is the energy pool that pays for the power, and `source` is the holding that it came with.
    """
    if power.once and power.used:
        return WORDS["used_up"]
    if source and not source.worn:
        return WORDS["taken_off"]
    if source and not source.count:
        return WORDS["used_up"]
    if power.cost and pool is None:
        return WORDS["no_pool"]
    if pool and totals.energy_meter(character, pool).current < power.cost:
        return phrase(WORDS["too_little"], name=pool.name)
    if totals.willpower_left(character) < power.willpower_cost:
        return phrase(WORDS["too_little"], name=WORDS["willpower"])
    return None


def _power_option(character: InfinityCharacter, power: Power, ruleset: InfinityRuleset) -> PowerOption:
    pool = costs.paying_pool(character, power)
    pool_name = pool.name if pool else None
    source = ownership.source_of(character.sheet, power)
    source_text = source.text if source else ""
    return PowerOption(
        id=power.id or "",
        name=power.name,
        facts=tuple(facts.of_power(power, ruleset)),
        costs=tuple(facts.of_costs(power, pool_name)),
        text=power.text or power.note or source_text,
        action=power.takes,
        rolls=power.attribute is not None or power.strikes,
        hostile=bool(power.deals or power.condition or power.against != "dc"),
        most_targets=power.most_targets,
        obstacle=_why_unusable(character, power, pool, source),
    )


def power_options(character: InfinityCharacter, ruleset: InfinityRuleset) -> tuple[PowerOption, ...]:
    return tuple(_power_option(character, power, ruleset) for power in character.sheet.powers)
