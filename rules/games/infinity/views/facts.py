"""What grants, powers and gear do, in short phrases."""

from collections.abc import Mapping

from rules.core.effects import Until
from rules.core.text import Name, phrase, signed
from rules.games.infinity import pools
from rules.games.infinity.effects import Grants
from rules.games.infinity.ruleset import CHECKS, InfinityRuleset
from rules.games.infinity.sheet import MOST_TARGETS, Armour, Energy, Installed, Power, Weapon
from rules.games.infinity.traits import WORDS
from rules.views.characters import duration

RATED = (
    "natural_defence", "fast_healing", "regeneration", "willpower_dice",
    "absorption", "full_absorption", "conversion", "hardness",
)  # fmt: skip


def _rated(name: Name, by: object) -> Name:
    return phrase(WORDS["adjusts"], name=name, by=by)


def _named(tallies: Mapping[str, int]) -> list[tuple[Name, int]]:
    return [(WORDS.terms.get(key, key), amount) for key, amount in tallies.items() if amount]


def beyond_numbers(grants: Grants) -> list[Name]:
    """All but its adjustments and modifiers, which every game describes alike."""
    does = [_rated(WORDS[name], getattr(grants, name)) for name in RATED if getattr(grants, name)]
    does += [phrase(WORDS["gives_successes"], name=name, by=signed(by)) for name, by in _named(grants.successes)]
    does += [phrase(WORDS["gives_again"], name=name, face=face) for name, face in _named(grants.again_on)]
    does += [phrase(WORDS["resistance_to"], name=WORDS[kind], by=by) for kind, by in grants.resists.items()]
    does += [phrase(WORDS["immune_to"], name=WORDS[kind]) for kind in grants.immune]
    if grants.toughness:
        does.append(
            phrase(WORDS["reduction_unless"], by=grants.toughness, name=WORDS[grants.bypass] if grants.bypass else "—")
        )
    does += [WORDS[name] for name in ("prevents_death", "all_trained") if getattr(grants, name)]
    if grants.bonus_type:
        does.append(phrase(WORDS["typed_bonus"], name=WORDS.terms.get(grants.bonus_type, grants.bonus_type)))
    return does


def of_grants(grants: Grants) -> list[Name]:
    adjusts = [_rated(name, signed(by)) for name, by in _named(grants.adjust)]
    modifies = [
        phrase(WORDS["modifies"], name=CHECKS.get(key, key), by=signed(by)) for key, by in grants.modifiers.items()
    ]
    return [*adjusts, *modifies, *beyond_numbers(grants)]


def cost_of(power: Power | Weapon, pool: Name | None) -> list[Name]:
    costs: list[Name] = []
    if power.cost:
        costs.append(phrase(WORDS["costs"], cost=power.cost, name=pool or power.pool or WORDS["energy"]))
    if isinstance(power, Power) and power.willpower_cost:
        costs.append(phrase(WORDS["costs"], cost=power.willpower_cost, name=WORDS["willpower"]))
    return costs


def _lasts(until: Until | None) -> Name | None:
    if until and until.round_end:
        return phrase(WORDS["for_rounds"], count=until.round_end)
    return phrase(WORDS["for_minutes"], count=until.minutes) if until and until.minutes else duration(until, {})


def _outcome(power: Power, ruleset: InfinityRuleset) -> list[Name]:
    amount, does = power.amount or WORDS["for_each_success"], list[Name]()
    if power.deals:
        does.append(phrase(WORDS["deals_damage"], amount=amount, wound=power.deals, name=WORDS[power.damage_type]))
    if power.heals:
        does.append(phrase(WORDS["mends_up_to"], amount=amount, wound=power.heals))
    if condition := ruleset.conditions.get(power.condition or ""):
        does.append(_rated(condition.name, power.condition_points or amount))
    if power.effect:
        does += of_grants(power.effect)
        if lasts := _lasts(power.effect.until):
            does.append(phrase(WORDS["lasts_for_each"], lasts=lasts) if power.per_success else lasts)
    return does


def of_power(power: Power, ruleset: InfinityRuleset) -> list[Name]:
    """Without its cost."""
    does: list[Name] = [WORDS[power.takes]] if power.takes else []
    if power.attribute:
        roll = pools.name_of(power.attribute, power.skill)
        does.append(_rated(roll, signed(more)) if (more := power.modifier + power.potency) else roll)
    if power.against != "dc":
        does.append(phrase(WORDS["set_against"], name=WORDS[power.against]))
    if power.most_targets == MOST_TARGETS:
        does.append(WORDS["any_targets"])
    elif power.most_targets > 1:
        does.append(phrase(WORDS["up_to_targets"], count=power.most_targets))
    if power.range:
        does.append(phrase(WORDS["range_of"], metres=power.range))
    return [*does, *_outcome(power, ruleset), *([WORDS[power.once]] if power.once else [])]


def of_weapon(weapon: Weapon) -> list[Name]:
    does: list[Name] = [WORDS[weapon.form], f"{weapon.damage}{weapon.wound}"]
    does += [
        _rated(WORDS[name], getattr(weapon, name))
        for name in ("piercing", "high_speed", "magazine")
        if getattr(weapon, name)
    ]
    does += [phrase(WORDS["range_of"], metres=weapon.range)] if weapon.range else []
    does += [_rated(WORDS["again"], weapon.again)] if weapon.again < 10 else []
    kinds = () if weapon.damage_type == "kinetic" else (weapon.damage_type,)
    return [*does, *(WORDS[name] for name in (*kinds, *weapon.qualities, *weapon.bursts))]


def of_armour(armour: Armour) -> list[Name]:
    reduction = [_rated(WORDS["reduction"], armour.reduction)] if armour.reduction else []
    return [_rated(WORDS["defence"], signed(armour.defence)), *reduction]


def of_energy(pool: Energy) -> list[Name]:
    does: list[Name] = [WORDS[key] for key in (pool.first, pool.second) if key]
    if pool.bonus:
        does.append(signed(pool.bonus))
    if pool.refills_by and pool.refills != "by_hand":
        does.append(_rated(WORDS[pool.refills], signed(pool.refills_by)))
    else:
        does.append(WORDS[pool.refills])
    return does


def of_row(row: Installed, ruleset: InfinityRuleset) -> list[Name]:
    """Returns what a row that comes with an entry does and costs."""
    if isinstance(row, Power):
        return of_power(row, ruleset) + cost_of(row, None)
    if isinstance(row, Weapon):
        return of_weapon(row) + cost_of(row, None)
    if isinstance(row, Armour):
        return of_armour(row)
    assert isinstance(row, Energy)
    return [WORDS["energy"], *of_energy(row)]
