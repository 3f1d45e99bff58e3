"""These functions describe grants, powers and gear as lists of facts. A fact is a short phrase, like "Defence +2"."""

from collections.abc import Mapping

from rules.core.effects import Until
from rules.core.text import Name, phrase, signed
from rules.games.infinity.checks import pools
from rules.games.infinity.ruleset import CHECKS, InfinityRuleset
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.rows import MOST_TARGETS, Armour, Energy, Installed, Power, Weapon
from rules.games.infinity.words import WORDS
from rules.views.characters import duration

# These fields are plain numbers. Each is shown as its name and its number, unless it is 0.
GRANT_RATINGS = (
    "natural_defence",
    "fast_healing",
    "regeneration",
    "willpower_dice",
    "absorption",
    "full_absorption",
    "conversion",
    "hardness",
)
WEAPON_RATINGS = ("piercing", "high_speed", "magazine")

USUAL_AGAIN = 10
"""Any die that shows a 10 adds another die, so only a lower number is worth a mention."""


def _name_and_amount(name: Name, amount: object) -> Name:
    return phrase(WORDS["adjusts"], name=name, by=amount)


def _ratings(owner: Grants | Weapon, fields: tuple[str, ...]) -> list[Name]:
    """Returns a fact for each of these fields that has a number."""
    facts = []
    for field in fields:
        rating = getattr(owner, field)
        if rating:
            facts.append(_name_and_amount(WORDS[field], rating))
    return facts


def _named_amounts(amounts: Mapping[str, int]) -> list[tuple[Name, int]]:
    """Returns the amounts that are not 0, each with the game's word for its key, or else with the key itself."""
    return [(WORDS.terms.get(key, key), amount) for key, amount in amounts.items() if amount]


def of_special_grants(grants: Grants) -> list[Name]:
    """Describes the grants that only this game has. That leaves out adjustments and modifiers, which all games have."""
    facts = _ratings(grants, GRANT_RATINGS)
    for name, successes in _named_amounts(grants.successes):
        facts.append(phrase(WORDS["gives_successes"], name=name, by=signed(successes)))
    for name, face in _named_amounts(grants.again_on):
        facts.append(phrase(WORDS["gives_again"], name=name, face=face))
    for resisted_type, points in grants.resists.items():
        facts.append(phrase(WORDS["resistance_to"], name=WORDS[resisted_type], by=points))
    for damage_type in grants.immune:
        facts.append(phrase(WORDS["immune_to"], name=WORDS[damage_type]))
    if grants.toughness:
        bypassed_by = WORDS[grants.bypass] if grants.bypass else "—"
        facts.append(phrase(WORDS["reduction_unless"], by=grants.toughness, name=bypassed_by))
    if grants.prevents_death:
        facts.append(WORDS["prevents_death"])
    if grants.all_trained:
        facts.append(WORDS["all_trained"])
    if grants.bonus_type:
        facts.append(phrase(WORDS["typed_bonus"], name=WORDS.terms.get(grants.bonus_type, grants.bonus_type)))
    return facts


def of_grants(grants: Grants) -> list[Name]:
    """Describes everything that a holding or an effect grants."""
    facts = []
    for name, adjustment in _named_amounts(grants.adjust):
        facts.append(_name_and_amount(name, signed(adjustment)))
    for check, modifier in grants.modifiers.items():
        facts.append(phrase(WORDS["modifies"], name=CHECKS.get(check, check), by=signed(modifier)))
    return facts + of_special_grants(grants)


def of_costs(power: Power | Weapon, pool_name: Name | None = None) -> list[Name]:
    """Describes the energy and willpower that one use costs. `pool_name` names the pool that pays, if that is known."""
    facts: list[Name] = []
    if power.cost:
        facts.append(phrase(WORDS["costs"], cost=power.cost, name=pool_name or power.pool or WORDS["energy"]))
    if isinstance(power, Power) and power.willpower_cost:
        facts.append(phrase(WORDS["costs"], cost=power.willpower_cost, name=WORDS["willpower"]))
    return facts


def _how_long(until: Until | None) -> Name | None:
    """Describes how long a power's effect will last, or returns None if nothing ends it."""
    if until and until.round_end:
        return phrase(WORDS["for_rounds"], count=until.round_end)
    if until and until.minutes:
        return phrase(WORDS["for_minutes"], count=until.minutes)
    return duration(until, {})


def _of_outcome(power: Power, ruleset: InfinityRuleset) -> list[Name]:
    """Describes what a power does to a target once it has got through."""
    facts: list[Name] = []
    amount = power.amount or WORDS["for_each_success"]
    if power.deals:
        facts.append(phrase(WORDS["deals_damage"], amount=amount, wound=power.deals, name=WORDS[power.damage_type]))
    if power.heals:
        facts.append(phrase(WORDS["mends_up_to"], amount=amount, wound=power.heals))
    condition = ruleset.find_condition(power.condition)
    if condition:
        facts.append(_name_and_amount(condition.name, power.condition_points or amount))
    if power.effect:
        facts += of_grants(power.effect)
        lasts = _how_long(power.effect.until)
        if lasts and power.per_success:
            facts.append(phrase(WORDS["lasts_for_each"], lasts=lasts))
        elif lasts:
            facts.append(lasts)
    return facts


def _of_roll(power: Power) -> list[Name]:
    """Describes what a power's user rolls, and what the roll is set against."""
    facts: list[Name] = []
    if power.attribute:
        check_name = pools.name_of(power.attribute, power.skill)
        extra_dice = power.modifier + power.potency
        if extra_dice:
            facts.append(_name_and_amount(check_name, signed(extra_dice)))
        else:
            facts.append(check_name)
    if power.against != "dc":
        facts.append(phrase(WORDS["set_against"], name=WORDS[power.against]))
    return facts


def of_power(power: Power, ruleset: InfinityRuleset) -> list[Name]:
    """Describes everything about a power except its costs."""
    facts: list[Name] = []
    if power.takes:
        facts.append(WORDS[power.takes])
    facts += _of_roll(power)
    if power.most_targets == MOST_TARGETS:
        facts.append(WORDS["any_targets"])
    elif power.most_targets > 1:
        facts.append(phrase(WORDS["up_to_targets"], count=power.most_targets))
    if power.range:
        facts.append(phrase(WORDS["range_of"], metres=power.range))
    facts += _of_outcome(power, ruleset)
    if power.once:
        facts.append(WORDS[power.once])
    return facts


def _of_weapon(weapon: Weapon) -> list[Name]:
    facts: list[Name] = [WORDS[weapon.form], f"{weapon.damage}{weapon.wound}"]
    facts += _ratings(weapon, WEAPON_RATINGS)
    if weapon.range:
        facts.append(phrase(WORDS["range_of"], metres=weapon.range))
    if weapon.again < USUAL_AGAIN:
        facts.append(_name_and_amount(WORDS["again"], weapon.again))
    if weapon.damage_type != "kinetic":
        facts.append(WORDS[weapon.damage_type])
    facts += [WORDS[quality] for quality in weapon.qualities]
    facts += [WORDS[burst] for burst in weapon.bursts]
    return facts


def _of_armour(armour: Armour) -> list[Name]:
    facts = [_name_and_amount(WORDS["defence"], signed(armour.defence))]
    if armour.reduction:
        facts.append(_name_and_amount(WORDS["reduction"], armour.reduction))
    return facts


def _of_energy(pool: Energy) -> list[Name]:
    """Describes what an energy pool's maximum is made of, and how it refills."""
    facts: list[Name] = [WORDS["energy"]]
    facts += [WORDS[attribute] for attribute in (pool.first, pool.second) if attribute]
    if pool.bonus:
        facts.append(signed(pool.bonus))
    if pool.refills_by and pool.refills != "by_hand":
        facts.append(_name_and_amount(WORDS[pool.refills], signed(pool.refills_by)))
    else:
        facts.append(WORDS[pool.refills])
    return facts


def of_row(row: Installed, ruleset: InfinityRuleset) -> list[Name]:
    """Describes a power, weapon, armour or energy pool that comes with an entry of the catalogue, with its costs."""
    if isinstance(row, Power):
        return of_power(row, ruleset) + of_costs(row)
    if isinstance(row, Weapon):
        return _of_weapon(row) + of_costs(row)
    if isinstance(row, Armour):
        return _of_armour(row)
    assert isinstance(row, Energy)
    return _of_energy(row)
